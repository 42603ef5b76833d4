"""File -> Table -> Cohort, and the preprocessing that is fitted on training rows."""
