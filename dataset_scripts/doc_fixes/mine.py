"""Mine doc_fixes anew: `python mine.py CLONES OUT`.

CLONES holds a clone of each repository in sources.tsv, as CLONES/OWNER/NAME. OUT becomes a `--data-dir`.
"""

import argparse
import csv
import hashlib
import json
import sys
from collections import defaultdict
from pathlib import Path

from gec_hub import GecError
from gec_hub.formats.folders import new_folder
from gec_hub.formats.outputs import write_output
from gec_hub.mining import Mined, mine

HELD_OUT_SENTENCES = 2000


def write_split(stem: Path, mined: Mined) -> None:
    published = list(dict.fromkeys(mined.published))
    if stem.name != "train":
        published = sorted(published, key=lambda text: hashlib.sha256(text.encode()).digest())
        published = published[:HELD_OUT_SENTENCES]
    write_output(
        f"{stem}.jsonl", (json.dumps(fix._asdict(), ensure_ascii=False) + "\n" for fix in mined.fixes)
    )
    write_output(f"{stem}.clean.txt", (f"{sentence}\n" for sentence in published))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--sources", type=Path, default=Path(__file__).with_name("sources.tsv"))
    args = parser.parse_args()
    with args.sources.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    splits: dict[str, Mined] = defaultdict(lambda: Mined([], []))
    with new_folder(args.out) as folder:
        for row in rows:
            try:
                fixes, published = mine(args.clones / row["repository"], row["language"], row["commit"])
            except GecError as error:
                print(f"left out: {error}", file=sys.stderr)
                continue
            split = splits[f"{row['language']}/doc_fixes/{row['split']}"]
            split.fixes.extend(fix._replace(repo=row["repository"]) for fix in fixes)
            split.published.extend(published)
        for name, mined in splits.items():
            write_split(folder / name, mined)


if __name__ == "__main__":
    main()
