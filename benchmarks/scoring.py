"""Time the scorers beside their peers: python benchmarks/scoring.py DATA [m2 large forms gleu errant char_f]

DATA holds `data/` (corpora and system outputs) and `golden/`. The peers `errant` and `gleu` are run if
they are on the PATH. The official M² scorer needs Python 2, so its times are stated, not measured.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gec_hub
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import Gold, Scorer
from gec_hub.text import get_language

OFFICIAL_M2 = {"CAMB": 5.8, "twelve teams": 182}
BIN = Path(sys.executable).parent
HUB = BIN / "gec-hub"


def run(*command, repeats=3, **variables):
    """The best wall time of a whole process, with that run's CPU time and peak memory."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), env=os.environ | variables, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(runs)


def in_process(work, repeats):
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return (min(times),)


def report(name, measured, peer=None):
    usage = f"{measured[1]:7.2f} s CPU {measured[2]:5.0f} MB" if measured[1:] else " " * 22
    print(
        f"{name:<44}{measured[0]:8.3f} s {usage}" + (f"  {peer / measured[0]:.1f}x" if peer else ""),
        flush=True,
    )


def conll(root):
    folder = root / "data/en"
    gold = folder / "conll2014/conll14st-test-data/noalt/official-2014.combined.m2"
    return gold, sorted((folder / "outputs/conll2014/teams").iterdir())


def m2(root, scratch):
    gold, teams = conll(root)
    score = [HUB, "score", "--gold", gold]
    report("M², first run", run(*score, teams[1], repeats=1, NUMBA_CACHE_DIR=str(scratch / "cache")))
    report("M², CAMB", run(*score, teams[1], repeats=5), OFFICIAL_M2["CAMB"])
    report(
        "M², CAMB, --task", run(HUB, "score", teams[1], "--task", "conll2014", "--data-dir", root / "data")
    )
    report("M², twelve teams", run(*score, *teams, repeats=5), OFFICIAL_M2["twelve teams"])
    report("M², twelve teams, 1,000 resamples", run(*score, *teams, "--bootstrap"))
    scorer, lines = Scorer(Gold.from_m2(gold), "m2"), read_lines(teams[1])
    report("M², CAMB, in process", in_process(lambda: scorer.score(lines), 30), OFFICIAL_M2["CAMB"])


def large(root, scratch):
    insertion = "A 70 70|||X|||h1|||REQUIRED|||-NONE-|||0"
    (scratch / "gold").write_text(f"S {' '.join(f's{n}' for n in range(139))}\n{insertion}\n")
    (scratch / "hyp").write_text(" ".join(f"h{n}" for n in range(139)))
    report(
        "M², one sentence at the budget",
        run(HUB, "score", scratch / "hyp", "--gold", scratch / "gold", repeats=1),
    )
    gold, teams = conll(root)
    for copies in (10, 100):
        (scratch / "gold").write_text((gold.read_text().rstrip() + "\n\n") * copies)
        outputs = (line for copy in range(copies) for line in read_lines(teams[copy % 12]))
        (scratch / "hyp").write_text("\n".join(outputs) + "\n")
        report(
            f"M², {1312 * copies:,} sentences",
            run(HUB, "score", scratch / "hyp", "--gold", scratch / "gold", repeats=1),
        )


def gleu(root, scratch):
    test = root / "data/en/jfleg/test"
    source, references = test / "test.src", sorted(test.glob("test.ref?"))
    output, peer = root / "data/en/outputs/jfleg/test.sys.neural-naacl2018", None
    if shutil.which("gleu"):
        measured = run("gleu", "-f", "-s", source, "-r", *references, "-o", output)
        report("gleu -f, JFLEG test", measured)
        peer = measured[0]
    report(
        "GLEU+, JFLEG test",
        run(HUB, "score", output, "--source", source, "--ref", *references, repeats=9),
        peer,
    )
    for number, path in enumerate(paths := [output, source, *references]):
        (scratch / str(number)).write_text(path.read_text() * 10)
    output, source, *references = (scratch / str(number) for number in range(len(paths)))
    report(
        "GLEU+, ten times that, 1,000 resamples",
        run(HUB, "score", output, "--source", source, "--ref", *references, "--bootstrap"),
    )


def forms(root, scratch):
    gold, _ = conll(root)
    lines = read_lines(root / "data/en/outputs/conll2014/recent/T5-11B")
    reply = "Here is the corrected sentence:\n\n{}\n\nI changed {} words.".format
    files = {
        "wrapped replies in JSON Lines": [json.dumps({"output": reply(h, n)}) for n, h in enumerate(lines)],
        "untokenised essays": [
            get_language("en").join(" ".join(lines[n : n + 26]).split()) for n in range(0, len(lines), 26)
        ],
    }
    for name, text in files.items():
        (scratch / "hyp").write_text("\n".join(text))
        report(f"M², T5 as {name}", run(HUB, "score", scratch / "hyp", "--gold", gold))


def errant(root, scratch):
    gold, folder = root / "data/en/wi/ABC.dev.m2", root / "data/en/outputs/wi-dev"
    systems = [folder / name for name in ("T5-11B", "GECToR-2024", "Chat-LLaMa-2-13B-FT")]
    official = (
        f"{BIN}/errant_parallel -orig {folder}/INPUT -cor {systems[0]} -out {scratch}/hyp.m2"
        f" && {BIN}/errant_compare -hyp {scratch}/hyp.m2 -ref {gold}"
    )
    peer = run("sh", "-c", official, repeats=1)
    report("errant_parallel + errant_compare, W&I dev", peer)
    first, second = ({"HF_HOME": str(scratch / name)} for name in "ab")  # Nothing has been parsed yet.
    score = [HUB, "score", "--metric", "errant", "--gold", gold]
    report("ERRANT, W&I dev", run(*score, systems[0], repeats=1, **first), peer[0])
    report("The same again", run(*score, systems[0], **first), peer[0])
    report("ERRANT, W&I dev, three systems", run(*score, *systems, repeats=1, **second), 3 * peer[0])


def char_f(root, scratch):
    rng = random.Random(0)
    text = "".join(
        read_lines(root / "data/ja/mono/jaquad_contexts.txt")
        + read_lines(root / "data/ja/mono/kyoto_wiki_sentences.txt")
    )
    references = [sentence + "。" for sentence in text.split("。") if 10 < len(sentence) < 200][:100_000]

    def typo(line):
        at = rng.randrange(len(line))
        return line[:at] + rng.choice(["", "の", "をを"]) + line[at + rng.randint(0, 1) :]

    sources = list(map(typo, references))
    outputs = [rng.choice([r, r, s, typo(s), typo(r)]) for s, r in zip(sources, references, strict=True)]
    for name, lines in {"src": sources, "ref": references, "hyp": outputs}.items():
        (scratch / name).write_text("\n".join(lines) + "\n")
    files = [scratch / "hyp", "--source", scratch / "src", "--ref", scratch / "ref"]
    report(
        f"Character edit F, {len(sources):,} sentences",
        run(HUB, "score", *files, "--metric", "char_f", repeats=2),
    )
    given = {"sources": sources, "references": references, "metric": "char_f"}
    report("The same through gec_hub.score", in_process(lambda: gec_hub.score(outputs, **given), 1))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (m2, large, forms, gleu, errant, char_f)}
    names = sys.argv[2:] or list(parts)
    if len(names) == 1:
        with tempfile.TemporaryDirectory() as folder:
            parts[names[0]](Path(sys.argv[1]), Path(folder))
    else:
        # A child's peak memory starts from its parent's, so each part gets a fresh parent.
        for name in names:
            subprocess.run([sys.executable, __file__, sys.argv[1], name], check=True)
