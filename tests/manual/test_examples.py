"""The manual's commands and code run, page by page, among files with the names that they use.

Nothing is downloaded. Every named corpus and task stands for the bundled sample in its language, the shipped
taggers and the recipes' encoders are tiny ones, and training takes one step.
"""

import gzip
import re
import shutil
import zipfile
from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from gec_hub import sample, systems
from gec_hub.core import Reference
from gec_hub.corpora.copies import Copy, Located
from gec_hub.formats.tables import format_csv
from gec_hub.hub import pipelines
from gec_hub.metrics import Gold
from gec_hub.models import get_family, locate, saving
from gec_hub.models.family import Pair
from gec_hub.tasks import Task
from gec_hub.text import diff
from gec_hub.training import run as training
from gec_hub.training.recipe import Recipe

# A model from the Hub, a server, an upload, or a name in capitals or under ~ that stands for the user's own.
CANNOT_RUN = re.compile(
    r"google/|openai-community/|Helsinki-NLP/|HuggingFaceTB/|^(examples )?serve|^push(?!.*--dry-run)"
    r"|(?<![\w-])(DATA|DIR|CORPORA)\b|~/"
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
def encoder(tmp_path_factory):
    encoder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abc"]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(encoder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertForMaskedLM(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(encoder)
    return str(encoder)


@pytest.fixture(scope="module")
def shipped(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    for language, unit in (("en", "word"), ("ja", "char")):
        save_untrained("tagger", language, unit, folder / f"tagger-{language}", encoder=encoder, head_size=8)
    shutil.copytree(locate.SHIPPED / "spelling-en", folder / "spelling-en")
    return folder


def from_sample(name):
    return (sample.FOLDER / name).read_text("utf-8")


def sample_gold(language):
    return Gold.from_m2(sample.FOLDER / (language if language in sample.TRACKS else "en") / "gold.m2")


def sample_rows(language, split):
    """A training split has other sentences, since a run leaves out those that it is tested on."""
    rows = [
        row._replace(language=language, metadata={"level": "AB"[at % 2]})
        for at, row in enumerate(sample_gold(language).examples())
    ]
    if split != "train":
        return rows
    return [
        row._replace(
            id=f"{copy}.{row.id}",
            source=f"{copy} {row.source}",
            references=(Reference(f"{copy} {row.references[0].text}"),),
        )
        for copy in range(6)
        for row in rows
    ]


def locate_sample(copy, config, split):
    languages = copy.corpus.languages
    language = next((code for code in languages if code in config.split("-")), languages[0])
    rows = sample_rows(language, split)
    return Located(copy.corpus.name, lambda paths, report: iter(rows), [sample.FOLDER / "en/gold.m2"])


@pytest.fixture
def stand_ins(shipped, encoder, monkeypatch):
    def train_briefly(recipe, *arguments, **options):
        record = recipe.model_dump(exclude_unset=True) | {"freeze": [], "precision": "fp32"}
        for stage in record["stages"]:
            stage |= {"steps": 1, "validations": 0}
        if recipe.family == "bilstm-detector":
            record["model"] = {"word_size": 4, "character_size": 4}
        elif "encoder" in recipe.model:
            record["model"] = recipe.model | {"encoder": encoder}
        return train(Recipe(**record), *arguments, **options)

    train, open_copy = training.train, Copy.__init__
    monkeypatch.setattr(training, "train", train_briefly)
    monkeypatch.delenv("GEC_HUB_DATA", raising=False)
    monkeypatch.setattr(Copy, "__init__", lambda self, corpus, data_dir=None: open_copy(self, corpus))
    monkeypatch.setattr(Copy, "available_splits", lambda self, config: list(config.splits))
    monkeypatch.setattr(Copy, "locate", locate_sample)
    monkeypatch.setattr(Task, "gold", lambda self, data_dir=None: sample_gold(self.language))
    for module in (locate, systems):
        monkeypatch.setattr(module, "SHIPPED", shipped)
    for task in ("gec-correction", "gec-detection"):
        default = pipelines.PIPELINE_REGISTRY.supported_tasks[task]["default"]
        monkeypatch.setitem(default, "model", (str(shipped / "tagger-en"), None))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, output = tmp_path_factory.mktemp("manual"), from_sample("en/systems/careful.txt")
    table = "".join(f"{a},{b}\n" for a, b in ROWS)
    pairs = zip(
        from_sample("en/source.txt").splitlines(), from_sample("en/ref0.txt").splitlines(), strict=True
    )
    names = {
        from_sample("en/gold.m2"): "gold.m2 test.m2",
        from_sample("en/source.txt"): "src.txt source.txt test.src train.src",
        from_sample("en/ref0.txt"): "ref0.txt train.ref0",
        from_sample("en/ref1.txt"): "ref1.txt train.ref1",
        from_sample("en/systems/timid.txt"): "b.txt",
        output: "out.txt a.txt output.txt inbox/Red/big.txt clean.txt corpus.txt dev.txt",
        format_csv([ROWS[0], *pairs]): "mine.csv",
        ENGLISH: "notes.md essay.txt big.md docs/en.md papers/a.md glossary.txt",
        "これは日本語ののの文です。\n": "ja.txt docs/ja.md wikipedia.ja.txt",
        "他今天很高兴。\n": "zh.txt",
        from_sample("zh/systems/careful.txt")
        .replace(" ", "")
        .replace("。", "吧。"): "mono/news.Hans.txt mono/news.Hant.txt",
        "今天 100 t\n高兴 50 a\n": "jieba.dict.txt.small",
        "Ga01A01= 高兴 开心\n": "cilin.txt",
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
    done = cli(
        *(name for word in arguments for name in (sorted(Path().glob(word)) if "*" in word else [word]))
    )
    assert done.status == 0 or (done.status == 1 and "--check" in arguments and done.out), (words, done.err)
    if out:
        assert done.out
        Path(out).write_text(done.out, "utf-8")


def outputs(words):
    return [following for word, following in pairwise(words) if word in ("--out", ">")]


def runnable(page):
    """The steps that can run here, and need nothing from one that cannot."""
    unmade = set()
    for step, excused in page.steps():
        text = re.sub("#.*", "", step) if isinstance(step, str) else " ".join(step)
        made = [] if isinstance(step, str) else outputs(step)
        named = re.findall(r'"([^"]*)"', text) if isinstance(step, str) else step
        needed = {name.partition("/")[0] for name in named if name not in made}
        if excused or CANNOT_RUN.search(text) or needed & unmade:
            unmade.update(name for name in made if not Path(name).exists())
        else:
            unmade.difference_update(made)
            yield step


def test_the_page_runs(page, files, stand_ins, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    for name, original in page.files():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sample.FOLDER / original, name)
    if page.path.name == "leaderboard-hosting.md":
        run(cli, ["leaderboard", "init", "mytask", "--gold", "test.m2"])
    if page.path.parent.name == "leaderboard":
        shutil.copytree(page.path.parent, "leaderboard")
    names = {}
    exec("import gec_hub", names)
    for step in runnable(page):
        if isinstance(step, str):
            exec(compile(step, page.path, "exec"), names)
            continue
        if "detector" in outputs(step):
            shutil.rmtree("detector")  # Other pages start with one.
        run(cli, step)
