"""The evaluation of Arai (2020), automated: how often the top ten examples hold what a learner needs.

    python benchmarks/examples_quality.py en [--model DETECTOR] --data-dir DATA --work FOLDER

With --tune, the queries are held out from the training data, and the weights of the ranking are fitted
and printed. The index and the detector's findings are kept in FOLDER and used again.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

import gec_hub
from gec_hub import corpora
from gec_hub.cli.examples import for_learners
from gec_hub.cli.output import print_table
from gec_hub.core import Edit
from gec_hub.retrieval import Index, Searcher, build, findings, groups
from gec_hub.retrieval.index import BOUNDARY, PAD, source_term, target_bigram, target_term
from gec_hub.retrieval.pairs import tokenise
from gec_hub.text import get_language, japanese

CLASSES = {"助詞": "particle", "動詞": "verb", "助動詞": "auxiliary", "形容詞": "adjective", "名詞": "noun"}


class Phrase(NamedTuple):
    """`span` is in the query's code points, and `words` is what a user would type to look the phrase up."""

    query: str
    kind: str
    words: list
    span: tuple = ()
    change: tuple = ()


def split(language, data_dir, tune):
    """The examples to index, and those to draw phrases from."""
    if language != "en":
        name = {"ja": "teacher_corpus", "zh": "tocfl"}[language]
        parts = ("train", "validation" if tune else "test")
        return [list(corpora.read(name, None, part, data_dir)) for part in parts]
    train = list(corpora.read("wi_locness", "ABC", "train", data_dir))
    fce = list(corpora.read("fce", "sentences", "train", data_dir))
    if not tune:
        return train + fce, list(corpora.read("wi_locness", "ABC", "validation", data_dir))
    held = [number // 100 % 25 == 3 for number in range(len(train))]
    kept = [example for example, out in zip(train, held, strict=True) if not out]
    return kept + fce, [example for example, out in zip(train, held, strict=True) if out]


def error_type(example, gap, words):
    if example.language == "ja":
        return CLASSES.get(next(japanese.morphemes("".join(words))).feature.pos1, "other")
    return next(edit.type for edit in example.references[0].edits if edit[:2] == gap[:2]).split(":", 1)[-1]


def phrases(examples, language, size):
    wrong, right, rng = [], [], random.Random(0)
    join = " ".join if language == "en" else "".join
    for example in examples:
        for (source, _), (target, _), changes in tokenise(example, get_language(language)):
            if not source:
                continue
            for i, i_end, j, j_end in changes:
                span = len(join([*source[:i], ""])), len(join(source[:i_end]))
                typed = source[i:i_end] or source[max(i - 1, 0) : i + 1]
                kind = error_type(example, (i, i_end), source[i:i_end] or target[j:j_end])
                wrong.append(Phrase(join(source), kind, typed, span, (source[i:i_end], target[j:j_end])))
            if len(target) > 1:
                start = rng.randrange(len(target) - 1)
                right.append(Phrase(join(target), "right", target[start : start + 2]))
    return [rng.sample(some, min(size, len(some))) for some in (wrong, right)]


def open_index(examples, work, language, tune):
    folder = work / f"{language}-{'tune' if tune else 'test'}"
    if not folder.exists():
        build(examples, folder)
    return Index(folder)


def examine(model, queries, cache):
    if not model:
        return dict.fromkeys(queries, findings.Findings())
    saved = json.loads(cache.read_text()) if cache.exists() else {}
    if missing := sorted(set(queries) - saved.keys()):
        found = findings.examine(model, missing)
        saved |= zip(missing, found, strict=True)
        cache.write_text(json.dumps(saved))
    return {q: findings.Findings(*([Edit(*e) for e in part] for part in saved[q])) for q in queries}


def holds(words, phrase):
    return any(words[start : start + len(phrase)] == phrase for start in range(len(words)))


def changes_of(index, pair):
    source, target = index.sources.words(pair), index.targets.words(pair)
    return [(source[i:i_end], target[j:j_end]) for i, i_end, j, j_end, _ in index.edits(pair)]


def correct_search(index, phrase):
    """The paper's first baseline: the phrase alone, among the corrected sentences."""
    words = index.numbers(phrase.words)
    terms = list(map(target_bigram, words, words[1:])) or [target_term(words[0])]
    return [pair for pair in index.find(terms, 1000) if holds(index.targets.words(pair), phrase.words)][:10]


def error_search(index, phrase):
    """Its second: the phrase alone, among learners' sentences that were corrected there."""
    found, length = [], len(phrase.words)
    for pair in index.find(map(source_term, index.numbers(phrase.words)), len(index)):
        words = index.sources.words(pair)
        starts = (s for i, i_end, *_ in index.edits(pair) for s in range(max(i - length + 1, 0), i_end))
        if any(words[start : start + length] == phrase.words for start in starts):
            found.append(pair)
        if len(found) == 10:
            break
    return found


def meets(place, phrase):
    return place.start <= max(phrase.span) and min(phrase.span) <= place.end


def wrong_hits(searcher, phrase, found):
    """A list counts only if it is shown for words that meet the gold edit."""
    index, join = searcher.index, lambda words: "".join("".join(words).split())

    def among_pairs(pairs):
        return any(phrase.change in changes_of(index, pair) for pair in pairs)

    def among(shown):
        alike = (
            g for g in shown if (join(g.original), join(g.correction)) == tuple(map(join, phrase.change))
        )
        return among_pairs(group.pairs[0].id for group in alike if group.pairs)

    paper = searcher.search(phrase.query, algorithm="paper", findings=found).places
    answer = searcher.search(phrase.query, examples=1, findings=found)
    near = [place for place in answer.places if meets(place, phrase)]
    ranked = sorted((group for place in answer.places for group in place.groups), key=lambda g: -g.score)
    best = {(group.original, group.correction): group for group in ranked}
    word = next((n for n, (_, end) in enumerate(answer.words) if end > phrase.span[0]), len(answer.words) - 1)
    return {
        "correct search": False,
        "error search": among_pairs(error_search(index, phrase)),
        "paper": among_pairs(pair.id for place in paper if meets(place, phrase) for pair in place.pairs),
        "ours": among(group for place in near for group in place.groups),
        "errors only": among(group for place in near if place.kind == "error" for group in place.groups),
        "ten in all": among(list(best.values())[:10]),
        "word picked": among(searcher.search(phrase.query, word, 1, findings=found).places[0].groups),
    }


def right_hits(searcher, phrase, found):
    def among(pairs):
        return any(holds(searcher.index.targets.words(pair), phrase.words) for pair in pairs)

    paper = searcher.search(phrase.query, algorithm="paper", findings=found)
    answer = searcher.search(phrase.query, examples=1, findings=found)
    first_pairs = paper.places[0].pairs if paper.places else []
    marked = [place.kind for place in answer.places]
    return {
        "correct search": among(correct_search(searcher.index, phrase)),
        "error search": among(error_search(searcher.index, phrase)),
        "paper": among([shown.id for shown in paper.usages + first_pairs]),
        "ours": among(usage.id for usage in answer.usages),
    }, (marked.count("error"), marked.count("hint"), len(answer.words))


def fit(searcher, examples, found):
    """Logistic regression from each proposal's evidence to whether it is a gold edit."""
    from sklearn.linear_model import LogisticRegression

    index, rows, labels = searcher.index, [], []
    first = index.arrays["instances"][:2, index.arrays["instance_starts"][:-1]]
    numbers = {
        repr(changes_of(index, p)[e - index.arrays["edit_starts"][p]]): n for n, (p, e) in enumerate(first.T)
    }
    for query, (source, _), (target, _), changes in examples:
        tokens = get_language(index.language).tokenize(query)
        if [token.text for token in tokens] == source:
            proposals = searcher.proposer.propose(
                [BOUNDARY] * PAD + index.numbers(source) + [BOUNDARY] * PAD, source
            )
            gold = {(i, k, numbers.get(repr((source[i:k], target[j:m])))) for i, k, j, m in changes}
            rows.append(groups.features(proposals, findings.chances(tokens, found[query])).T)
            labels += [
                triple in gold for triple in zip(*(part.tolist() for part in proposals[:3]), strict=True)
            ]
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(np.vstack(rows), labels)
    print(dict(zip(groups.WEIGHTS, model.coef_[0].round(2).tolist(), strict=True)))


def report(searcher, wrong, right, found):
    by_kind, marks = defaultdict(list), []
    for phrase in wrong:
        hits = wrong_hits(searcher, phrase, found[phrase.query])
        by_kind["wrong"].append(hits)
        by_kind[phrase.kind].append(hits)
    for phrase in right:
        hits, marked = right_hits(searcher, phrase, found[phrase.query])
        by_kind["right"].append(hits)
        marks.append(marked)
    systems = list(by_kind["wrong"][0])
    rows = [
        [
            kind,
            len(hits),
            *(f"{np.mean([hit[s] for hit in hits]):.3f}" if s in hits[0] else "" for s in systems),
        ]
        for kind, hits in sorted(by_kind.items(), key=lambda item: -len(item[1]))
    ]
    print_table(["phrases", "n", *systems], rows)
    print("A correct sentence has {:.2f} errors, {:.2f} hints, {:.1f} words.".format(*np.mean(marks, 0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["en", "ja"])
    parser.add_argument("--model", help="default: the shipped corrector")
    parser.add_argument("--data-dir")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--phrases", type=int, default=1000)
    parser.add_argument("--tune", action="store_true")
    args = parser.parse_args()
    indexed, held = split(args.language, args.data_dir, args.tune)
    model = gec_hub.load(args.model) if args.model else for_learners(args.language)
    searcher = Searcher(open_index(indexed, args.work, args.language, args.tune), model)
    cache = args.work / f"{args.language}-{Path(args.model or 'shipped').name}.json"
    if args.tune:
        join = " ".join if args.language == "en" else "".join
        pairs = [
            (join(p.source.words), *p) for e in held for p in tokenise(e, searcher.language) if p.source.words
        ]
        fit(searcher, pairs, examine(model, [pair[0] for pair in pairs], cache))
    wrong, right = phrases(held, args.language, args.phrases)
    found = examine(model, [phrase.query for phrase in wrong + right], cache)
    report(searcher, wrong, right, found)


if __name__ == "__main__":
    main()
