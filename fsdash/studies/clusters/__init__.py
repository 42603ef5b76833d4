"""Finds enriched clusters on one half of a cohort, and tests them on the other."""
