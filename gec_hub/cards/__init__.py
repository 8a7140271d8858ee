"""Model cards, rendered from a run's record and its Results."""

from gec_hub.cards.model import Record, data_name, read, render, with_setting, write

__all__ = ["Record", "data_name", "read", "render", "with_setting", "write"]
