"""What GECToR's tags do to words."""

from collections.abc import Callable, Iterable, Mapping, Sequence

START, KEEP = "$START", "$KEEP"
Verbs = Mapping[tuple[str, str], str]
"""The form that a word takes under a pair of tags, such as ("go", "VB_VBZ")."""

_TRANSFORMS: dict[str, Callable[[str], str]] = {
    "$TRANSFORM_CASE_LOWER": str.lower,
    "$TRANSFORM_CASE_UPPER": str.upper,
    "$TRANSFORM_CASE_CAPITAL": str.capitalize,
    "$TRANSFORM_CASE_CAPITAL_1": lambda word: word[:1] + word[1:].capitalize(),
    "$TRANSFORM_AGREEMENT_PLURAL": lambda word: word + "s",
    "$TRANSFORM_AGREEMENT_SINGULAR": lambda word: word[:-1],
    "$TRANSFORM_SPLIT_HYPHEN": lambda word: word.replace("-", " "),
    "$DELETE": lambda word: "",
}
_JOINTS = {"$MERGE_SPACE": "", "$MERGE_HYPHEN": "-"}
VERB = "$TRANSFORM_VERB_"


def parse_verbs(lines: Iterable[str]) -> Verbs:
    """Lines read `go_goes:VB_VBZ`. The first for a word and a pair of tags wins."""
    verbs: dict[tuple[str, str], str] = {}
    for line in lines:
        words, _, tags = line.strip().partition(":")
        word, _, form = words.partition("_")
        if form and tags:
            verbs.setdefault((word, tags), form)
    return verbs


def _tagged(word: str, tag: str, verbs: Verbs) -> str:
    if tag.startswith("$APPEND_"):
        return f"{word} {tag.removeprefix('$APPEND_')}"
    if not word:
        return word
    if tag.startswith("$REPLACE_"):
        return tag.removeprefix("$REPLACE_")
    if tag.startswith(VERB):
        return verbs.get((word, tag.removeprefix(VERB)), word)
    return _TRANSFORMS[tag](word) if tag in _TRANSFORMS else word


def apply_tags(words: Sequence[str], tags: Sequence[str], verbs: Verbs) -> list[str]:
    """The first tag is that of `$START`. Words beyond the last tag stay."""
    written: list[str] = []
    joint = None
    for at, word in enumerate(["", *words]):
        tag = tags[at] if at < len(tags) else KEEP
        new = _tagged(word, tag, verbs).split()
        if new and joint is not None:
            written[-1], joint = written[-1] + joint + new.pop(0), None
        written += new
        if word and tag in _JOINTS:
            joint = _JOINTS[tag]
    return written
