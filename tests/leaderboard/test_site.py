"""The sample task's site, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from gec_hub.leaderboard import build, submit
from gec_hub.leaderboard.sample import build_sample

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
    task, markup = new_task(public_references=True), "</script><b>x</b>"
    submit(task, output("half"), team="half")
    text = output("half").read_text().replace("tea", markup)
    submit(task, write("other.txt", text), team="<script>x</script>")
    build(task, tmp_path / "site")
    page.goto((tmp_path / "site/index.html").as_uri())
    lines = page.locator(".sentence .source .who")
    expect(lines).to_have_text(["Line 1", "Line 2", "Line 3"])
    page.get_by_label("Error type").last.select_option("SVA")
    expect(lines).to_have_text(["Line 1", "Line 2"])
    page.get_by_label("Show").select_option("disagree")
    expect(lines).to_have_text(["Line 2"])
    expect(page.locator(".system .who")).to_have_text(["half", "other (<script>x</script>)"])
    expect(page.locator(".system .agreed ins")).to_have_text(["like", "like"])
    expect(page.locator(".system .differs ins")).to_have_text([markup])
    page.get_by_label("Source contains").fill("cat")
    expect(page.locator("#sentences output")).to_have_text("No sentence matches.")


@browser_test
def test_the_viewer_turns_pages(page):
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.locator(".sentence .who").first).to_have_text("Line 11")
    page.get_by_role("button", name="Previous").press("Enter")
    expect(page.locator(".sentence .who").first).to_have_text("Line 1")
    expect(page.get_by_role("button", name="Next")).to_be_focused()
