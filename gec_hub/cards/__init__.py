"""Model cards, rendered from a run's record and its Results."""

from gec_hub.cards.model import Record, render

__all__ = ["Record", "render"]
