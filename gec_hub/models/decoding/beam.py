"""Beam search, by the library's `generate`."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import GenerationConfig

from gec_hub.models.decoding.protocol import Output, Request, padded
from gec_hub.models.decoding.settings import Settings, read_settings


@torch.no_grad()
def beam_search(network: Any, requests: Sequence[Request], beams: int) -> list[Output]:
    settings = read_settings(network)
    inputs = padded([request.input_ids for request in requests], settings.pad, network.device)
    limit = max(request.limit for request in requests)
    found = network.generate(**inputs, num_beams=beams, do_sample=False, max_new_tokens=limit)
    logits = network(**inputs, decoder_input_ids=found[:, :-1], use_cache=False).logits
    probabilities = logits.float().softmax(-1).gather(-1, found[:, 1:, None])[..., 0].tolist()
    outputs = []
    for request, ids, own in zip(requests, found[:, 1:].tolist(), probabilities, strict=True):
        ids = ids[: request.limit]
        end = next((index + 1 for index, token in enumerate(ids) if token in settings.ends), None)
        outputs.append(Output(ids[:end], own[: end or len(ids)], end is not None))
    return outputs


@torch.no_grad()
def continued(network: Any, request: Request, settings: Settings, beams: int) -> Output:
    """What a decoder-only model writes after one prompt."""
    inputs, start = padded([request.input_ids], settings.pad, network.device), len(request.input_ids)
    plain = {"eos_token_id": sorted(settings.ends), "pad_token_id": settings.pad, "do_sample": False}
    config = GenerationConfig(**plain, num_beams=beams, max_new_tokens=request.limit)
    found = network.generate(**inputs, generation_config=config)
    logits = network(found[:, :-1], use_cache=False).logits[0, start - 1 :]
    ids = found[0, start:]
    probabilities = logits.float().softmax(-1).gather(-1, ids[:, None])[:, 0]
    return Output(ids.tolist(), probabilities.tolist(), int(ids[-1]) in settings.ends)
