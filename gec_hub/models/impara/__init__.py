"""IMPARA's quality estimator: a model that gives a whole sentence one score."""
