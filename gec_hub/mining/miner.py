"""From a repository to its authors' fixes and its published sentences."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tqdm.auto import tqdm

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.mining import rules
from gec_hub.mining.repository import MAX_FILE_BYTES, Change, Repository
from gec_hub.mining.sentences import changed_sentences, sentences
from gec_hub.text import Language, get_language
from gec_hub.text.align import gaps

logger = logging.getLogger(__name__)

SMALL_COMMIT_FILES, SMALL_COMMIT_SENTENCES = 3, 10

Read = Callable[[str], str | None]


class Fix(NamedTuple):
    """One sentence before and after a commit."""

    source: str
    reference: str
    repo: str
    commit: str


class Mined(NamedTuple):
    fixes: list[Fix]
    published: list[str]


def _replacements(
    changes: Sequence[Change], read: Read, language: Language
) -> tuple[list[tuple[str, str]], int]:
    """The sentences that were replaced one for one, and how many were touched in all."""
    pairs: list[tuple[str, str]] = []
    touched = 0
    for before, after, syntax in changes:
        old, new = changed_sentences(read(before) or "", read(after) or "", syntax, language)
        for i, i_end, j, j_end in gaps(old, new):
            touched += max(i_end - i, j_end - j)
            if i_end - i == j_end - j:
                pairs += zip(old[i:i_end], new[j:j_end], strict=True)
    return pairs, touched


def _fixes(repository: Repository, read: Read, language: Language, standing: set[str]) -> Iterator[Fix]:
    name = repository.path.resolve().name.removesuffix(".git")
    commits = [c for c in repository.commits() if rules.shows_slips(language) or rules.says_fix(c.subject)]
    changes = repository.changes(commits)
    for id, subject in tqdm(commits, desc="History", unit=" commits", delay=2, leave=False):
        declared, own = rules.says_fix(subject), changes.get(id, [])
        if not declared and len(own) > SMALL_COMMIT_FILES:
            continue
        pairs, touched = _replacements(own, read, language)
        for source, reference in pairs if declared or touched <= SMALL_COMMIT_SENTENCES else ():
            fits = reference in standing and rules.is_small(source, reference, language)
            if fits and (declared or rules.is_slip(source, reference, language)):
                yield Fix(source, reference, name, id[:12])


def mine(path: StrPath, language: str, revision: str = "HEAD") -> Mined:
    """The fixes in the history of a repository's documents, and their sentences at `revision`.

    A fix counts only if its sentence still stands at `revision`. That leaves out fixes that were changed
    again, code, and any text that has since been taken out of the repository.
    """
    repository, written_in = Repository(path, revision), get_language(language)
    documents = repository.documents()
    if not documents:
        raise InputError(
            "Git tracks no Markdown or reStructuredText file here, and only those are mined", path
        )
    if repository.is_shallow:
        logger.warning(f"{path} is a shallow clone; `git fetch --unshallow` gets the rest of its history")
    with repository.reader() as read:
        published: dict[str, None] = {}
        unread = 0
        for id, syntax in tqdm(documents.items(), desc="Documents", unit=" files", delay=2, leave=False):
            text = read(id)
            unread += text is None
            published |= dict.fromkeys(sentences(text or "", syntax, written_in))
        if unread:
            logger.warning(
                f"{unread:,} files are not text or are over {MAX_FILE_BYTES >> 20} MB, and are left out"
            )
        if not published:
            raise InputError(f"its documents hold no sentence in {written_in.name}; check --lang", path)
        fixes = {fix[:2]: fix for fix in _fixes(repository, read, written_in, set(published))}
    known_wrong = {source for source, _ in fixes}
    return Mined(list(fixes.values()), [sentence for sentence in published if sentence not in known_wrong])
