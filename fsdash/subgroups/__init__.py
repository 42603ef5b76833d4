"""Groups of patients enriched for the outcome: K-means clusters, rules and combinations."""
