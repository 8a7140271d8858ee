"""The sample task's site, in a real browser."""

import json
import re
import shutil
import zipfile
from itertools import pairwise

import pytest
from playwright.sync_api import expect, sync_playwright

from gec_hub import sample
from gec_hub.leaderboard import build, check, init, submit
from gec_hub.leaderboard.sample import build_sample
from gec_hub.text import get_language

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
browser_test = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, index):
    """The first page. No page may log an error or ask for anything but local files."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url)
    )
    page.goto(index.as_uri())
    yield page
    page.close()
    assert faults == []


def column(page, selector):
    return page.locator(f"#ranking tbody {selector}").evaluate_all("cells => cells.map(c => c.dataset.key)")


def test_the_sample_can_be_built_again(index, contents):
    before = contents(index.parent)
    assert build_sample(index.parents[1]) == index
    assert contents(index.parent) == before


def test_the_demo_needs_no_extra(cli, monkeypatch, tmp_path):
    def uninstalled(*_):
        raise ModuleNotFoundError(name="jieba")

    monkeypatch.setattr(type(get_language("zh")), "tokenize", uninstalled)
    run = cli("demo", "--no-model", "--out", tmp_path)
    assert run.status == 0 and "Leaving out the Chinese system chatty" in run.err and "gec_hub[zh]" in run.err
    assert "careful" in (tmp_path / "site/track-zh.html").read_text()


@browser_test
def test_the_table_sorts_by_keyboard(page):
    scores = column(page, ".main")
    assert scores == sorted(scores, key=float, reverse=True) and len(set(scores)) > 1
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for _ in range(8):  # four exports, the table's scroll area, Rank, System, then the next heading
        page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    names = column(page, "th")
    assert names == sorted(names, key=str.lower)
    page.keyboard.press("Space")
    assert column(page, "th") == names[::-1]
    expect(page.locator("#ranking th[aria-sort=descending]")).to_have_text("System")


@browser_test
def test_every_track_has_its_charts_and_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for number, language in enumerate(["en", "zh", "ja"]):
        page.locator("nav a").nth(number).click()
        expect(page.locator(".sentence .text").first).to_have_attribute("lang", language)
        systems = len(column(page, "th"))
        assert page.locator("#plot circle").count() == page.locator("#types tbody tr").count() == systems > 1
        assert page.locator("#plot .contour").count() > 1
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        score = page.locator("#ranking .main").first.bounding_box()
        assert score["x"] + score["width"] <= 360


CONTRASTS = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const pixel = [...canvas.getImageData(0, 0, 1, 1).data];
    const [r, g, b] = pixel.map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) =>
    (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  const ratios = [...document.querySelectorAll("body :not(script, svg *)")].filter(hasText).map((node) => {
    const ratio = luminance([getComputedStyle(node).color]) / luminance(behind(node));
    return Math.max(ratio, 1 / ratio);
  });
  return [Math.min(...ratios), luminance(behind(document.body))];
}"""


@browser_test
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(page, scheme):
    page.emulate_media(color_scheme=scheme)
    expect(page.locator(".sentence").first).to_be_visible()
    worst, background = page.evaluate(CONTRASTS)
    assert worst >= 4.5
    assert (background < 0.2) == (scheme == "dark")


@browser_test
def test_the_viewer_filters_and_shows_markup_as_text(page, new_task, output, write, tmp_path):
    task, markup = new_task(public_references=True), "&lt;<img/src=x>"
    submit(task, output("half"), team="half")
    text = output("half").read_text().replace("tea", markup)
    submit(task, write("other.txt", text), team="B", system="<script>x</script>")
    build(task, tmp_path / "site")
    page.goto((tmp_path / "site/index.html").as_uri())
    lines = page.locator(".sentence .source .who")
    expect(lines).to_have_text(["Line 1", "Line 2", "Line 3"])
    page.get_by_label("Error type").last.select_option("SVA")
    expect(lines).to_have_text(["Line 1", "Line 2"])
    page.get_by_label("Show").last.select_option("disagree")
    expect(lines).to_have_text(["Line 2"])
    expect(page.locator(".system .who")).to_have_text(["half", "<script>x</script>"])
    expect(page.locator(".system .agreed ins")).to_have_text(["like", "like"])
    expect(page.locator(".system .differs ins")).to_have_text([markup])
    page.get_by_label("Source contains").fill("cat")
    expect(page.locator("#sentences .pager output")).to_have_text("No sentence matches.")


@browser_test
def test_the_viewer_turns_pages(page):
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.locator(".sentence .who").first).to_have_text("Line 11")
    page.get_by_role("button", name="Previous").press("Enter")
    expect(page.locator(".sentence .who").first).to_have_text("Line 1")
    expect(page.get_by_role("button", name="Next")).to_be_focused()


def test_the_site_says_how_to_take_part(new_task, output, edit, site, contents):
    description = (
        "One https://example.org/a?b&c.\n\n[Two](javascript:x) <i>three</i> ![](https://example.org/i)"
    )
    task = new_task(description=description, submit_to="gec@example.org", deadline="2999-03-01")
    edit(task / "task.yaml", "dates: {}", "dates: {Papers due: 2999-04-01, Data released: 2999-02-01}")
    edit(task / "task.yaml", "rules: null", "rules: One *account* a team.")
    build(task, site)
    page = (site / "index.html").read_text()
    wanted = [
        '<p>One <a href="https://example.org/a?b&amp;c">',
        "&lt;i&gt;three",
        "the correction of each source",
    ]
    wanted += ["leaderboard check KIT", 'href="mailto:gec@example.org"', "10 in all", "<em>account</em>"]
    wanted += ["Data released", "Deadline</bdi>: 2999-03-01 23:59 UTC", "Papers due", "<h2>Ranking"]
    assert (places := [page.index(text) for text in wanted]) == sorted(places)
    assert 'href="javascript' not in page and "<img" not in page and not (site / "data").exists()

    edit(task / "task.yaml", "public_sources: false", "public_sources: true")
    build(task, site)
    assert "leaderboard check main-kit.zip output.txt" in (site / "index.html").read_text()
    assert (site / "data/main/source.txt").read_text() == output("copy").read_text()
    assert check(site / "data/main-kit.zip", output("half")) == []
    with zipfile.ZipFile(site / "data/main-kit.zip") as kit:
        assert not any(
            b"splendiferous" in data for data in [*map(kit.read, kit.namelist()), *contents(site).values()]
        )


@browser_test
def test_the_address_holds_the_view(page):
    def seen():
        expect(page.locator("#verdict")).to_contain_text(page.locator("[data-view=a] :checked").inner_text())
        controls = page.locator("[data-view]").evaluate_all("all => all.map(c => c.checked || c.value)")
        return controls, column(page, "th"), page.locator("#sentences .list").inner_text()

    expect(page.locator(".sentence").first).to_be_visible()
    views = [seen()]
    for step in (
        lambda: page.get_by_label("First system").select_option(label="timid"),
        lambda: page.get_by_role("button", name="Next").click(),
        lambda: page.locator("[data-view=show]").select_option("disagree"),
        lambda: page.get_by_label("Source contains").press_sequentially("the"),
        lambda: page.get_by_role("button", name="System").click(),
        lambda: page.get_by_label("Show the counts").check(),
    ):
        step()
        views.append(seen())
    assert all(before != after for before, after in pairwise(views))
    page.reload()
    expect(page.locator(".sentence").first).to_be_visible()
    assert seen() == views.pop()
    while views:
        page.go_back()
        assert seen() == views.pop()
    page.goto(page.url + "?a=gone&page=99&sort=nonsense")
    expect(page.locator("#sentences .pager output")).to_have_text("21–24 of 24 sentences")


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """The first page of a board with many long and repeated names, and two metrics."""
    folder = tmp_path_factory.mktemp("crowded")
    task = init(
        folder / "task", gold=sample.FOLDER / "en/gold.m2", metrics=["m2", "char_f"], public_references=True
    )
    files = [sample.FOLDER / f"en/systems/{name}.txt" for name in ("careful", "eager", "timid")]
    for number in range(33):
        team = f"{['東京都立大学 自然言語処理研究室', 'Університет', 'x' * 90][number % 3]} {number}"
        system = "output" if number % 2 else f"Llama-3.1-70B-Instruct_lora-r64_checkpoint-12000_v{number}"
        task.submit(files[number % 3], team=team, system=system)
    task.build(folder / "site")
    return (folder / "site/index.html").as_uri()


@browser_test
def test_a_download_is_the_table_as_shown(page, crowded):
    page.goto(crowded)
    expect(page.locator("#shown output")).to_have_text("30 of 33 systems")
    page.get_by_role("button", name="Show all 33").click()
    expect(page.locator("#ranking tbody tr:visible")).to_have_count(33)
    page.get_by_role("button", name="R", exact=True).click()
    page.get_by_label("Find a system or team").fill("output")
    teams = page.locator("#ranking tbody tr:visible small").filter(has=page.locator("bdi")).all_inner_texts()
    assert len(teams) == 16 and teams[0].startswith("Університет")
    for label in ("CSV", "Markdown", "LaTeX", "JSON"):
        with page.expect_download() as download:
            page.get_by_role("link", name=label, exact=True).click()
        text = download.value.path().read_text()
        assert re.findall(r"(?:東京都立大学 自然言語処理研究室|Університет|x{90}) \d+", text) == teams
    [table] = json.loads(text)["tables"]
    assert (len(table["p_values"]), table["p_values"][0][1]) == (16, 1)


@browser_test
def test_a_phone_cuts_no_name_or_figure_and_needs_no_hover(page, crowded):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(crowded)
    expect(page.locator("#verdict")).to_contain_text("p = ")
    clipped = "all => all.filter(n => n.scrollWidth > n.clientWidth + 1).map(n => n.className)"
    assert (
        page.locator("html, #ranking .scroll, #ranking th, .grid tbody th, .who").evaluate_all(clipped) == []
    )
    assert page.locator("#ranking tbody .name").first.bounding_box()["width"] > 200
    assert page.locator("[title]").count() == 0
    for names in ("#types tbody th", "#tests tbody th bdi", "#plot .point text", "[data-view=a] option"):
        texts = page.locator(names).all_text_contents()
        assert len(set(texts)) == len(texts) > 1
    page.get_by_label("Point out a system").select_option(index=33)
    expect(page.locator("#plot output")).to_contain_text(", R ")


@pytest.mark.parametrize("metric", ["m2", "errant"])
def test_the_viewer_shows_the_edits_that_the_scorer_counted(write, tmp_path, metric):
    gold = "S Er gern liest alte Bücher .\nA 1 3|||WO|||liest gern|||REQUIRED|||-NONE-|||3\n"
    gold += "A 3 4|||ADJ|||neue|||REQUIRED|||-NONE-|||1\nA 4 5|||N|||Hefte|||REQUIRED|||-NONE-|||1\n"
    task = init(
        tmp_path / "task", gold=write("de.m2", gold), metrics=[metric], language="de", public_references=True
    )
    receipt = task.submit(write("out.txt", "Er liest gern alte Bücher !\n"), team="A")
    [[edits, figures]] = json.loads(task.store.sentences_path(receipt.id).read_text())["sentences"]
    assert [right for *_, right in edits] == [True, False] and edits[0][:3] == [1, 3, "liest gern"]
    assert figures == "TP 1, FP 1, FN 0 against reference 1"


@browser_test
def test_overlapping_detections_are_printed_once_and_chinese_is_found(page, write, tmp_path, site):
    source, truth = "(sid=a)\t我们明天在见他\n(sid=b)\t你好\n", "a, 3, 6, W\na, 5, 5, S\nb, correct\n"
    files = {"gold": write("truth.txt", truth), "source": write("input.txt", source)}
    task = init(tmp_path / "task", **files, metrics=["cged"], public_references=True)
    task.submit(write("run.txt", truth.replace("5, 5, S", "4, 7, R")), team="A")
    task.build(site)
    page.goto((site / "index.html").as_uri() + "?search=明天在")
    expect(page.locator(".gold .text")).to_have_text(["我们明天在S 5–5见W 3–6他"])
    expect(page.locator(".system .type.differs")).to_have_text(["R 4–7"])
    headings = "P & R & CGED position F1 & 95\\% interval & FPR & Accuracy & Detection F1 & Identification F1"
    assert headings in (site / "exports/main.tex").read_text()


def test_cgeds_corrections_are_judged_as_the_scorer_counts_them(write, tmp_path):
    truth = "a, 1, 2, W\na, 5, 5, S, 再, 又\na, 7, 7, S, 她\nb,\n"
    files = {"gold": write("truth.txt", truth), "source": write("input.txt", "a\t我们明天在见他\nb\t你好\n")}
    task = init(tmp_path / "task", **files, metrics={"cged": {"level": "correction"}}, public_references=True)
    receipt = task.submit(
        write("run.txt", "a, 1, 2, W\na, 5, 5, S, 又\na, 7, 7, S, 它\nb, correct\n"), team="A"
    )
    [edits, figures], _ = json.loads(task.store.sentences_path(receipt.id).read_text())["sentences"]
    assert [edit[3:] for edit in edits] == [[None, "W"], [True, "S", "又"], [False, "S", "它"]]
    assert figures == "TP 1, FP 1, FN 2" and task.build(tmp_path / "site").tracks[0].rows


@browser_test
def test_segmented_chinese_is_found_without_its_spaces(page):
    page.get_by_role("link", name="Chinese").click()
    line = (sample.FOLDER / "zh/source.txt").read_text().splitlines()[4]
    page.get_by_label("Source contains").fill(line.replace(" ", ""))
    expect(page.locator(".sentence .source .who")).to_have_text(["Line 5"])
