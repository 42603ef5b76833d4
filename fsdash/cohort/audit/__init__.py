"""What in a table would mislead an analysis."""
