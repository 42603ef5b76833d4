"""A fitted, calibrated risk model: how it is made, saved and applied to patients."""
