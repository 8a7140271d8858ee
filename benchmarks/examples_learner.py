"""What a learner sees in example search: how many fixes are right, and how much correct text is marked.

    python benchmarks/examples_learner.py en ja zh --data-dir DATA --work FOLDER
    python benchmarks/examples_learner.py en ja zh --data-dir DATA --work FOLDER --fit

Sentences are held out from the index, and searched as raw text with the shipped corrector. With --fit they
are development sentences, and the weights of `retrieval.fixes` are fitted and printed, with what each
threshold would do. Indexes and the correctors' findings are kept in FOLDER; delete its .json files when a
corrector changes.
"""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
from examples_quality import examine, open_index, split
from rapidfuzz.distance import Indel, Levenshtein

from gec_hub.cli.examples import for_learners
from gec_hub.cli.output import print_table
from gec_hub.retrieval import Searcher, findings, fixes
from gec_hub.retrieval.groups import Ranking
from gec_hub.retrieval.pairs import tokenise
from gec_hub.text import get_language


class Case(NamedTuple):
    """A learner's sentence, its references, and the number of edits in each."""

    query: str
    references: list
    edits: list

    def is_mended_by(self, words, start, end, new, language):
        """Whether a change is on a shortest way to a reference, so that none of it has to be undone.

        By one distance alone, deleting a word that the reference replaces would count.
        """
        units = list if language.spaced else "".join
        source, fixed = units(words), units([*words[:start], *new, *words[end:]])
        return source != fixed and any(
            all(
                distance(source, target) == distance(source, fixed) + distance(fixed, target)
                for distance in (Indel.distance, Levenshtein.distance)
            )
            for target in map(units, map(language.split, self.references))
        )


def cases(examples, language, size):
    """A sample of learners' sentences, and one of sentences that are correct."""
    found = []
    for example in examples:
        pairs = list(tokenise(example, language))
        source = language.join(pairs[0].source.words) if pairs else ""
        if not pairs and example.references and example.references[0].edits == ():
            source = language.join(example.source.split())
        references = [language.join(pair.target.words) for pair in pairs] or [source]
        if 1 < len(language.split(source)) <= 60:
            found.append(Case(source, references, [len(pair.changes) for pair in pairs] or [0]))
    rng = random.Random(0)
    learners = rng.sample(found, min(size, len(found)))
    # Nearly every sentence of the teacher corpus is wrong, so its corrections serve as the correct ones.
    correct = [case.query for case in found if not any(case.edits)]
    correct = correct if len(correct) >= size // 4 else [case.references[0] for case in found]
    return learners, rng.sample(correct, min(size // 2, len(correct)))


def judged(searcher, case, found):
    """The corrector's candidates and the examples', each with whether it is right."""
    tokens = searcher.language.tokenize(case.query)
    ranking = Ranking(searcher.proposer, searcher.examples, tokens, findings.chances(tokens, found), None)
    return [
        [(fix, case.is_mended_by(ranking.words, *fix[:3], searcher.language)) for fix in own]
        for own in (
            fixes.from_corrector(case.query, ranking, found.errors, str),
            fixes.from_examples(ranking),
        )
    ]


def fit(weights, learners, correct):
    """Each argument has a list for each sentence, as `judged` gives. Prints what each threshold would do."""
    from sklearn.linear_model import LogisticRegression

    def features(rows):
        return np.array([[fix.features[name] for name in weights] for fix, _ in rows])

    rows = [row for sentence in learners for row in sentence]
    right = np.array([is_right for _, is_right in rows])
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(features(rows), right)
    print(dict(zip(weights, model.coef_[0].round(2).tolist(), strict=True)))
    scores = model.predict_proba(features(rows))[:, 1]
    highest = np.array([model.predict_proba(features(own))[:, 1].max() if own else 0 for own in correct])
    table = [
        [f"{least:.2f}", len(hits), f"{hits.mean():.1%}", f"{np.mean(highest >= least):.1%}"]
        for least in np.arange(0.3, 0.85, 0.05)
        if len(hits := right[scores >= least])
    ]
    print_table(["threshold", "fixes", "right", "correct sentences marked"], table)


def measure(searcher, learners, correct, found):
    language, right, shown, illustrated = searcher.language, 0, 0, 0
    for case in learners:
        answer = searcher.search(case.query, examples=1, findings=found[case.query])
        words = [case.query[start:end] for start, end in answer.words]
        for fix in (place.groups[0] for place in answer.places if place.fixed):
            start, end = (sum(first < edge for first, _ in answer.words) for edge in (fix.start, fix.end))
            right += case.is_mended_by(words, start, end, language.split(fix.correction), language)
            shown, illustrated = shown + 1, illustrated + bool(fix.pairs)
    errors = sum(np.mean(case.edits) for case in learners)
    answers = (searcher.search(query, examples=1, findings=found[query]) for query in correct)
    marked = np.mean([any(place.kind == "error" for place in answer.places) for answer in answers])
    shares = right / max(shown, 1), shown / errors, right / errors, illustrated / max(shown, 1)
    return [len(learners), shown, *(f"{share:.1%}" for share in shares), len(correct), f"{marked:.1%}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+", choices=["en", "ja", "zh"])
    parser.add_argument("--data-dir")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=800)
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    table, development = [], {}
    for code in args.languages:
        indexed, held = split(code, args.data_dir, args.fit)
        searcher = Searcher(open_index(indexed, args.work, code, args.fit), for_learners(code))
        learners, correct = cases(held, get_language(code), args.sentences)
        queries = [case.query for case in learners] + correct
        found = examine(searcher.detector, queries, args.work / f"{code}-shipped.json")
        if args.fit:
            sets = learners, [Case(query, [query], [0]) for query in correct]
            development[code] = [[judged(searcher, case, found[case.query]) for case in own] for own in sets]
        else:
            table.append([code, *measure(searcher, learners, correct, found)])
    if args.fit:
        print("CORRECTOR")
        fit(fixes.CORRECTOR, *([own[0] for own in part] for part in development["en"]))
        print("EXAMPLES")
        pooled = ([own[1] for parts in development.values() for own in parts[side]] for side in (0, 1))
        fit(fixes.EXAMPLES, *pooled)
    else:
        shares = ["right", "errors with a fix", "with a right one", "fixes with examples"]
        print_table(["language", "sentences", "fixes", *shares, "correct sentences", "marked"], table)


if __name__ == "__main__":
    main()
