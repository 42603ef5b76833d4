"""Death before a horizon, and then its time: two stages, both validated on unseen patients."""
