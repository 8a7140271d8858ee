"""A language model behind an OpenAI-compatible endpoint, as a corrector. Nothing here imports torch."""

from gec_hub.models.endpoint.corrector import Endpoint, load

__all__ = ["Endpoint", "load"]
