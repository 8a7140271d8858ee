"""Any causal model on the Hugging Face Hub, or in a folder, as a LanguageModel."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np
import torch

from gec_hub.checkpoints.cpu_layers import use_cpu_layers
from gec_hub.checkpoints.texts import load_pretrained
from gec_hub.core import InputError
from gec_hub.lm.protocol import Scores, offsets_of
from gec_hub.lm.trees import Tree, grow_trees

WINDOW = 1024
"""The most tokens in one forward pass, which bounds the memory that the logits take."""
_NODES = 256
"""The most tokens in a branching tree. Attention costs little beside them, and no local window is shorter."""
_SAMPLES, _SAMPLE_LENGTH = 48, 24


class _Window(NamedTuple):
    """Tokens to run together. The last `fresh` are scored, and their scores end at `end` of the batch's."""

    ids: list[int]
    fresh: int
    end: int


def _windows(ids: list[int], size: int, offset: int) -> Iterator[_Window]:
    """Score every token after the first once, with at least half a window of context where it has that."""
    done = 1
    while done < len(ids):
        end = min(len(ids), size if done == 1 else done + size // 2)
        yield _Window(ids[max(0, end - size) : end], end - done, offset + end - 1)
        done = end


def _batches(trees: Iterable[Tree]) -> Iterator[list[Tree]]:
    """Trees of like size. One that is too large to branch is never put with those that may."""
    for _, group in groupby(
        sorted(trees, key=lambda tree: -len(tree.tokens)), lambda tree: len(tree.tokens) > _NODES
    ):
        left = list(group)
        start = 0
        while start < len(left):
            rows = WINDOW // len(left[start].tokens)
            yield left[start : start + rows]
            start += rows


class CausalModel:
    """A line follows the model's start token. No end token is scored: these models end documents."""

    def __init__(self, model: Any, tokenizer: Any):
        self.model, self.tokenizer = model.eval(), tokenizer
        starts = (tokenizer.bos_token_id, tokenizer.eos_token_id, tokenizer.cls_token_id)
        start = next((token for token in starts if token is not None), None)
        if start is None:
            raise InputError("its tokenizer has no start or end token to begin a line", model.name_or_path)
        self.start: int = start
        positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self.window = min(WINDOW, positions or WINDOW)
        if self._looks_ahead():
            raise InputError(
                "this model sees later tokens, so it gives no surprisal; name a causal model such as "
                "openai-community/gpt2",
                model.name_or_path,
            )

    @classmethod
    def load(cls, name: str) -> "CausalModel":
        expected = "a model from `gec-hub lm`, an ARPA file or a causal model on the Hub"
        model, tokenizer = load_pretrained("AutoModelForCausalLM", name, expected)
        use_cpu_layers(model)
        return cls(model, tokenizer)

    @torch.inference_mode()
    def _logits(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        inputs = torch.tensor(rows, device=self.model.device)
        return self.model(inputs, attention_mask=torch.ones_like(inputs), use_cache=False).logits

    @torch.inference_mode()
    def _tree_logits(self, trees: Sequence[Tree]) -> torch.Tensor:
        width, device = len(trees[0].tokens), self.model.device
        rows = [(tree.tokens + [self.start] * width)[:width] for tree in trees]
        if all(len(tree.paths) == 1 for tree in trees):
            # Padding on the right needs no mask: no scored token can see it.
            return self._logits(rows)
        visible = torch.from_numpy(np.stack([tree.visible(width) for tree in trees])[:, None])
        mask = torch.zeros(visible.shape, dtype=self.model.dtype).masked_fill(~visible, -torch.inf)
        depths = torch.tensor([(tree.depths + [0] * width)[:width] for tree in trees], device=device)
        inputs = torch.tensor(rows, device=device)
        return self.model(inputs, attention_mask=mask.to(device), position_ids=depths, use_cache=False).logits

    @cached_property
    def _reads_trees(self) -> bool:
        """Whether the model obeys a mask and positions. Recurrent models do not, nor those with ALiBi."""
        last = self.tokenizer.vocab_size - 1
        lines = [[self.start, last - 2, last - 1], [self.start, last, last - 2]]
        (tree,) = grow_trees(lines, _NODES)
        try:
            branched = self._tree_logits([tree])[0, tree.paths[1]]
        except (TypeError, ValueError, RuntimeError, IndexError):
            return False
        alone = self._logits(lines[1:])[0]
        return bool((branched - alone).abs().max() <= 1e-4 * alone.abs().max())

    def _looks_ahead(self) -> bool:
        """Masked models load as causal ones without complaint, and then read the token to predict."""
        last = self.tokenizer.vocab_size - 1
        first, second = self._logits([[self.start, last], [self.start, last - 1]])[:, 0]
        return not torch.allclose(first, second, rtol=1e-5, atol=1e-5)

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        if not lines:
            return []
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer([line.strip() for line in lines], **options)["input_ids"]

    def tokens(self, line: str) -> list[str]:
        """A token that holds only part of a character is shown as the vocabulary spells it."""
        ids = self.encode([line])[0]
        texts = [self.tokenizer.decode([token]) for token in ids]
        names = self.tokenizer.convert_ids_to_tokens(ids)
        return [name if "\ufffd" in text else text for text, name in zip(texts, names, strict=True)]

    @torch.inference_mode()
    def score(self, lines: Sequence[str]) -> Scores:
        encoded = self.encode(lines)
        offsets = offsets_of([len(ids) for ids in encoded])
        nats = np.empty(offsets[-1], np.float32)
        windows = [
            window
            for ids, offset in zip(encoded, offsets.tolist(), strict=False)
            for window in _windows([self.start, *ids], self.window, offset)
        ]
        size = min(_NODES, self.window) if self._reads_trees else 0
        for batch in _batches(grow_trees([window.ids[:-1] for window in windows], size)):
            for tree, logits in zip(batch, self._tree_logits(batch), strict=True):
                log_probabilities = logits[: len(tree.tokens)].log_softmax(-1, dtype=torch.float32)
                for number, path in tree.paths.items():
                    ids, fresh, end = windows[number]
                    nats[end - fresh : end] = -log_probabilities[path[-fresh:], ids[-fresh:]].cpu().numpy()
        return Scores(np.fromiter(chain.from_iterable(encoded), np.int32), nats / -math.log(10), offsets)

    @cached_property
    @torch.inference_mode()
    def unigram_log10(self) -> np.ndarray:
        """The model's own token frequencies: its mean prediction over a seeded sample of its own text."""
        random = np.random.default_rng(0)
        tokens = torch.full((_SAMPLES, 1), self.start, device=self.model.device)
        cache, means = None, []
        for step in range(min(_SAMPLE_LENGTH, self.window)):
            mask = torch.ones_like(tokens).expand(-1, step + 1)
            output = self.model(tokens, attention_mask=mask, cache=cache, use_cache=True)
            logits, cache = output.logits[:, -1].float().cpu(), output.cache
            means.append(logits.double().softmax(-1).mean(0).numpy())
            # Gumbel noise from NumPy draws the same sample on every device.
            noise = np.log(random.standard_exponential(logits.shape, np.float32) + 1e-30)
            tokens = (logits - torch.from_numpy(noise)).argmax(-1, keepdim=True).to(self.model.device)
        return np.log10(np.mean(means, axis=0))
