"""Which variables matter: PermFIT, SHAP, forest ranks and ablation."""
