"""The HTML page in headless Chromium: the one on PATH, or $CHROMIUM."""

import os
import shutil
import subprocess

import pytest
from inputs import CONFIG_SWEEP, SAMPLES, TWO_COMMITS, named_inputs
from playwright.sync_api import expect, sync_playwright

HOSTILE = "</script><img src=x onerror=alert(1)>"
# Otherwise Chromium itself uses the network.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def browser():
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert executable, "install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=FLAGS)


@pytest.fixture
def visit(bench_diff, browser, tmp_path):
    """Opens the page for some arguments. An error, a dialog or a request fails the test."""
    path = tmp_path / "report.html"
    faults, pages = [], []

    def note_request(request):
        if request.url != path.as_uri():
            faults.append(request.url)

    def open_page(*arguments, **settings):
        subprocess.run([bench_diff, *arguments, "--html", path], check=True, capture_output=True)
        page = browser.new_page(**settings)
        pages.append(page)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", note_request)
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def column(page, heading):
    """The visible cells under a heading of the table of comparisons."""
    index = page.locator("#results th").all_text_contents().index(heading)
    return page.locator(f"#results tbody tr:visible td:nth-child({index + 1})").all_text_contents()


@each_sample
def test_a_sample_gives_a_small_page_that_fits_a_phone(visit, sample, tmp_path):
    page = visit(sample, viewport={"width": 375, "height": 700})
    assert (tmp_path / "report.html").stat().st_size < 1_000_000
    expect(page.locator("h1")).to_be_in_viewport()
    expect(page.locator("#chart-summary svg")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@each_sample
def test_no_text_in_a_chart_is_clipped_or_covers_another(visit, sample):
    for chart in visit(sample).locator("figure svg").all():
        frame = chart.evaluate("svg => svg.getBoundingClientRect().toJSON()")
        texts = chart.locator("text").evaluate_all(
            "texts => texts.map(text => [text.textContent, text.getBoundingClientRect().toJSON()])"
        )
        for index, (text, box) in enumerate(texts):
            assert frame["left"] <= box["left"] and box["right"] <= frame["right"], text
            for other_text, other in texts[:index]:
                across = min(box["right"], other["right"]) - max(box["left"], other["left"])
                down = min(box["bottom"], other["bottom"]) - max(box["top"], other["top"])
                # A line's box is a little taller than its letters.
                assert across <= 0 or down <= 3, f"{text} covers {other_text}"


def test_a_heading_sorts_up_then_down_then_back(visit):
    page = visit(CONFIG_SWEEP)
    original = column(page, "Change")

    def changes_after_a_click():
        page.locator("#results").get_by_role("button", name="Change").click()
        return [float(cell.rstrip("% pts")) for cell in column(page, "Change") if cell]

    ascending = changes_after_a_click()
    assert ascending == sorted(ascending) and ascending[0] < 0 and ascending[-1] > 100
    assert changes_after_a_click() == ascending[::-1]
    changes_after_a_click()
    assert column(page, "Change") == original


def test_rows_are_filtered_by_words_and_by_verdict(visit):
    page = visit(TWO_COMMITS)
    total = len(column(page, "Metric"))
    page.locator("#results input").fill("tpot SERVING")
    assert sorted(column(page, "Metric")) == ["P99 TPOT", "mean TPOT", "median TPOT"]
    page.locator("#results select").select_option("improved")
    assert sorted(column(page, "Metric")) == ["mean TPOT", "median TPOT"]
    expect(page.locator("#results output")).to_have_text(f"2 of {total} rows")


def test_hovering_a_point_shows_its_value_and_its_run(visit):
    page = visit(TWO_COMMITS)
    point = page.locator("#chart-runs .point[aria-label*='P99 TTFT']:has(.hollow)")
    point.scroll_into_view_if_needed()
    point.hover()
    for expected in ["5f5b33c1", "1.674 s", "run 1", "two-commits.txt:1", "cold"]:
        expect(page.get_by_role("tooltip")).to_contain_text(expected)


def test_the_page_is_complete_without_javascript(visit):
    page = visit(TWO_COMMITS, java_script_enabled=False)
    assert "improved" in column(page, "Verdict")
    expect(page.locator("#results input")).to_be_hidden()
    assert page.locator("#chart-runs .point > title").count() > 0


def test_charts_are_dark_on_a_dark_screen_and_light_in_print(visit):
    page = visit(TWO_COMMITS, color_scheme="dark")
    paper = page.locator("#chart-summary rect").first
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert background != "rgb(255, 255, 255)"
    expect(paper).to_have_css("fill", background)
    page.emulate_media(media="print")
    expect(paper).to_have_css("fill", "rgb(255, 255, 255)")


@pytest.mark.parametrize("others", [[], ["main"], ["main", "other"]], ids=len)
def test_a_hostile_name_stays_text(visit, tmp_path, others):
    page = visit(*named_inputs(tmp_path, [*others, HOSTILE]))
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1
    expect(page.locator("#runs tbody")).to_contain_text(HOSTILE)
    page.locator("#chart-summary .point").last.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0
