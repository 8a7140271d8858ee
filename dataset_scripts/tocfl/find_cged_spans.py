"""Rewrite the list of TOCFL spans that CGED's test sets repeat: `python find_cged_spans.py [DATA_DIR]`.

CGED respells and cuts TOCFL's sentences, and its correct units are often their corrections. So a sentence
is listed if it or its correction equals a test sentence, contains a whole test unit, or shares a long run
with one.
"""

import sys
from collections import defaultdict

from gec_hub import corpora
from gec_hub.corpora.overlap import HeldOut
from gec_hub.corpora.splitting import match_key
from gec_hub.corpora.tocfl import CGED_SPANS
from gec_hub.text import get_language

SHORTEST_UNIT, RUN = 6, 14


def runs(key: str, length: int) -> set[str]:
    return {key[start : start + length] for start in range(len(key) - length + 1)}


def main(data_dir: str | None = None) -> None:
    units = [
        e.source
        for year in ("2014", "2015", "2016-tocfl")
        for e in corpora.read("cged", year, "test", data_dir)
    ]
    whole = {
        match_key(unit[a:b])
        for unit in units
        for a, b in [(0, len(unit)), *get_language("zh").sentences(unit)]
    }
    parts = {key for key in map(match_key, units) if SHORTEST_UNIT <= len(key) < RUN}
    parts.update(*(runs(match_key(unit), RUN) for unit in units))
    spans, held_out = defaultdict(list), HeldOut(units)
    for sentence in corpora.read("tocfl", "all-sentences", data_dir=data_dir):
        keys = {match_key(sentence.source), match_key(sentence.references[0].text or "")} - {""}
        shared = keys & whole or held_out.shares(sentence.source, sentence.references[0].text)
        if shared or any(parts & runs(key, n) for key in keys for n in range(SHORTEST_UNIT, RUN + 1)):
            start = sentence.metadata["offset"]
            spans[sentence.metadata["document"]].append(f"{start}-{start + len(sentence.source)}")
    CGED_SPANS.write_text("".join(f"{id} {' '.join(found)}\n" for id, found in spans.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
