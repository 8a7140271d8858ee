"""The one decision about what a system's file is, and whether it answers the sources.

The scorer, a leaderboard's rules, its participants' check and its Codabench scorer all call
`check_hypothesis`. It works without references, and tells a participant nothing that is not in the sources.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import zip_longest
from types import MappingProxyType
from typing import Any, NamedTuple

from gec_hub.core import InputError, LimitError, apply_to_tokens, token_labels
from gec_hub.formats import cged, sighan
from gec_hub.formats.labels import parse_labels
from gec_hub.formats.lines import StrPath
from gec_hub.formats.m2 import Block, parse_m2, to_example
from gec_hub.metrics import drift
from gec_hub.metrics.outputs.reading import Output, read_output
from gec_hub.metrics.outputs.wrapping import unwrap_all
from gec_hub.metrics.retokenize import Guides, apply_tokenizer, language_of, tokenizer_for
from gec_hub.metrics.spacing import Respaced, moved_spaces, respace
from gec_hub.text import diff, get_language

MAX_CHARACTERS = 100_000
_ANNOTATION = re.compile(r"\s*A\s+\S+\s+\S+\s*\|\|\|")
_LABEL = re.compile(r"[^\t]+\t[a-zA-Z01]\s*")
_FLAGS = {"0": False, "c": False, "false": False, "1": True, "i": True, "true": True}

Name = StrPath | None
Given = Collection[Any]
"""A file's lines, one answer for each source, or answers by id."""


class Checked(NamedTuple):
    hypotheses: Sequence[Any]
    """One for each source: a line, a list of token labels, a flag, or a list of CGED diagnoses."""
    retokenised: bool = False
    notes: tuple[str, ...] = ()
    blocks: Sequence[Block] | None = None
    """The edits, where the hypothesis was an M2 file."""
    provenance: Mapping[str, str | int] = MappingProxyType({})
    """For the signature: the file's form, and how many answers were unwrapped."""
    spellings: Sequence[sighan.Spellings] | None = None
    """The changes, where it was a SIGHAN result file."""


class _Job(NamedTuple):
    """The arguments of `check_hypothesis`."""

    sources: Sequence[str]
    name: Name
    as_is: bool
    guides: Guides | None
    submission: bool
    language: str
    retokenize: bool
    aligned: bool
    sparse: bool
    ids: Sequence[str] | None
    column: str | None

    @property
    def trusting(self) -> bool:
        """Whether lines are taken as they stand, however little they resemble their sources."""
        return self.as_is or self.aligned

    def offer(self, remedy: str) -> str:
        """A remedy that needs one of the scorer's options, which a shared task does not offer."""
        return "" if self.submission else remedy


def describe_lines(indexes: Sequence[int]) -> str:
    """`line 4` or `lines 4, 7-9`, from sorted indexes."""
    spans: list[list[int]] = []
    for index in indexes:
        if spans and spans[-1][1] == index:
            spans[-1][1] += 1
        else:
            spans.append([index + 1, index + 1])
    listed = ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in spans[:10])
    rest = sum(high + 1 - low for low, high in spans[10:])
    return f"line{'s' * (len(indexes) > 1)} {listed}" + (f" and {rest:,} more" if rest else "")


def without_blank_end(lines: Sequence[str], keep: int = 0) -> list[str]:
    """The lines less the blank ones at the end, but no fewer than `keep`."""
    end = len(lines)
    while end > keep and not lines[end - 1].strip():
        end -= 1
    return list(lines[:end])


def match_lines(sources: Sequence[str], lines: Sequence[str], name: Name) -> list[str]:
    """The lines, if there is one for each source."""
    lines = without_blank_end(lines, len(sources))
    if len(lines) == len(sources):
        return lines
    runs = drift.runs(drift.compare(sources, lines[: 2 * len(sources)])[0])
    line = drift.first_line(max(runs, key=len)) if runs else min(len(lines), len(sources)) + 1
    raise InputError(
        f"there are {len(lines)} lines for {len(sources)} sentences, and they drift apart here. "
        "Give exactly one line for each source sentence, in order",
        name,
        line,
    )


def _not_an_output(job: _Job, lines: Sequence[str], unrelated: int) -> str | None:
    """Why the lines are no attempt at these sources. They would still score, by matching deletions."""
    size, least = len(lines), 1 if job.submission else 3
    if (2 * unrelated > size and unrelated >= least) or (4 * unrelated > size and unrelated >= 10):
        return f"{unrelated:,} of its {size:,} lines are empty or unrelated to theirs"
    written, wanted = ("".join(texts[:: size // 200 + 1]) for texts in (lines, job.sources))
    if size >= 10 and not job.sparse and 2 * len(written.replace(" ", "")) < len(wanted.replace(" ", "")):
        return "its lines are cut short, to less than half the length of theirs"
    return None


def _notes(job: _Job, lines: Sequence[str]) -> list[str]:
    """What is odd in the lines. A file that is shifted, or mostly unrelated to the sources, is refused."""
    sources, anyway = job.sources, job.offer(", or score it anyway with --as-is")
    strays, unrelated = drift.compare(sources, lines)
    runs = drift.runs(strays)
    unrelated = [index for index in unrelated if lines[index].strip() or not job.sparse]
    blank = "empty, so that only the other files count" if job.sparse else "empty, which deletes the sentence"
    for run in () if job.trusting else runs:
        if drift.is_shift(run, len(sources)):
            position, offset = run[0]
            raise InputError(
                f"the lines are shifted from here on: line {position + 1} reads like sentence "
                f"{position + offset + 1}. Restore the order{anyway}",
                job.name,
                drift.first_line(run),
            )
    if not job.trusting and (reason := _not_an_output(job, lines, len(unrelated))):
        raise InputError(
            f"this is not an output for these sources: {reason}. Check that the run worked, and was on this "
            f"test set{anyway}",
            job.name,
            unrelated[0] + 1 if unrelated else None,
        )
    findings = {
        "out of step with the sources": [i for run in runs for i in range(run[0][0], run[-1][0] + 1)],
        "unrelated to the source": [i for i in unrelated if lines[i].strip()],
        "degenerate (far longer than the source)": [
            i for i, line in enumerate(lines) if len(line) > 100 + 3 * len(sources[i])
        ],
        blank: [i for i, line in enumerate(lines) if not line.strip() and sources[i]],
    }
    return [f"{describe_lines(found)}: {what}; scored as given" for what, found in findings.items() if found]


def _first(given: Given) -> object:
    """The first item that is not a blank line."""
    return next((item for item in given if not isinstance(item, str) or item.strip()), "")


def _is_m2(lines: Given, sources: Sequence[str]) -> bool:
    first = _first(lines)
    if not isinstance(first, str) or first.split()[:1] != ["S"]:
        return False
    has_edits = any(map(_ANNOTATION.match, map(str, lines))) and not any(map(_ANNOTATION.match, sources))
    return has_edits or (first.split()[1:] == sources[0].split() and not sources[0].startswith("S "))


def _difference(own: Sequence[str], wanted: Sequence[str]) -> str | None:
    """The first token that differs. Width does not count: ChERRANT's files mix `:` and `：`."""
    for number, pair in enumerate(zip_longest(own, wanted, fillvalue="") if own != wanted else (), 1):
        if len({unicodedata.normalize("NFKC", token) for token in pair}) > 1:
            here, there = (repr(token[:40]) if token else "nothing" for token in pair)
            return f"at token {number}, with {here} for {there}"
    return None


def _check_m2(job: _Job, lines: Sequence[str]) -> Checked:
    sources, name, as_is = job.sources, job.name, job.as_is
    if job.submission:
        # Given its own edits, a scorer would count whatever spans and repeats a team chose to write.
        raise InputError("this is an M2 file; submit the corrected sentences, one a line", name)
    blocks, tokenizer = list(parse_m2(lines, name)), tokenizer_for(sources, job.language)
    for number, (source, block) in enumerate(zip(sources, blocks, strict=False), 1):
        own = " ".join(block.sources).split()
        difference = None if as_is else _difference(own, source.split())
        if difference and _difference(own, apply_tokenizer(tokenizer, [source])[0].split()):
            raise InputError(
                f"the source of sentence {number} differs from the gold's {difference}; "
                "annotate the gold's own sources",
                name,
                block.line,
            )
    if len(blocks) != len(sources):
        raise InputError(f"there are {len(blocks)} M2 blocks for {len(sources)} sentences", name)
    examples = [to_example(block, "") for block in blocks]
    texts = [
        " ".join(apply_to_tokens(e.source.split(), e.references[0].edits or (), lenient=True))
        for e in examples
    ]
    return Checked(texts, blocks=blocks)


def _spacing_notes(job: _Job, respaced: Respaced) -> Iterator[str]:
    changed, moved = respaced.changed, moved_spaces(job.sources, respaced)
    if changed and not job.retokenize:
        where = "" if 2 * len(changed) > len(job.sources) else f"{describe_lines(changed)}: "
        if respaced.joined:
            what = "tokenised, while the sources are ordinary text, so their spacing"
        else:
            what = "not tokenised like the sources, so their tokenisation"
        yield f"{where}{what} was projected onto it{job.offer('; --as-is turns that off')}"
    if moved:
        how = "submit ordinary, untokenised text" if job.submission else "give --retokenize"
        yield (
            f"{describe_lines(sorted(set(moved)))}: {len(moved):,} "
            f"{'edits only move' if len(moved) > 1 else 'edit only moves'} spaces; counted as the official "
            f"scorers count them. To have the sources' tokenisation projected instead, {how}"
        )


def _respace(job: _Job, lines: Sequence[str]) -> Respaced:
    """In a shared task, either no file takes tokens from the gold, or every file does.

    Without spaces, it has to be every file: where a new word ends is only the gold's segmenter's opinion.
    """
    language = get_language(job.language)
    guides = None if job.submission and language.spaced else job.guides
    respaced = respace(job.sources, lines, language, guides, job.retokenize)
    if job.submission and guides and not (respaced.changed or respaced.joined):
        from gec_hub.metrics.projection import take_gold_tokens

        return respaced._replace(lines=take_gold_tokens(job.sources, lines, language, guides))
    return respaced


def _require_text(job: _Job, given: Given) -> None:
    """Each item is a string, or else each is a record: a mapping, or a pipeline's list of them."""
    if isinstance(given, Mapping) or set(map(type, given)) <= {str}:
        return
    for number, item in enumerate(given, 1):
        record = item[0] if isinstance(item, list | tuple) and item else item
        if not isinstance(record, Mapping | str) or (isinstance(record, str) and record is not item):
            raise InputError(f"a hypothesis must be a string, not {type(item).__name__}", job.name, number)


def _answers(job: _Job, given: Given) -> Output:
    """The text that answers each source, as the system wrote it."""
    output = Output(list(given))
    if not job.aligned:
        remedy = "keep only one beside the id and the source" if job.submission else "name it with --column"
        output = read_output(
            job.sources, given, job.ids, job.name, column=job.column, remedy=remedy, rearrange=not job.as_is
        )
    if max(map(len, output.lines), default=0) > MAX_CHARACTERS:
        number = next(n for n, line in enumerate(output.lines, 1) if len(line) > MAX_CHARACTERS)
        message = f"longer than the limit of {MAX_CHARACTERS:,} characters; put one sentence on each line"
        raise LimitError(message, job.name, number)
    return output._replace(lines=match_lines(job.sources, output.lines, job.name))


def _check_text(job: _Job, given: Given) -> Checked:
    sources = job.sources
    _require_text(job, given)
    if not (job.aligned or isinstance(given, Mapping)) and _is_m2(given, sources):
        return _check_m2(job, list(given))
    replies, form, notes = _answers(job, given)
    lines = list(replies) if job.trusting else unwrap_all(sources, replies)
    provenance: dict[str, str | int] = {} if form == "lines" else {"input": form}
    if lines != replies:
        unwrapped = [index for index, reply in enumerate(replies) if reply != lines[index]]
        provenance["unwrapped"] = len(unwrapped)
        what = f"wrapping around the correction was removed from {len(unwrapped):,} of {len(lines):,} answers"
        notes += (f"{describe_lines(unwrapped)}: {what}{job.offer('; --as-is turns that off')}",)
    findings = _notes(job, lines)
    if job.as_is:
        return Checked(lines, False, (*notes, *findings), provenance=provenance)
    # Editors and language models write no-break spaces, which GLEU+ would not split at.
    spaced = [h if "\xa0" in s else h.replace("\xa0", " ") for s, h in zip(sources, lines, strict=True)]
    respaced = _respace(job, spaced)
    notes += (*_spacing_notes(job, respaced), *findings)
    return Checked(respaced.lines, respaced.lines != lines, notes, provenance=provenance)


def _check_labels(job: _Job, given: Given) -> Checked:
    """Lists of labels, a label file, or corrected text, whose changes are its detections."""
    sources, name = job.sources, job.name
    tokenizer = tokenizer_for(sources, job.language)
    tokens = apply_tokenizer(tokenizer, sources)
    first = _first(given)
    if isinstance(first, Mapping) or (isinstance(first, str) and not _LABEL.fullmatch(first)):
        checked = _check_text(job, given)
        pairs = zip(
            map(str.split, tokens),
            map(str.split, apply_tokenizer(tokenizer, checked.hypotheses)),
            strict=True,
        )
        return checked._replace(hypotheses=[token_labels(len(old), diff(old, new)) for old, new in pairs])
    if isinstance(first, str):
        sentences = list(parse_labels(given, name))
        for number, (source, sentence) in enumerate(zip(tokens, sentences, strict=False), 1):
            if sentence.tokens != source.split() and not job.as_is:
                message = (
                    f"the tokens of sentence {number} differ from the source's; label the source's own tokens"
                )
                raise InputError(message, name, sentence.line)
        given = [sentence.labels for sentence in sentences]
    if len(given) != len(sources):
        raise InputError(f"there are labels for {len(given)} sentences, and {len(sources)} sources", name)
    for number, (source, labels) in enumerate(zip(tokens, given, strict=True), 1):
        if not hasattr(labels, "__len__") or len(labels) != len(source.split()):
            raise InputError(
                f"sentence {number} needs one label for each of its {len(source.split())} tokens", name
            )
    return Checked([[to_flag(label, name, n) for label in labels] for n, labels in enumerate(given, 1)])


def to_flag(value: Any, name: Name = None, line: int | None = None) -> bool:
    try:
        return _FLAGS[value.strip().lower()] if isinstance(value, str) else {0: False, 1: True}[value]
    except (KeyError, TypeError):
        raise InputError(
            "a label must be 1 or `i` (has an error), or 0 or `c` (correct)", name, line
        ) from None


def _check_flags(job: _Job, given: Given) -> Checked:
    """One flag for each sentence, or anything that gives token labels."""
    sources, name = job.sources, job.name
    first = next(iter(given), 0)
    if isinstance(first, str) and first.strip().lower() in _FLAGS:
        given = without_blank_end(list(given))
    elif hasattr(first, "__len__"):
        checked = _check_labels(job, given)
        return checked._replace(hypotheses=[any(labels) for labels in checked.hypotheses])
    if len(given) != len(sources):
        raise InputError(
            f"there are {len(given)} labels for {len(sources)} sentences; give one for each", name
        )
    return Checked([to_flag(flag, name, number) for number, flag in enumerate(given, 1)])


def check_hypothesis(
    sources: Sequence[str],
    lines: Given,
    kind: str = "text",
    name: Name = None,
    ids: Sequence[str] | None = None,
    as_is: bool = False,
    guides: Guides | None = None,
    *,
    submission: bool = False,
    language: str | None = None,
    retokenize: bool = False,
    aligned: bool = False,
    sparse: bool = False,
    column: str | None = None,
) -> Checked:
    """Raise InputError unless `lines` answer `sources`. `kind` is the metric's `hypothesis_kind`.

    Args:
        sources: the uncorrected sentences.
        lines: a file's lines, in any form that `outputs` reads, or one answer or record for each source.
        kind: `text`, `labels`, `flags` or `cged`.
        name: the file, for messages.
        ids: the sources' ids, if the gold has them.
        as_is: neither unwrap, realign nor respace the answers, and refuse none for what it says.
        guides: the gold's tokens, for corrections that an untokenised answer shares with it.
        submission: it is an entry in a shared task. It may not be an M2 file, and gets the same verdict
            and notes with or without `guides`, so that the participants' check agrees with the scorer.
        language: the sources' code, if it is known.
        retokenize: respace every line, and not only those that plainly need it.
        aligned: each line is known to be the plain answer to its source, so it is at most respaced.
        sparse: a blank line is no answer, and not a deletion.
        column: the name or number of a table's column that holds the output.
    """
    if isinstance(lines, str):
        raise InputError("give a list with one hypothesis for each source, not one string", name)
    if kind == "cged":
        return Checked(cged.answers_for(ids or (), lines, name))
    if kind == "text" and ids and sighan.is_result(lines, ids):
        spellings = sighan.answers_for(ids, lines, name)
        return Checked(list(map(sighan.respelled, sources, spellings)), spellings=spellings)
    check = {"text": _check_text, "labels": _check_labels, "flags": _check_flags}[kind]
    language = language or language_of(sources)
    job = _Job(sources, name, as_is, guides, submission, language, retokenize, aligned, sparse, ids, column)
    return check(job, lines if isinstance(lines, Mapping) else list(lines))
