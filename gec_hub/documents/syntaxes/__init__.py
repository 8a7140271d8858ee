"""The markup languages that can be read, and how a file's is told. Any other kind of file is refused."""

import re
from importlib import import_module
from pathlib import PurePath

from gec_hub.core import InputError
from gec_hub.documents.syntaxes.base import Prose, Syntax
from gec_hub.documents.syntaxes.markdown import Markdown

__all__ = ["SUFFIXES", "Prose", "Syntax", "get_syntax", "syntax_of_name", "syntax_of_text"]

SUFFIXES = {
    "markdown": (".md", ".markdown", ".mdx", ".qmd", ".rmd"),
    "rst": (".rst", ".rest"),
    "latex": (".tex", ".ltx"),
    "html": (".html", ".htm", ".xhtml"),
}
_PLAIN = (".txt", ".text")
_NOT_TEXT = re.compile(
    r"\.(?:docx?|odt|rtf|pdf|epub|pptx?|xlsx?|[ct]sv|m2|ipynb|adoc|asciidoc|lock|vtt|sty|cls)"
)
_PROGRAM = re.compile(r"#!\s?/|<\?(?:xml|php)|\{\\rtf|%PDF|PK\x03\x04")
_LATEX = re.compile(r"(?:\s*%.*\n)*+\s*\\(?:documentclass|chapter|section|begin\{document)")
_HTML = re.compile(r"(?:<\?xml.*?>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_ONLY_TAGS = re.compile(r"<(?:p|div|h\d|ul|ol|body|head|section|article|table)\b.*>", re.DOTALL)
_MARKDOWN = re.compile(r"^(?:#+ |```)", re.MULTILINE)
_READ = (
    "only plain text, Markdown, reStructuredText, LaTeX and HTML are read. If it is one, give its --syntax"
)


def get_syntax(name: str, indented_code: bool = False) -> Syntax:
    if name not in SUFFIXES:
        raise InputError(f"unknown syntax {name!r}; choose from {', '.join(SUFFIXES)}")
    if name == "markdown":
        return Markdown(indented_code)
    return getattr(import_module(f"{__name__}.{name}"), name.title())()


def syntax_of_name(path: str) -> str | None:
    """The syntax that a file's name gives, if any. A name such as `main.py` or `data.csv` is refused."""
    file = PurePath(re.sub(r"\.gz$", "", path, flags=re.IGNORECASE))
    suffix = file.suffix.lower()
    for name, suffixes in SUFFIXES.items():
        if suffix in suffixes:
            return name
    if _NOT_TEXT.fullmatch(suffix):
        raise InputError(f"a {suffix} file cannot be corrected; {_READ}", path)
    if path != "-" and suffix not in _PLAIN and not suffix[1:].isdigit():
        from pygments.lexers import find_lexer_class_for_filename

        if lexer := find_lexer_class_for_filename(file.name):
            raise InputError(f"its name says that this is {lexer.name}; {_READ}", path)
    return None


def syntax_of_text(head: str) -> str:
    """The syntax of a document that has no telling name, by how it starts."""
    head = head.removeprefix("\ufeff").strip()
    if _HTML.match(head) or (_ONLY_TAGS.fullmatch(head) and not _MARKDOWN.search(head)):
        return "html"
    if _PROGRAM.match(head):
        raise InputError(f"this is a program or data; {_READ}")
    return "latex" if _LATEX.match(head) else "markdown"
