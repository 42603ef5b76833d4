"""The search for a panel: its objective, its loop, and a scikit-learn selector."""
