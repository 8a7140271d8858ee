"""Excel workbooks give what the same table gives as CSV."""

import json
import re
import zipfile
from datetime import date

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from gec_hub import InputError
from gec_hub.corpora import Report, read
from gec_hub.formats import workbooks

HEADER = ["Pupil", "Original sentence", "Correction"]
ROWS = [["Ana", "She go home.", "She goes home."], ["Ben", "I buyed it.", "I bought it."]]
PAIRS = [(source, [target]) for _, source, target in ROWS]


@pytest.fixture
def workbook(tmp_path):
    def save(hidden=(), **sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "class.xlsx")
        return tmp_path / "class.xlsx"

    return save


def pairs(examples):
    return [(example.source, [reference.text for reference in example.references]) for example in examples]


def test_titles_gaps_numbers_and_dates(workbook):
    rows = [["Class 4B"], [], [None, *HEADER, "Mark", "Day"]]
    rows += [[None, *row, 7, date(2030, 1, 2)] for row in ROWS]
    examples = list(read(workbook(Week=rows)))
    assert pairs(examples) == PAIRS
    assert examples[0].metadata == {"Pupil": "Ana", "Mark": "7", "Day": "2030-01-02"}


def test_every_visible_sheet_of_pairs_is_read_and_the_others_are_named(workbook):
    sheets = {"Marks": [["Ana", 7]], "A": [HEADER, ROWS[0]], "B": [HEADER[::-1], ROWS[1][::-1]]}
    report = Report()
    examples = list(read(workbook(**sheets, Old=[HEADER, *ROWS], hidden=["Old"]), report=report))
    assert pairs(examples) == PAIRS and len({example.id for example in examples}) == 2
    assert list(report) == ["sheet left out: 'Marks' has no sentences beside their corrections"]


def test_a_workbook_without_pairs_names_the_sheet(workbook):
    with pytest.raises(InputError, match="'Notes' has no sentences"):
        list(read(workbook(Notes=[["Marked in May"]])))


def test_a_sheet_of_pairs_with_unknown_headings_is_never_passed_over(workbook):
    with pytest.raises(InputError, match=r"sheet 'B', line 1: cannot tell which columns"):
        list(read(workbook(A=[HEADER, *ROWS], B=[["Who", "Draft", "Mended"], *ROWS])))
    assert pairs(read(workbook(A=[["Who", "What they wrote", "Should be"], *ROWS]))) == PAIRS
    assert pairs(read(workbook(A=[row[1:] for row in ROWS]))) == PAIRS


def test_small_sheets_are_read_and_bring_no_names(workbook):
    sheets = {
        "Right": [HEADER, *(["Mia", "It is late.", "OK"] for _ in range(3))],
        "Bare": [[*row[1:], row[0]] for row in ROWS],
        "Class": [["Ana Quist", "ana.quist@x.org"], ["Ben Voss", "OK"]],
        "Noted": [HEADER, *ROWS * 101, [*ROWS[0], "see me"]],
    }
    assert pairs(read(workbook(**sheets))) == [("It is late.", ["It is late."])] * 3 + PAIRS * 102 + PAIRS[:1]


def struck(before, text, after):
    return CellRichText(before, TextBlock(InlineFont(strike=True), text), after)


def share_strings(path):
    """As Excel saves rich text: among the shared strings, not in the sheet."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet, strings = "xl/worksheets/sheet2.xml", []

    def share(match):
        strings.append(f"<si>{match[1]}</si>")
        return f't="s"><v>{len(strings) - 1}</v>'

    parts[sheet] = re.sub(r't="inlineStr"><is>(.*?)</is>', share, parts[sheet])
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{"".join(strings)}</sst>'
    entry = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", entry)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("as_excel", [False, True])
def test_struck_text_and_merged_cells(tmp_path, as_excel):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    sheet = book.create_sheet()
    for row in [
        HEADER[1:],
        ["She go home.", struck("She ", "go", " goes home.")],
        [struck("I ", "buyed", " it."), "I bought it."],
        [None, "I did buy it."],
        ["We was there.", "We were there."],
    ]:
        sheet.append(row)
    if as_excel:
        sheet["A4"] = "I buyed it."
    else:
        sheet.merge_cells("A3:A4")
    sheet["A5"].font = sheet["B5"].font = Font(strike=True)
    book.save(path)
    if as_excel:
        share_strings(path)
    assert pairs(read(path)) == [*PAIRS, ("I buyed it.", ["I did buy it."])]


def test_a_sentence_corrected_in_its_own_cell_is_refused(workbook):
    with pytest.raises(InputError, match="line 2: part of the sentence is struck through"):
        list(read(workbook(A=[HEADER, ["Ana", struck("She ", "go", "goes home.")]])))


def test_a_wrong_claimed_size_loses_no_row(workbook, tmp_path):
    with (
        zipfile.ZipFile(workbook(A=[HEADER, *ROWS])) as old,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new,
    ):
        assert any(b'ref="A1:C3"' in old.read(name) for name in old.namelist())
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'ref="A1:C3"', b'ref="A1:A1"'))
    assert pairs(read(tmp_path / "a.xlsx")) == PAIRS


def test_a_huge_workbook_is_refused_unread(workbook, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="save it as CSV"):
        list(read(workbook(A=[HEADER, *ROWS])))


def test_a_teacher_indexes_one_with_its_own_headings(workbook, cli, tmp_path):
    path = workbook(A=[["Élève", "Phrase", "Corrigé"], *ROWS])
    columns = ["--source-column", "Phrase", "--target-column", "Corrigé"]
    assert (
        json.loads(cli("examples", "index", path, *columns, "--out", tmp_path / "i", "--json").out)["pairs"]
        == 2
    )
    assert "go → goes" in cli("examples", "search", "go", "--index", tmp_path / "i", "--no-model").out
