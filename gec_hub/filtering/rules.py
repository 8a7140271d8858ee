"""The paper's filters: appendix A's checks on each pair, and appendix B's domains."""

import re
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.filtering.pairs import Layout, Pair

PAPER_DOMAINS = ("edu", "uk", "gov", "it", "fr", "eu", "au", "us", "ca", "sg", "in", "nz", "ph", "pk")

REASONS = (
    *("kept", "malformed", "empty", "en_period", "ja_period", "ja_space", "score", "domain"),
    *("duplicate", "en_fluency", "ja_fluency"),
)
"""In the order in which they are tried. A pair is dropped for the first that applies."""
OPTIONAL = ("en_period", "ja_period", "ja_space", "score", "duplicate")

_HOST = re.compile(r"\s*(?:\w+://)?([^/:\s]*)")


class Rules(NamedTuple):
    min_score: float = 0.7
    """Applies where the corpus has a score."""
    domains: tuple[str, ...] = ()
    """Keep only English text from these domains and those below them, such as `uk` or `ac.uk`."""
    skip: tuple[str, ...] = ()
    """Rules to leave out, from OPTIONAL."""

    def checked(self, layout: Layout) -> "Rules":
        """These rules in the form that `reason` needs, if they can apply to this corpus."""
        if unknown := sorted(set(self.skip) - set(OPTIONAL)):
            raise InputError(f"cannot skip {unknown[0]!r}; choose from {', '.join(OPTIONAL)}")
        if self.domains and "domain" not in layout.columns:
            raise InputError("this corpus has no domain column; leave out --domains, or name it in --columns")
        domains = sorted({f".{domain.lower().strip('.')}" for domain in self.domains})
        return Rules(self.min_score, tuple(domains), tuple(sorted(set(self.skip))))

    def reason(self, pair: Pair) -> str:
        en, ja, score, domain = pair
        if not en or not ja:
            return "empty"
        if en[-1] != "." and "en_period" not in self.skip:
            return "en_period"
        if ja[-1] != "。" and "ja_period" not in self.skip:
            return "ja_period"
        if (" " in ja or "\u3000" in ja) and "ja_space" not in self.skip:
            return "ja_space"
        if score is not None and score < self.min_score and "score" not in self.skip:
            return "score"
        if self.domains and not f".{_HOST.findall(domain or '')[0].lower().rstrip('.')}".endswith(
            self.domains
        ):
            return "domain"
        return "kept"
