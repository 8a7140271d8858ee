"""Real mistakes and clean text from the history of a Git repository."""

from gec_hub.mining.miner import Fix, Mined, mine

__all__ = ["Fix", "Mined", "mine"]
