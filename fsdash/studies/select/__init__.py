"""The selection study: a panel search inside nested cross-validation."""
