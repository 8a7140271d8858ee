"""The encoder's own masked-LM head, which knows before any training which word would fit better."""

import copy
from typing import Any, Unpack

import torch
from torch import nn
from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoModelForMaskedLM

from gec_hub.checkpoints.hub import HubOptions
from gec_hub.checkpoints.loading import from_hub, quiet


class WordPredictor(nn.Module):
    """The head that BERT, RoBERTa and their kin share. Its output layer is the input embedding."""

    def __init__(self, config: Any):
        super().__init__()
        size = getattr(config, "embedding_size", config.hidden_size)
        self.dense = nn.Linear(config.hidden_size, size)
        self.norm = nn.LayerNorm(size, eps=getattr(config, "layer_norm_eps", 1e-12))
        self.prior = nn.Embedding(config.vocab_size, 1)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """A vector whose product with a subword's embedding, plus its `prior`, is that subword's logit."""
        query: torch.Tensor = self.norm(nn.functional.gelu(self.dense(states)))
        return query


def pretrained_predictor(name: str, config: Any, **hub: Unpack[HubOptions]) -> WordPredictor | None:
    """The checkpoint's head, or None if it has none of the usual shape."""
    if type(config) not in MODEL_FOR_MASKED_LM_MAPPING:
        return None
    shallow = copy.deepcopy(config)
    shallow.num_hidden_layers = 1
    with quiet():
        model, report = from_hub(
            AutoModelForMaskedLM, name, config=shallow, dtype=torch.float32, output_loading_info=True, **hub
        )
    output, body = model.get_output_embeddings(), set(model.base_model.modules())
    layers = [module for module in model.modules() if module not in body and module is not output]
    dense, norm = (
        [layer for layer in layers if isinstance(layer, kind)] for kind in (nn.Linear, nn.LayerNorm)
    )
    tied = output is not None and output.weight is model.get_input_embeddings().weight
    if report["missing_keys"] or not tied or len(dense) != 1 or len(norm) != 1:
        return None
    if any(layer.bias is None for layer in (*dense, *norm, output)):
        return None
    with torch.random.fork_rng([]):
        predictor = WordPredictor(config)
    predictor.dense.load_state_dict(dense[0].state_dict())
    predictor.norm.load_state_dict(norm[0].state_dict())
    predictor.prior.load_state_dict({"weight": output.bias.unsqueeze(1)})
    return predictor
