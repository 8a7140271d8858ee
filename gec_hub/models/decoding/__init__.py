"""Decoding for any model that writes text: greedy search that drafts from the source, and beam search."""

from gec_hub.models.decoding.beam import beam_search
from gec_hub.models.decoding.greedy import greedy_search
from gec_hub.models.decoding.protocol import Output, Request
from gec_hub.models.decoding.settings import keep_plain_settings

__all__ = ["Output", "Request", "beam_search", "greedy_search", "keep_plain_settings"]
