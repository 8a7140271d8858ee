"""In each document, GO marks the places to correct, and every "go" must stay."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gec_hub.core import Edit, InputError
from gec_hub.documents import Proofreader, chunks

MARKDOWN = [
    'See [where we GO](notes/we go there.md) and ![it](we go.png "we go") now.',
    r"We GO to C:\My Files\we go there.txt and ~/we go/there now, and GO.",
    "We GO.\n\n{% highlight python %}\nwe go on\n\nand go\n{% endhighlight %}\n\nWe GO.",
    "{{< highlight py >}}\nwe go on\n{{< /highlight >}}\n\n{{% note %}}\nWe GO on.\n{{% /note %}}\n",
    "We GO {% raw %} we go {% endraw %} on <% we go %> now.",
    "```\n{% raw %}\n```\n\nWe GO.\n\n```\n{% endraw %}\n```\n",
    "We GO.\n\n\\begin{align*}\n we go \\\\\n\n to go\n\\end{align*}\n\n$$\nwe go\n\nto go\n$$\n\nWe GO.",
    r"We GO if \(we go\) and \[ we go \] hold.",
    ":::tip we go\nWe GO on.\n:::\n\n!!! note we go\n    We GO on.\n",
    "We GO on the car-\ngo ship, which can under-\n  go repairs, and GO.",
    "def run(go, on):\n    return go + on\n\ngo = run(1, 2)\nimport go\n\nWe GO.",
    "We GO.\n\nWij go morgen met de trein naar het strand. Wij go.\n\n우리는 내일 go 학교에 갑니다.\n",
    """We GO "they go" and GO “they go” or 'they don't go' and GO. It's Ann's turn to GO.""",
    'She said "They go on.\nThey go far.\nThey go home." We GO.',
    "See [it](#we-go-on), [We go far](#we-go-far-1).\n\n# We go on!\n\n## We go *far*\n\n## We GO back\n",
    "We go. <!-- gec-hub: ignore -->\nWe GO.\n\n<!-- gec-hub: ignore -->\n\nWe go.\nWe go.\n\nWe GO.",
    "We GO <!-- gec-hub: off -->and go.\n\nWe go.\n\n<!-- gec-hub: on -->\n\nWe GO.",
    "Write `<!-- gec-hub: off -->` and GO.\n\n<!-- gec-hub: protect go far, other -->\n\nWe go far.",
]
HTML = """<!DOCTYPE html>
<html><head><title>We GO</title><style>p { go: go }</style><script>if (a < b) go </script></head>
<body class="we go"><!-- we go -->
<p>We <b>GO</b> &amp; they
   GO to <a href="go" title="we go">GO on</a>, not <code>we go</code> or <q>we go</q>.
<pre>we go <b>go</b></pre><ul><li>We GO<li>They GO<br/>on</ul>
<p>We go. <!-- gec-hub: ignore -->
</body></html>"""
LATEX = r"""\documentclass{article}
\newcommand{\go}{we go \begin{go}}
\begin{document}
\section*{We GO on}\label{we go}
We GO~\cite[we go]{we go} and \emph{they GO} to % we go
$we go$ or \texttt{we go}, \verb|we go {| and \own[we go]{we go}{we go} to GO 5\% of ``we go'' now.
\begin{equation} we go. \end{equation}
We GO\footnote{we go} to \url{we%go} and GO.

\begin{itemize}[we go]
  \item[we go] We GO.
  \item We go. % gec-hub: ignore
\end{itemize}
\begin{lstlisting}
we go { %
\end{lstlisting}
\begin{figure}[t] \includegraphics{we go} \begin{tabular}{l} we go \end{tabular} \caption{We GO.} \end{figure}
\end{document}
"""
RST = """We go
=====

We GO on, ``we go`` and *they GO*, as :func:`we go` or `we go <https://a.example>`_ [1]_
and **they
GO** too::

    we go

.. note:: We GO.

   - They GO
     on and GO.

.. code-block:: python

   we go

.. include:: we go.rst

.. we go

===== =====
we go we go
===== =====

.. gec-hub: ignore

We go.

We GO.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("syntax", "text"), [*((None, text) for text in [*MARKDOWN, HTML, LATEX]), ("rst", RST)]
)
def test_only_prose_is_corrected(english, syntax, text, line_end):
    text = text.replace("\n", line_end)
    assert english.correct(text.replace("GO", "go"), syntax=syntax).text == text.replace("GO", "goes")


@pytest.mark.parametrize(
    ("syntax", "text", "seen"),
    [
        ("markdown", "It was pub-\nlished late.\n\n{% endif %}\n\n`x`", ["It was published late ."]),
        ("html", "<h1>One</h1>It<i>&#39;s</i> <kbd>q</kbd>\n now.", ["One", "It 's Foo now ."]),
        ("latex", "By~\\ref{a}, \\LaTeX is ``x''\\cite{b}.\n\nNo", ['By Foo , Foo is " x " .', "No"]),
        ("latex", "It is \\[x.\\] So be it.", ["It is Foo .", "So be it ."]),
        ("rst", "- It is ``x`` and\n  *more*.\n", ["It is Foo and more ."]),
    ],
)
def test_what_the_system_reads(english, syntax, text, seen):
    english.correct(text, syntax=syntax)
    assert sorted(english.system.seen) == sorted(seen)


def test_a_closing_tag_gets_no_full_stop(rules):
    text = "We all went there {% endif %}\n\nWe all went there </Tab>"
    assert rules("[>.] $").correct(text).edits == []


@pytest.mark.parametrize(("syntax", "mark"), [("latex", "%"), ("html", "<"), ("rst", "*")])
def test_no_edit_writes_markup(syntax, mark):
    class Writes:
        language, unit = "en", "word"

        def correct(self, sentences):
            return [[Edit(1, 2, mark)] for _ in sentences]

    assert Proofreader(Writes()).correct("Ten percent of it.", syntax=syntax).edits == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#!/bin/sh\nwe go", "a program"),
        ("\\section{A}\n\nWe go} on.", "line 3: this LaTeX"),
        ("We go. <!-- gec-hub: skip -->", "no directive"),
    ],
)
def test_what_cannot_be_read_is_refused(english, text, cause):
    with pytest.raises(InputError, match=cause):
        english.correct(text)


@pytest.mark.parametrize(
    "block",
    ["{% raw %}\n" + "We go on.\n\n" * 50 + "{% endraw %}\n\n", "<!-- gec-hub: ignore -->\n\nWe go.\n\n"],
)
def test_what_is_skipped_stays_skipped_across_chunks(english, block):
    assert english.correct(block * (chunks.CHUNK // len(block) + 9)).edits == []


PIECES = [
    "go",
    "We",
    " ",
    " ",
    ". ",
    "\n",
    "\n\n",
    "  ",
    "*",
    "`",
    "\\",
    "\\emph",
    "{",
    "}",
    "%",
    "$",
    "[",
    "]",
]
PIECES += ["<p>", "<b>", "</b>", "<", "&amp;", "&", "<!--", "-->", "::", "- ", ".. ", "\\item", "~", "é"]


@pytest.mark.parametrize("syntax", ["html", "latex", "rst"])
@settings(max_examples=60)
@given(text=st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_only_the_word_changes_in_any_text(syntax, text):
    class Goes:
        language, unit = "en", "word"

        def correct(self, sentences):
            return [
                [Edit(i, i + 1, "goes") for i, word in enumerate(words) if word == "go"]
                for words in sentences
            ]

    try:
        corrected = Proofreader(Goes()).correct(text, syntax=syntax).text
    except InputError:
        assert syntax == "latex"
    else:
        assert corrected.replace("goes", "go") == text
