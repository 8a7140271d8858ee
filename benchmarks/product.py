"""Every feature through every interface, on one sentence and on ten times the usual size, as one table.

    python benchmarks/product.py DATA [--only TEXT...] [--also MODEL...]

DATA holds W&I, FCE and the open text that the recipes name. Each figure is for a whole process on one
thread, start-up included. `--also` times `gec-hub correct` with other English models. A peer that is not
installed is left out.
"""

import argparse
import os
import random
import shlex
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

# Ten times an essay, a test set, and a small corpus.
ESSAY, TEST_SET, CORPUS = 300, 10_000, 100_000
LINES = "lines = lambda name: open(name, encoding='utf-8').read().splitlines(); "


class Case(NamedTuple):
    feature: str
    interface: str
    size: int
    command: str
    """Run by the shell among the files of `write_inputs`."""
    before: str = ""
    needs: str = ""


def python(code):
    return f"python -c {shlex.quote(LINES + code)}"


def scoring(feature, metric, prefix):
    source, hypothesis, reference = (f"{prefix}.{end}" for end in ("src", "hyp", "ref"))
    gold = metric in ("m2", "errant")
    flags = "--gold en.m2" if gold else f"--source {source} --ref {reference}"
    keywords = "gold='en.m2'" if gold else f"sources='{source}', references='{reference}'"
    columns = "references='en.m2'" if gold else f"sources=lines('{source}'), references=lines('{reference}')"
    module = f"import evaluate; evaluate.load('gec_{metric}')"
    for interface, command in {
        "command": f"gec-hub score {hypothesis} --metric {metric} {flags}",
        "Python": python(f"import gec_hub; gec_hub.score('{hypothesis}', metric='{metric}', {keywords})"),
        "evaluate": python(f"{module}.compute(predictions=lines('{hypothesis}'), {columns})"),
    }.items():
        # A new cache each time, or ERRANT would find its edits stored.
        yield Case(feature, interface, TEST_SET, f"HF_HOME=out {command}")


def correcting(feature, language):
    model, text = f"tagger-{language}", f"open('{language}.md', encoding='utf-8').read()"
    pipeline = f"import gec_hub; gec_hub.pipeline('gec-correction', model='{model}')"
    yield Case(feature, "command", ESSAY, f"gec-hub correct {language}.md")
    yield Case(feature, "Python", ESSAY, python(f"import gec_hub; gec_hub.load('{model}').correct({text})"))
    yield Case(feature, "pipeline", ESSAY, python(f"{pipeline}({text})"))


def cases(data, others):
    yield Case("Help", "command", 1, "gec-hub --help")
    yield from scoring("M²", "m2", "en")
    yield from scoring("ERRANT", "errant", "en")
    errant = "errant_parallel -orig en.src -cor en.hyp -out out && errant_compare -hyp out -ref en.m2"
    yield Case("ERRANT", "*errant*", TEST_SET, errant, needs="errant")
    yield from scoring("GLEU+", "gleu", "en")
    yield Case("GLEU+", "*gleu*", TEST_SET, "gleu -f -s en.src -r en.ref -o en.hyp", needs="gleu")
    yield from scoring("Character F", "char_f", "ja")
    green = "gec-hub score en.hyp --metric green --source en.src --ref en.ref"
    yield Case("GREEN", "command", TEST_SET, green)
    cherrant = "gec-hub score zh.hyp --metric cherrant --source zh.src --ref zh.ref"
    yield Case("ChERRANT", "command", TEST_SET, f"{cherrant} --data-dir {shlex.quote(str(data.resolve()))}")
    yield Case("Vote of three", "command", TEST_SET, "gec-hub combine en.hyp en.ref en.src --source en.src")
    yield Case("Detection F", "command", TEST_SET, "gec-hub score en.labels --metric detection --gold en.m2")
    board = ["init out --gold en.m2", "submit out en.hyp --team A", "build out"]
    yield Case(
        "Shared task", "command", TEST_SET, " && ".join(f"gec-hub leaderboard {step}" for step in board)
    )
    yield Case("Own corpus", "command", CORPUS, "gec-hub data export pairs.tsv out")
    load = python("import gec_hub; gec_hub.load_dataset('pairs.tsv', cache_dir='out')")
    yield Case("Own corpus", "Python", CORPUS, load)
    yield from correcting("Correct English", "en")
    yield from correcting("Correct Japanese", "ja")
    yield Case("Detect English", "command", ESSAY, "gec-hub detect en.md")
    for model in others:
        command = f"gec-hub correct en.md --model {shlex.quote(str(model.resolve()))}"
        yield Case(f"Correct, {model.name}", "command", ESSAY, command)
    yield Case("Spelling", "command", TEST_SET, "gec-hub correct en.md --model spelling-en")
    symspell = (
        "import symspellpy as s; c = s.SymSpell(); "
        "c.load_dictionary(s.__path__[0] + '/frequency_dictionary_en_82_765.txt', 0, 1); "
        "words = ' '.join(lines('en.src')).lower().split(); "
        "[c.lookup(word, s.Verbosity.TOP) for word in words if word.isalpha()]"
    )
    yield Case("Spelling", "*symspellpy*", TEST_SET, python(symspell), needs="symspellpy")
    for name, language in {"English": "en", "Japanese": "ja", "Chinese": "zh"}.items():
        yield Case(f"Noise, {name}", "command", TEST_SET, f"gec-hub noise {language}.ref")
    model = "gec-hub lm build ../large/clean.txt --out out"
    yield Case("Build a 5-gram", "command", CORPUS, "gec-hub lm build clean.txt --out out")
    yield Case("Surprisal", "command", CORPUS, "gec-hub surprisal clean.txt --model out", model)
    score = python("from gec_hub import lm; lm.load('out').score(lines('clean.txt'))")
    yield Case("Surprisal", "Python", CORPUS, score, model)
    yield Case("Filter", "command", CORPUS, "gec-hub filter en-ja.tsv --out out")
    detector = "gec-hub ngram build --corpus ../large/zh.ref --variants 5 9 --out out"
    yield Case("Chinese n-gram detector", "command", TEST_SET, "gec-hub detect zh.src --model out", detector)
    index = "gec-hub examples index en.m2 --out out"
    yield Case("Index examples", "command", TEST_SET, index)
    search = "gec-hub examples search --index ../index --no-model < en.src"
    index = "test -d ../index || gec-hub examples index ../large/en.m2 --out ../index"
    yield Case("Search examples", "command", ESSAY, search, index)
    yield Case(
        "Search examples",
        "web",
        ESSAY,
        "exec gec-hub examples serve --index ../index --no-model --port 0",
        index,
    )


def write_inputs(data, scratch):
    """Training text, on which no speed was tuned. A hypothesis makes a random half of the gold edits."""
    from gec_hub import corpora
    from gec_hub.core import apply_to_tokens, token_labels
    from gec_hub.formats import m2
    from gec_hub.formats.labels import format_labels
    from gec_hub.formats.lines import read_lines
    from gec_hub.noise import Noiser, clean_sentences

    rng, files = random.Random(0), {}
    examples = [e for e in corpora.read("wi_locness", "ABC", "train", data) if len(e.source) > 30]
    examples = rng.sample(examples, TEST_SET)
    gold = [(e.source.split(), e.references[0].edits) for e in examples]
    made = [(words, [edit for edit in edits if rng.random() < 0.5]) for words, edits in gold]
    files["en.src"], files["en.ref"] = [e.source for e in examples], [e.references[0].text for e in examples]
    files["en.hyp"] = [" ".join(apply_to_tokens(*each)) for each in made]
    files["en.m2"] = [m2.format_block(m2.to_block(words, [edits]))[:-1] for words, edits in gold]
    files["en.labels"] = [format_labels(words, token_labels(len(words), edits))[:-1] for words, edits in made]
    essays = islice(corpora.read("fce", "sentences", "train", data), TEST_SET)
    files["en.md"] = [f"{example.source}\n" for example in essays]
    for language, path in {"ja": "kyoto_wiki_sentences.txt", "zh": "drcd_contexts.zh-Hant.txt"}.items():
        clean = list(
            map("".join, islice(clean_sentences(data / language / "mono" / path, language, 15, 90), TEST_SET))
        )
        wrong = [example.source for example in Noiser(language, rate=0.02).examples(clean)]
        files |= {f"{language}.src": wrong, f"{language}.ref": clean}
        files[f"{language}.hyp"] = list(map(rng.choice, zip(wrong, clean, strict=True)))
    files["ja.md"] = [f"{line}\n" for line in files["ja.src"]]
    files["clean.txt"] = rng.sample(read_lines(data / "en/mono/tatoeba.en.txt"), CORPUS)
    files["pairs.tsv"] = [f"{a}\t{b}" for a, b in zip(files["en.src"], files["en.ref"], strict=True)] * 10
    files["en-ja.tsv"] = [f"{a}\t{b}" for a, b in zip(files["clean.txt"], files["ja.ref"] * 10, strict=True)]
    for folder, size in {"1": 1, str(ESSAY): ESSAY, "large": CORPUS}.items():
        (scratch / folder).mkdir()
        for name, lines in files.items():
            (scratch / folder / name).write_text("".join(f"{line}\n" for line in lines[:size]), "utf-8")


def browse(server, folder):
    url, opener = server.stdout.readline().strip(), build_opener(ProxyHandler({}))
    for query in (folder / "en.src").read_text("utf-8").splitlines():
        opener.open(f"{url}?q={quote(query[:1000])}").read()
    server.send_signal(signal.SIGINT)


def measure(case, folder):
    """CPU seconds, and peak megabytes."""
    subprocess.run(f"rm -rf out; {case.before}", shell=True, cwd=folder, check=True, capture_output=True)
    web = case.interface == "web"
    with tempfile.TemporaryFile("w+") as errors:
        output = subprocess.PIPE if web else subprocess.DEVNULL
        process = subprocess.Popen(
            case.command, shell=True, cwd=folder, stdout=output, stderr=errors, text=True
        )
        if web:
            browse(process, folder)
        _, status, usage = os.wait4(process.pid, 0)
        if status and not web:
            errors.seek(0)
            sys.exit(f"{case.command}\n{errors.read()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="features whose names have this text")
    parser.add_argument("--also", nargs="+", type=Path, default=[])
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", HF_EVALUATE_OFFLINE="1")
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    print("| Feature | Interface, or *peer* | One sentence: s | MB | Sentences | s | MB |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["HF_MODULES_CACHE"] = str(scratch / "modules")
        subprocess.run(["gec-hub", "register"], check=True, capture_output=True)
        # A process's peak memory starts at its parent's, so the parent stays small.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_inputs, args.data, scratch).result()
        for case in cases(args.data, args.also):
            if any(text in case.feature for text in args.only) and (not case.needs or find_spec(case.needs)):
                cells = [
                    case.feature,
                    case.interface,
                    "{:.2f} | {:,.0f}".format(*measure(case, scratch / "1")),
                ]
                large = scratch / (str(ESSAY) if case.size == ESSAY else "large")
                more = (
                    "{:,} | {:.1f} | {:,.0f}".format(case.size, *measure(case, large))
                    if case.size > 1
                    else "| |"
                )
                print("|", " | ".join([*cells, more]), "|", flush=True)


if __name__ == "__main__":
    main()
