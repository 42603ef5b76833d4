"""The Models page, and the choice of a model that other pages share."""
