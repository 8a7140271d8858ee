"""Metrics that run a model. Their modules import nothing heavy until a sentence is scored."""
