"""spaCy's analysis of many similar sentences, with each piece of work done once. This imports spaCy.

A source and its corrections share most of their words. So a word is embedded once, each layer of the encoder
sees each distinct window once, and the rules for parts of speech and lemmas see each distinct word, tag and
dependency once. The layers and rules are the model's own, and the result is that of `nlp.pipe`.
"""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_PIPELINE = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]
_ARCHITECTURE = ("spacy.MultiHashEmbed.v2", "spacy.MaxoutWindowEncoder.v2", 1)
_KEYS, _RESULTS = ["ORTH", "TAG", "DEP"], ["TAG", "POS", "LEMMA"]
_MAX_REMEMBERED = 500_000

Key = tuple[int, ...]


class Parser:
    def __init__(self, nlp: Any):
        self._nlp = nlp
        self._remembered: dict[Key, tuple[list[int], int]] = {}
        self._by_word, self._parts = AttributeRuler(nlp.vocab), Matcher(nlp.vocab)
        self._contexts: list[int] = []
        """For each rule that looks at several words, the bits of its parts: a sentence must have them all."""
        self._familiar = (
            nlp.pipe_names == _PIPELINE and self._architecture() == _ARCHITECTURE and self._read_rules()
        )

    def _read_rules(self) -> bool:
        """Whether the rules look at nothing but words, tags and dependencies."""
        for rule in self._nlp.get_pipe("attribute_ruler").patterns:
            if not all(
                part.keys() <= {*_KEYS, "LOWER", "IS_SPACE"} for parts in rule["patterns"] for part in parts
            ):
                return False
            if all(len(parts) == 1 for parts in rule["patterns"]):
                self._by_word.add(**rule)
                continue
            for parts in rule["patterns"]:
                bits = range(len(self._parts), len(self._parts) + len(parts))
                for bit, part in zip(bits, parts, strict=True):
                    self._parts.add(str(bit), [[part]])
                self._contexts.append(sum(1 << bit for bit in bits))
        return True

    def _architecture(self) -> tuple[object, ...]:
        model = self._nlp.config["components"]["tok2vec"]["model"]
        embed, encode = model.get("embed", {}), model.get("encode", {})
        return embed.get("@architectures"), encode.get("@architectures"), encode.get("window_size")

    def parse(self, texts: Sequence[str]) -> list[Doc]:
        """`texts` are tokenised."""
        nlp = self._nlp
        docs = [Doc(nlp.vocab, text.split()) for text in texts]
        if not self._familiar:
            return list(nlp.pipe(docs))
        if filled := [doc for doc in docs if len(doc)]:
            self._encode(filled)
            list(
                nlp.get_pipe("parser").pipe(
                    nlp.get_pipe("tagger").pipe(filled, batch_size=512), batch_size=512
                )
            )
            self._apply_rules(filled)
        return docs

    def _encode(self, docs: Sequence[Doc]) -> None:
        model = self._nlp.get_pipe("tok2vec").model
        embed, encode = model.get_ref("embed"), model.get_ref("encode")
        lengths, pad = np.array([len(doc) for doc in docs]), encode.attrs["pad"]
        words, numbers = np.unique(
            np.concatenate([doc.to_array("ORTH") for doc in docs]), return_inverse=True
        )
        (vectors,) = embed.predict([Doc(self._nlp.vocab, words.tolist())])
        # The sentences stand in one row, with zero vectors around each.
        places = np.arange(len(numbers)) + pad * np.repeat(np.arange(1, len(docs) + 1), lengths)
        row = np.full(places[-1] + 1 + pad, len(words))
        row[places], vectors = numbers, np.vstack([vectors, np.zeros_like(vectors[:1])])
        for residual in encode.layers[0].layers:
            _, maxout = residual.layers[0].layers
            windows = np.stack([np.roll(row, 1), row, np.roll(row, -1)], axis=1)
            _, first, row = np.unique(
                np.ravel_multi_index(tuple(windows.T), (len(vectors),) * 3),
                return_index=True,
                return_inverse=True,
            )
            distinct = windows[first]
            vectors = vectors[distinct[:, 1]] + maxout.predict(vectors[distinct].reshape(len(distinct), -1))
        for doc, tensor in zip(docs, np.split(vectors[row[places]], lengths.cumsum()[:-1]), strict=True):
            doc.tensor = tensor

    def _learn(self, keys: Sequence[Key]) -> None:
        """Run the rules for one word, and match the parts of the others, on a row of unrelated words."""
        vocab = self._nlp.vocab
        words = Doc(vocab, [key[0] for key in keys]).from_array(_KEYS[1:], np.array(keys, np.uint64)[:, 1:])
        parts = [0] * len(keys)
        for name, index, _ in self._parts(words):
            parts[index] |= 1 << int(vocab.strings[name])
        results = self._nlp.get_pipe("lemmatizer")(self._by_word(words)).to_array(_RESULTS).tolist()
        self._remembered.update(zip(keys, zip(results, parts, strict=True), strict=True))

    def _apply_rules(self, docs: Sequence[Doc]) -> None:
        ruler, lemmatizer = map(self._nlp.get_pipe, _PIPELINE[3:])
        if len(self._remembered) > _MAX_REMEMBERED:
            self._remembered.clear()
        keys = [list(map(tuple, doc.to_array(_KEYS).tolist())) for doc in docs]
        if new := set().union(*keys).difference(self._remembered):
            self._learn(list(new))
        for doc, own in zip(docs, keys, strict=True):
            results, parts = zip(*map(self._remembered.__getitem__, own), strict=True)
            present = reduce(or_, parts)
            if any(present & context == context for context in self._contexts):
                lemmatizer(ruler(doc))
            else:
                doc.from_array(_RESULTS, np.array(results, np.uint64))
