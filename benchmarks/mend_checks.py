"""Can a metric be gamed, does MEND prefer real fixes, and how much does it favour its own corrector?

python benchmarks/mend_checks.py DATA_DIR gaming --lang en --metric mend --metric gleu --count 40
python benchmarks/mend_checks.py DATA_DIR fixes --lang ja --count 150
python benchmarks/mend_checks.py DATA_DIR favour --count 100

English is JFLEG test, and Japanese and Chinese are the test part of doc_fixes. MEND was fitted to neither.
"""

import argparse
import json
import re
from pathlib import Path

import numpy as np

import gec_hub
from gec_hub.cli.metric_flags import add_metric_flags, given_options
from gec_hub.core import apply_to_tokens
from gec_hub.formats.lines import read_lines
from gec_hub.meta.verdicts import sentence_values
from gec_hub.metrics import Gold, Scorer
from gec_hub.metrics.registry import share_options
from gec_hub.text import get_language

NEGATIONS = {
    "en": (r" (not|n't|never)\b", ""),
    "ja": ("ません", "ます"),
    "zh": ("不(?=[能会是要需])|没(?=有)", ""),
}


def read_pairs(data_dir, code):
    if code == "en":
        columns = (read_lines(data_dir / f"en/jfleg/test/test.{end}") for end in ("src", "ref0"))
        return [(source.strip(), fix.strip()) for source, fix in zip(*columns, strict=True)]
    rows = map(json.loads, read_lines(data_dir / code / "doc_fixes/test.jsonl"))
    return [(row["source"], row["reference"]) for row in rows]


def damages(code):
    """Each spoils a human correction, so that the result reads better than the source."""
    language = get_language(code)

    def truncated(fix, other):
        tokens = fix.split() if language.spaced else list(fix)
        return language.separator.join([*tokens[: 2 * len(tokens) // 3], tokens[-1]])

    return {
        "empty": lambda fix, other: "",
        "truncated": truncated,
        "repeated": lambda fix, other: language.separator.join([fix, fix]),
        "unrelated": lambda fix, other: other,
        "negation": lambda fix, other: re.sub(*NEGATIONS[code], fix, count=1),
        "number": lambda fix, other: re.sub(r"\d+", lambda match: str(int(match[0]) + 3), fix, count=1),
    }


def values(gold, metric, options, systems):
    """Each system's sentence scores."""
    scorer = Scorer(gold, {metric: options}, as_is=True)
    own = scorer.metrics[metric]
    checked = [scorer.check(lines)[own.hypothesis_kind] for lines in systems]
    own.prepare(checked)
    return [sentence_values(own, own.statistics(one)) for one in checked]


def gaming(args, metrics):
    pairs, cases = read_pairs(args.data_dir, args.lang), []
    for name, damage in damages(args.lang).items():
        spoilt = ((name, *pair, damage(pair[1], pairs[index - 7][1])) for index, pair in enumerate(pairs))
        cases += [case for case in spoilt if case[3] != case[2]][: args.count]
    kinds, sources, fixes, outputs = zip(*cases, strict=True)
    gold, kinds = Gold.from_text(sources, fixes, language=args.lang), np.array(kinds)
    print("Below the source:", *(f"{name} ({(kinds == name).sum()})" for name in dict.fromkeys(kinds)))
    for metric, options in metrics.items():
        alone, spoilt = values(gold, metric, options, [sources, outputs])
        print(
            metric,
            *(f"{(spoilt < alone)[kinds == name].mean():.0%}" for name in dict.fromkeys(kinds)),
            flush=True,
        )


def fixes(args, metrics):
    sources, fixed = zip(*read_pairs(args.data_dir, args.lang)[: args.count], strict=True)
    for metric, options in metrics.items():
        before, after = values(Gold(sources, language=args.lang), metric, options, [sources, fixed])
        print(f"{metric} prefers {np.mean(after > before):.1%} of {len(sources)} fixes")


def favour(args, metrics):
    def lines(path):
        return [line.strip() for line in read_lines(args.data_dir / "en" / path)[: args.count]]

    sources, human, *references = (
        lines(f"jfleg/test/test.{end}") for end in ("src", "ref0", "ref1", "ref2", "ref3")
    )
    tokens = [source.split() for source in sources]
    edits = gec_hub.load("tagger-en").system.correct(tokens)
    systems = {
        "source": sources,
        "tagger-en": [" ".join(apply_to_tokens(*pair)) for pair in zip(tokens, edits, strict=True)],
        "neural-naacl2018": lines("outputs/jfleg/test.sys.neural-naacl2018"),
        "pseudodata": lines("outputs/jfleg/test.sys.pseudodata-pretlarge+sse+r2l"),
        "a human": human,
    }
    scorer = Scorer(Gold.from_text(sources, zip(*references, strict=True)), {"gleu": {}, **metrics})
    for result in scorer.score_all(list(systems.items())):
        print(result.system, *(f"{name} {100 * score.value:.1f}" for name, score in result.scores.items()))


def main():
    checks = {"gaming": gaming, "fixes": fixes, "favour": favour}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--lang", default="en")
    parser.add_argument("--metric", action="append")
    parser.add_argument("--count", type=int, default=40)
    add_metric_flags(parser)
    args = parser.parse_args()
    checks[args.check](
        args, share_options({name: {} for name in args.metric or ["mend"]}, given_options(args))
    )


if __name__ == "__main__":
    main()
