"""Document handling with no model behind it: its speed, and its memory as the file grows.

    python benchmarks/documents.py ENGLISH_TEXT --megabytes 50

The text's lines are laid out as Markdown, and a stand-in corrector changes every "is".
"""

import argparse
import resource
import time
from itertools import cycle

from gec_hub.core import Edit
from gec_hub.documents import Proofreader
from gec_hub.formats.lines import iter_lines

LAYOUTS = [
    "## {}\n\n",
    "{}\n",
    "{} See `code` and [this](https://example.org).\n\n",
    "- {}\n",
    "- **{}**\n\n",
]


class Was:
    language, unit = "en", "word"

    def correct(self, sentences):
        return [
            [Edit(i, i + 1, "was") for i, word in enumerate(words) if word == "is"] for words in sentences
        ]


def document(path):
    while True:
        yield from (
            layout.format(line) for layout, line in zip(cycle(LAYOUTS), iter_lines(path), strict=False)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    parser.add_argument("--megabytes", type=int, default=50)
    args = parser.parse_args()
    size, sentences, report, start = 0, 0, 1, time.process_time()
    for correction in Proofreader(Was()).stream(document(args.text)):
        size, sentences = size + len(correction.text), sentences + len(correction.sentences)
        if size >= report * 1e6:
            rate = sentences / (time.process_time() - start)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
            print(f"{report} MB: {rate:,.0f} sentences a CPU second, peak {peak} MB", flush=True)
            if report == args.megabytes:
                return
            report = min(report * 5, args.megabytes)


if __name__ == "__main__":
    main()
