"""A file's bytes -> a Table."""
