"""Result -> plotly figure, for the pages and the report alike."""
