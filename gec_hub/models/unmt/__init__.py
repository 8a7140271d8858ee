"""Correction as unsupervised translation (Katsumata 2020, after Conneau and Lample 2019)."""

from gec_hub.models.unmt.family import Unmt
from gec_hub.models.unmt.model import UnmtConfig, UnmtModel

__all__ = ["FAMILY", "Unmt", "UnmtConfig", "UnmtModel"]

FAMILY = Unmt
