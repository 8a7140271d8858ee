"""The manual's commands and code run, page by page, among files with the names that they use.

The shipped taggers are replaced by tiny ones, since their encoders are downloads.
"""

import gzip
import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from gec_hub import sample, systems
from gec_hub.models import get_family, locate, saving
from gec_hub.models.family import Pair
from gec_hub.tasks import get_task
from gec_hub.text import diff

# These need the Hub, a browser, the user's own corpora or long training. The features' own tests run them.
NOT_RUN = re.compile(
    r"google/|openai-community|Helsinki|\bDATA\b|\bDIR\b|CORPORA|~/corpora|^examples serve"
    r"|^push(?!.*--dry-run)|^train (?!fce-bilstm|.*--(list|show))|^(smt|seq2seq|ngram|fluency|filter) "
    r"|^leaderboard build leaderboard|--model (my-t5|learner|usmt)|--index english|Index\(.english|members="
)
ROWS = [("Original sentence", "Correction"), ("She go home.", "She goes home."), ("It is late.", "OK")]
ENGLISH = "She go home. I recieve the letter and the parcel at the door of the house.\n"


def save_untrained(family, language, unit, folder, **options):
    kind, source, target = get_family(family), list("abab"), list("acc")
    model = kind.create(
        kind.options_class(**options), language, unit, [Pair(source, target, diff(source, target))]
    )
    saving.save(model, folder)


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder, encoder = tmp_path_factory.mktemp("weights"), tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abc"]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(encoder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertForMaskedLM(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(encoder)
    for language, unit in (("en", "word"), ("ja", "char")):
        save_untrained(
            "tagger", language, unit, folder / f"tagger-{language}", encoder=str(encoder), head_size=8
        )
    shutil.copytree(locate.SHIPPED / "spelling-en", folder / "spelling-en")
    return folder


@pytest.fixture(scope="module")
def files(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    sources = "".join(f"{line}\n" for line in get_task("conll2014").source_lines(shared / "data"))
    table, output = (
        "".join(f"{a},{b}\n" for a, b in ROWS),
        (sample.FOLDER / "en/systems/careful.txt").read_text(),
    )
    names = {
        sources: "src.txt ref1.txt b.txt",
        sources.replace(" is ", " was ", 9): "out.txt a.txt ref0.txt",
        next(shared.glob("data/**/noalt/official-2014.combined.m2")).read_text(): "gold.m2",
        (sample.FOLDER / "en/gold.m2").read_text(): "test.m2",
        (sample.FOLDER / "en/source.txt").read_text(): "source.txt test.src train.src",
        output: "output.txt inbox/Red/big.txt train.ref0 train.ref1 clean.txt corpus.txt dev.txt",
        ENGLISH: "notes.md essay.txt big.md docs/en.md papers/a.md glossary.txt",
        "これは日本語ののの文です。\n": "ja.txt docs/ja.md wikipedia.ja.txt",
        "他今天很高兴。\n": "zh.txt",
        "今 令\n": "same_stroke.txt",
        "parcel\n": "terms.txt",
        table: "class-4b.csv my-pairs.csv",
        table.replace(",", "\t"): "my.tsv",
        "Phrase\tCorrigé\nShe go.\tShe goes.\n": "sheet.tsv",
    }
    for content, listed in names.items():
        for name in listed.split():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content, "utf-8")
    (folder / "corpus.txt.gz").write_bytes(gzip.compress(output.encode()))
    with zipfile.ZipFile(folder / "output.zip", "w") as archive:
        archive.writestr("output.txt", output)
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(folder / "class.xlsx")
    for name in ("detector", "runs/detector"):
        save_untrained("bilstm-detector", "en", "word", folder / name, word_size=4, character_size=4)
    return folder


def run(cli, words):
    arguments, out = (words[:-2], words[-1]) if ">" in words else (words, None)
    if arguments[:2] == ["train", "fce-bilstm"]:
        arguments = [*arguments, "--set", "train.steps=2", "--set", "train.validations=0", "--set", "test=[]"]
        arguments += [
            "--set",
            "model={word_size: 4, character_size: 4}",
            "--set",
            "stages.0.data.0.limit=200",
        ]
    done = cli(*arguments)
    assert done.status == 0 or (done.status == 1 and "--check" in arguments and done.out), (words, done.err)
    if out:
        assert done.out
        Path(out).write_text(done.out, "utf-8")


def test_the_page_runs(page, files, shipped, shared, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    monkeypatch.setenv("GEC_HUB_DATA", str(shared / "data"))
    for module in (locate, systems):
        monkeypatch.setattr(module, "SHIPPED", shipped)
    if page.path.name == "leaderboard-hosting.md":
        run(cli, ["leaderboard", "init", "mytask", "--gold", "test.m2"])
    names = {}
    exec("import gec_hub", names)
    for step in page.steps():
        if isinstance(step, list) and not NOT_RUN.search(" ".join(step)):
            run(cli, step)
        elif isinstance(step, str) and not NOT_RUN.search(re.sub("#.*", "", step)):
            exec(compile(step, page.path, "exec"), names)
