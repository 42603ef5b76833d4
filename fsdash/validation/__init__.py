"""Folds, metrics, calibration and baselines: how a model is judged on unseen patients."""
