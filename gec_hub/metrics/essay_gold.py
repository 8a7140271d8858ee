"""Gold from MultiGEC-2025's files, which are scored by whole essay."""

from collections.abc import Sequence

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.multigec import missing_ids, parse_essays
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.retokenize import apply_tokenizer, language_of


def essay_gold(
    lines: Sequence[str], name: StrPath | None, refs: Sequence[StrPath], language: str | None
) -> Gold:
    """Each essay is tokenised and becomes one source. A file of references may lack some."""
    essays = parse_essays(lines, name)
    language = language or language_of(list(essays.values()))
    sources, columns = apply_tokenizer(language, list(essays.values())), []
    for path in refs:
        corrected = parse_essays(read_lines(path), path)
        missing_ids(corrected, list(essays), path)
        columns.append(apply_tokenizer(language, [corrected.get(id, "") for id in essays]))
    references = [[text for text in texts if text] for texts in zip(*columns, strict=True)]
    for id, source, own in zip(essays, sources, references, strict=False):
        if source and not own:
            raise InputError(f"no file of references has the essay {id}", name)
    if refs:
        gold = Gold.from_text(sources, [own or [""] for own in references], as_is=True, language=language)
    else:
        gold = Gold(sources, name, language)
    gold.ids, gold.tokenizer = list(essays), None
    return gold
