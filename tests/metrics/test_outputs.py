"""Output as language models and their scripts write it: tables, wrapped replies and essays."""

import csv
import io
import json
import random

import pytest

import gec_hub
from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import Gold, Scorer, check_hypothesis
from gec_hub.metrics.outputs.unwrapping import unwrap
from gec_hub.sample import FOLDER
from gec_hub.text import get_language

CONLL = "data/en/conll2014/conll14st-test-data/noalt/official-2014.combined.m2"


def sample(code, system="eager"):
    return read_lines(FOLDER / code / "source.txt"), read_lines(FOLDER / code / f"systems/{system}.txt")


SOURCES, LINES = sample("en")


def shuffled(items):
    items = list(items)
    return random.Random(0).sample(items, len(items))


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def jsonl(records):
    return "\n".join(map(json.dumps, records))


def reply(text):
    return {"body": {"model": "m", "choices": [{"message": {"role": "assistant", "content": text}}]}}


# Each takes (number, source, output) for every sentence.
FORMS = {
    "jsonl": lambda rows: jsonl({"text": h} for _, _, h in rows),
    "jsonl by id": lambda rows: jsonl({"id": n, "output": h, "seconds": 0.5} for n, _, h in shuffled(rows)),
    "jsonl by source": lambda rows: jsonl({"b": h, "a": s} for _, s, h in shuffled(rows)),
    "jsonl with prompts": lambda rows: jsonl({"question": f"Fix this: {s}", "answer": h} for _, s, h in rows),
    "jsonl with references": lambda rows: jsonl(
        {"src": s, "reference": s + " !", "x": h} for _, s, h in rows
    ),
    "jsonl of strings": lambda rows: jsonl(h for _, _, h in rows),
    "batch": lambda rows: jsonl(
        {"id": f"batch_{n * 7919 + 5}", "custom_id": f"request-{n + 1}", "response": reply(h)}
        for n, _, h in shuffled(rows)
    ),
    "json list": lambda rows: json.dumps([h for _, _, h in rows]),
    "json records": lambda rows: json.dumps(
        [{"source": s, "pred": h} for _, s, h in shuffled(rows)], indent=2
    ),
    "json by id": lambda rows: json.dumps({n + 1: h for n, _, h in shuffled(rows)}),
    "json columns": lambda rows: json.dumps(
        {"model": "m", "inputs": [r[1] for r in rows], "outputs": [r[2] for r in rows]}
    ),
    "json of pandas": lambda rows: json.dumps(
        {"a": {n: s for n, s, _ in rows}, "b": {n: h for n, _, h in rows}}
    ),
    "fenced json": lambda rows: (
        f"Here you are:\n```json\n{json.dumps([h for _, _, h in rows], indent=1)}\n```"
    ),
    "csv": lambda rows: table([("", "source", "corrected"), *shuffled(rows)]),
    "csv under a title": lambda rows: table(
        [("Run of Monday", "", ""), (), ("", "Text", "Text"), ("id", "source", "mine"), *rows]
    ),
    "csv with its separator named": lambda rows: (
        "sep=;\n" + table([("id", "source", "mine"), *rows], delimiter=";")
    ),
    "csv with spaces": lambda rows: "\n".join(["id, mine", *(f'{n}, "{h}"' for n, _, h in rows)]),
    "jsonl under a comment": lambda rows: "# seed 1\n" + jsonl({"text": h} for _, _, h in rows),
    "csv without header": lambda rows: table(shuffled(row[1:] for row in rows)),
    "csv of one column": lambda rows: table([["output"], *(row[2:] for row in rows)]),
    "semicolons": lambda rows: table([("id", "text"), *(row[::2] for row in shuffled(rows))], delimiter=";"),
    "id TAB text": lambda rows: "\n".join(f"{n + 1}\t{h}" for n, _, h in shuffled(rows)),
    "id TAB source TAB text": lambda rows: "\n".join(f"{n + 1}\t{s}\t{h}" for n, s, h in shuffled(rows)),
    "quoted tsv": lambda rows: table([("id", "input", "output"), *rows], delimiter="\t"),
}
# Each takes the number, the source and the output of one sentence.
WRAPPINGS = {
    "opening phrase": "Here is the corrected sentence: {2}",
    "opening sentence": "Sure, happy to help! {2}",
    "one word": "Output: {2}",
    "in Chinese": "修改后的句子：{2}",
    "numbering": "{0}. {2}",
    "quotation marks": '"{2}"',
    "curly marks": "The right form is “{2}”",
    "fence": "```{2}```",
    "bold": "**Correction:** {2}",
    "reasoning": '<think>The user wrote "{1}" Let me check the verb. It is fine.</think> {2}',
    "unopened reasoning": "Let me look at {1} again.</think>{2}",
    "answer tags": "<answer>{2}</answer>",
    "colours": "\x1b[32m{2}\x1b[0m",
    "end token": "{2}<|im_end|>",
    "special tokens": "<pad> {2}</s><pad><pad>",
    "explanation": "{2} Explanation: the subject and the verb must agree in number.",
    "remark": "{2} (I have fixed the grammar and kept the meaning.)",
    "echo": "Original: {1} Corrected: {2}",
    "escaped breaks": "Of course.\\n\\n{2}\\n\\nLet me know if you need more.",
    "several lines": "Corrected sentence:\n\n```text\n{2}\n```\n\nChanges:\n- Fixed it.\n- Kept the rest.",
    "reasoning on lines": "<think>\nThe sentence is:\n{1}\n</think>\n\n{2}",
    "double spacing": "{2}\n",
}


def rows_of(sources, lines):
    return list(zip(range(len(lines)), sources, lines, strict=True))


def wrapped(rows, templates):
    return [templates[n % len(templates)].format(n + 1, source, line) for n, source, line in rows]


def read(sources, text, **options):
    return check_hypothesis(sources, text.split("\n"), **options)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("code", ["en", "zh"])
def test_a_table_gives_its_output_in_the_sources_order(form, code):
    sources, lines = sample(code)
    checked = read(sources, FORMS[form](rows_of(sources, lines)), submission=True)
    assert checked.hypotheses == lines and checked.provenance and checked.notes


@pytest.mark.parametrize("form", FORMS)
def test_a_table_of_unchanged_sentences_is_read(form):
    assert read(SOURCES, FORMS[form](rows_of(SOURCES, SOURCES))).hypotheses == SOURCES


@pytest.mark.parametrize("way", WRAPPINGS)
@pytest.mark.parametrize("code", ["en", "ja"])
def test_wrapping_is_removed_from_a_file_and_from_one_reply(way, code):
    sources, lines = sample(code)
    replies = wrapped(rows_of(sources, lines), [WRAPPINGS[way]])
    assert read(sources, "\n".join(replies)).hypotheses == lines
    assert [unwrap(*pair).strip() for pair in zip(sources, replies, strict=True)] == lines


def test_mixed_wrapping_is_counted_signed_and_can_be_left(write, cli):
    replies = wrapped(rows_of(SOURCES, LINES), [*WRAPPINGS.values()][:-1])
    path = write("run.jsonl", jsonl({"id": n, "output": text} for n, text in shuffled(enumerate(replies))))
    plain, result, kept = (
        gec_hub.score(given, gold=FOLDER / "en/gold.m2", as_is=as_is)
        for given, as_is in ((LINES, False), (path, False), (path, True))
    )
    assert result.main.details == plain.main.details and kept.main.value < plain.main.value
    assert "input:jsonl|unwrapped:24" in result.main.signature.provenance
    assert result.main.signature.comparable == plain.main.signature.comparable
    assert "removed from 24 of 24 answers" in result.notes[1] and "unwrapped" not in str(kept.main.signature)


@pytest.mark.parametrize(
    "source, line",
    [
        ('" It is late " , he say .', '" It is late " , he says .'),
        ("Note : he go home .", "Note : he goes home ."),
        ("1 . He go home .", "1 . He goes home ."),
        ("He go home , it is late .", "He goes home . It is late ."),
        ("He go home .", "However , he goes home ."),
        ("He go home .", "He goes home . He goes home . He goes home ."),
        ("Use the <b> tag", "Use the <b> tag ."),
        ("He go to Wuppertal", "He goes to <unk>"),
        ("We likes tea .", "We like <b>x</b> ."),
        ("We likes <b>x</b> .", "We like <b>x</b> ."),
        ("<strong>It are</strong> late .", "<strong>It is</strong> late ."),
        ("We likes tea .", "We </script><b>x</b> tea ."),
        ("Yes,he go,now", "Yes,he goes,now"),
    ],
)
def test_what_belongs_to_the_correction_stays(source, line):
    assert unwrap(source, line) == line
    assert check_hypothesis([source], [line]).hypotheses == [line]


def test_a_rare_added_sentence_is_a_correction_like_any_other():
    lines = [f"{LINES[0]} That is all I know .", *LINES[1:], *LINES * 3]
    assert check_hypothesis(SOURCES * 4, lines).hypotheses == lines


def test_python_records_and_dictionaries():
    for given in (
        [[{"generated_text": line}] for line in LINES],
        dict(shuffled(zip(SOURCES, LINES, strict=True))),
        dict(shuffled(enumerate(LINES))),
    ):
        assert check_hypothesis(SOURCES, given).hypotheses == LINES
    with pytest.raises(InputError, match="must be a string, not list"):
        check_hypothesis(SOURCES, [line.split() for line in LINES])


def test_an_ambiguous_column_names_the_option(write, cli):
    rows = zip(SOURCES, LINES, sample("en", "timid")[1], strict=True)
    arguments = [
        "score",
        write("runs.csv", table([("source", "large", "small"), *rows])),
        "--gold",
        FOLDER / "en/gold.m2",
    ]
    assert "any of 'large', 'small'; name it with --column" in cli(*arguments).err
    assert "choose from 'source', 'large', 'small'" in cli(*arguments, "--column", "medium").err
    by_name, by_number = (json.loads(cli(*arguments, "--column", c, "--json").out) for c in ("large", "2"))
    assert by_name == by_number
    assert by_name["scores"]["m2"]["value"] == gec_hub.score(LINES, gold=FOLDER / "en/gold.m2").main.value


@pytest.mark.parametrize(
    "damage, message",
    [
        (
            lambda rows: FORMS["jsonl by id"](rows[:5] + rows[6:]),
            "23 rows for 24 sentences, and the first id without one is 5",
        ),
        (lambda rows: FORMS["jsonl by id"]([*rows, rows[3]]), "an earlier row has this id too"),
        (lambda rows: FORMS["jsonl by source"](rows[:5] + rows[6:]), "the first without one is sentence 6"),
        (lambda rows: FORMS["jsonl by source"]([*rows, rows[3]]), "this one is left over"),
        (lambda rows: FORMS["jsonl"](rows)[:-9], "line 24: this JSON is damaged or cut off"),
        (lambda rows: FORMS["jsonl"](rows[:-1]), "23 lines for 24 sentences"),
        (lambda rows: FORMS["jsonl"](shuffled(rows)), "shifted"),
        (lambda rows: FORMS["jsonl"]([(0, "", None), *rows[1:]]), "line 1: there is no text under 'text'"),
        (lambda rows: jsonl({"id": n, "source": s} for n, s, _ in rows), "is an output|not an output"),
        (lambda rows: FORMS["id TAB text"](rows) + "\tmore", "this row has 3 cells"),
        (lambda rows: "[" * 100_000, "nested too deeply"),
        (lambda rows: "[]", "1 lines for 24"),
    ],
)
def test_a_damaged_table_is_refused(damage, message):
    with pytest.raises(InputError, match=message):
        read(SOURCES, damage(rows_of(SOURCES, LINES)))


def essays(lines, size, joint=" "):
    return [joint.join(lines[start : start + size]) for start in range(0, len(lines), size)]


@pytest.mark.parametrize("code", ["en", "ja", "zh"])
def test_essays_are_cut_into_the_sources_sentences(code):
    (sources, lines), language = sample(code), get_language(code)
    ordinary = essays([language.join(line.split()) for line in lines], 5, language.separator)
    expected = check_hypothesis(sources, [language.join(line.split()) for line in lines]).hypotheses
    for text in (
        "\n".join(ordinary),
        "\n\n".join(f"Here is the corrected essay:\n{essay}" for essay in ordinary),
        jsonl({"essay": f"e{n}", "output": essay} for n, essay in reversed([*enumerate(ordinary)])),
    ):
        checked = read(sources, text)
        assert checked.hypotheses == expected and "essays" in checked.provenance["input"]
    with pytest.raises(InputError, match="lines for"):
        read(sources, "\n".join(ordinary[:1] + ordinary[2:]))


def test_sentences_that_a_system_split_or_joined():
    sources = ["It was late , we go home .", "I was tired .", "Because I work a lot .", "Then I sleep ."]
    essay = "It was late. We went home. I was tired because I work a lot. Then I slept."
    assert check_hypothesis(sources, [essay]).hypotheses == [
        "It was late . We went home .",
        "I was tired",
        "because I work a lot .",
        "Then I slept .",
    ]


def test_multigec_essays_are_matched_by_id(write, cli):
    def file(name, **texts):
        return write(name, "".join(f"### essay_id = {id}\n{text}\n\n" for id, text in texts.items()))

    source = file(
        "orig.md", a1="Ich habe ein Hund.\n\nEr ist klein, aber laut.", b2="Wir gehen in der Schule."
    )
    right = {"b2": "Wir gehen in die Schule.", "a1": "Ich habe einen Hund.\n\nEr ist klein, aber laut."}
    references = [file("ref1.md", **right), file("ref2.md", b2="Wir gehen zur Schule.")]
    given = {"sources": source, "references": references, "metric": "errant"}
    whole = gec_hub.score(file("hypo1.md", **right), **given).main
    assert (whole.value, whole.details["tp"]) == (1, 2)
    assert "no answer for 1 of 2 essays" in gec_hub.score(file("part.md", a1=right["a1"]), **given).notes[0]
    with pytest.raises(InputError, match="1 of its essay ids"):
        gec_hub.score(file("other.md", **right, c3="Hallo."), **given)
    assert cli("annotate", *references, "--source", source).out.count("|||R|||") == 3


@pytest.fixture(scope="module")
def conll(shared):
    return Scorer(Gold.from_m2(shared / CONLL), "m2")


def test_a_real_output_scores_the_same_in_any_form(shared, conll):
    sources, lines = conll.gold.sources, read_lines(shared / "data/en/outputs/conll2014/recent/T5-11B")
    rows, expected = rows_of(sources, lines), conll.score(lines).main.value
    forms = ["jsonl by source", "csv", "id TAB text"]
    ways = ["opening phrase", "quotation marks", "numbering"]
    texts = [FORMS[form](rows) for form in forms] + [
        "\n".join(wrapped(rows, [WRAPPINGS[way]])) for way in ways
    ]
    assert [conll.score(text.split("\n")).main.value for text in texts] == [expected] * len(texts)
    mixed = [{"output": text} for text in wrapped(rows, list(WRAPPINGS.values()))]
    assert conll.score(mixed).main.value == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("system", ["recent/T5-11B", "teams/POST"])
def test_joining_a_real_output_into_essays_barely_moves_its_score(shared, conll, system):
    lines = read_lines(shared / "data/en/outputs/conll2014" / system)
    assert conll.score(essays(lines, 26)).main.value == pytest.approx(
        conll.score(lines).main.value, abs=0.005
    )


@pytest.mark.parametrize("size", [2, 3, 4, 12, 24])
def test_a_file_that_lost_a_line_is_no_essay(size):
    for lost in range(size):
        with pytest.raises(InputError, match=f"{size - 1} lines for {size} sentences"):
            check_hypothesis(SOURCES[:size], LINES[:lost] + LINES[lost + 1 : size])


def test_opening_phrases_without_a_colon_are_learnt_from_the_file():
    templates = ["The corrected sentence is {2}", "A better way to put it would be {2}", "{2}"]
    assert check_hypothesis(SOURCES, wrapped(rows_of(SOURCES, LINES), templates)).hypotheses == LINES


def test_corrections_that_all_lines_share_are_no_template():
    sources, lines = (
        [text.format(n) for n in range(9)] for text in ("Me and him has {} cat", "He and I have {} cats .")
    )
    assert check_hypothesis(sources, lines).hypotheses == lines


@pytest.mark.parametrize("name", [lambda n: 1001 + n, lambda n: f"essay{n // 11}-{n % 11}"])
def test_ids_of_any_kind_give_the_order(name):
    assert (
        check_hypothesis(SOURCES, shuffled(f"{name(n)}\t{h}" for n, h in enumerate(LINES))).hypotheses
        == LINES
    )


def test_an_opening_made_of_the_sources_own_words_stays():
    source, line = (
        "总之，要学好中文，这里再说一遍，就是多听多说。",
        "总之，这里再说一遍：要学好中文，就是多听多说。",
    )
    sources, lines = ([first, *sample("zh")[0] * 4] for first in (source, line))
    assert (
        check_hypothesis(
            [s.replace(" ", "") for s in sources], [h.replace(" ", "") for h in lines]
        ).hypotheses[0]
        == line
    )


def test_human_references_are_never_unwrapped(shared):
    rows = [line.split("\t") for line in read_lines(shared / "data/zh/mucgec/MuCGEC_dev.txt")]
    assert check_hypothesis([row[1] for row in rows], [row[2] for row in rows]).hypotheses == [
        row[2] for row in rows
    ]
