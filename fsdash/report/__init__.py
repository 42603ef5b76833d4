"""A self-contained HTML report of whichever analyses were run."""
