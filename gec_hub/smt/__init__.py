"""Correction without a learner corpus (Katsumata 2020): the comparable corpus and phrase-based systems.

`gec_hub.smt.training.train` makes a system, and `load` opens one.
"""

from gec_hub.smt.folder import MODEL_TYPE, load

__all__ = ["MODEL_TYPE", "load"]
