"""A grid of optimizer and classifier pairs, on the same folds and budget."""
