"""Compares two ways of flagging a rare outcome, on the same held-out patients."""
