"""The Select and Results pages."""
