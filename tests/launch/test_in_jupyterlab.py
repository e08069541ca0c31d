"""A student's first minutes, in real JupyterLab opened by the real command."""

import io

import pytest
from PIL import Image

from browser import LAUNCHER, chromium_page, jupyter_server
from lab import (
    answer,
    cell,
    command,
    follow_link,
    menu,
    notebook,
    run,
    sources,
    validate,
    wait_for_kernel,
)
from onequestion import mark, plots


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    launch = [*LAUNCHER, "--LabApp.expose_app_in_browser=True"]
    with chromium_page(1280, 1000) as page, jupyter_server(launch, folder) as server:
        page.goto(server.url())
        wait_for_kernel(page, "00_start_here")
        yield page


@pytest.fixture
def page(lab):
    lab.locator(".lm-DockPanel-tabBar").get_by_text("00_start_here.ipynb").click()
    return lab


def press_until_it_moves(slider, key):
    """JupyterLab gives the active cell the focus a moment late, which can swallow a key."""
    before = slider.get_attribute("aria-valuenow")
    for _ in range(5):
        slider.press(key)
        if slider.get_attribute("aria-valuenow") != before:
            return
    pytest.fail(f"the slider ignores {key}")


def test_a_lesson_from_a_wrong_answer_to_a_right_one(page):
    assert page.get_by_role("menuitem", name="Nbgrader").count() == 0
    assert page.locator(".jp-Dialog, .Toastify__toast, [title*='Create Assignment']").count() == 0
    follow_link(page, "01_how_mixed")
    menu(page, "Run", "Run All Cells")
    cell(page, "gini_from_counts-check").get_by_text("Not attempted.").wait_for()

    squares = "sum((n / sum(counts)) ** 2 for n in counts if n)"
    [finding] = mark("gini_from_counts", eval(f"lambda counts: {squares}")).findings
    reason = finding.explanation.replace("`", "")
    start = "def gini_from_counts(counts):\n    return "
    answer(page, "gini_from_counts", start + squares).get_by_text(reason).wait_for()

    for copied in "gini_from_counts", "gini_from_counts-check":
        cell(page, copied)
        command(page, "notebook:duplicate-below")
    said = validate(page)
    assert reason in said and "Problem 3: " in said and "Traceback" not in said

    cell(page, "least_mixed").locator(".cm-content").click()
    assert not page.locator(".jp-cell-toolbar").count()  # it would cover a short answer
    page.keyboard.insert_text("\ntried = 1")
    run(page, "least_mixed-check").get_by_text("has changed since it last ran").wait_for()
    cell(page, "least_mixed")
    command(page, "notebook:change-cell-to-raw")
    run(page, "least_mixed-check").get_by_text("turned into text").wait_for()

    broken = answer(page, "gini_from_counts", "def gini_from_counts(counts)\n    return 0")
    broken.get_by_text("did not run").wait_for()

    mended = f"{start}1 - {squares} if sum(counts) else 0"
    answer(page, "gini_from_counts", mended).get_by_text("Right.", exact=True).wait_for()

    widget = notebook(page).locator(".oq-live").first
    widget.scroll_into_view_if_needed()
    picture = widget.locator("img").first
    before, source = picture.screenshot(), picture.get_attribute("src")
    press_until_it_moves(widget.get_by_role("slider").first, "ArrowRight")
    picture.and_(page.locator(f":not([src='{source}'])")).wait_for()
    assert picture.screenshot() != before


def test_a_written_answer_is_typed_at_the_first_try(page):
    follow_link(page, "02_two_draws")
    before, id = sources(page), "explain_replacement"
    ways = {
        "a double-click": lambda words: words.dblclick(),
        "a click": lambda words: words.click(),
        "as it says": lambda words: (words.click(), page.keyboard.press("Enter")),
        "by keyboard": lambda _: command(page, "notebook:enter-command-mode"),
    }
    for typed, start in ways.items():
        start(cell(page, id).locator("em"))
        page.keyboard.type(typed)
        assert sources(page) == before | {id: ("markdown", typed)}
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(before[id][1])
        page.keyboard.press("ControlOrMeta+Enter")


def test_a_reopened_lesson_has_its_hints_its_pictures_and_a_remedy(page):
    follow_link(page, "04_not_the_error_rate")
    menu(page, "Run", "Run All Cells")
    cell(page, "summary").get_by_text("points so far").wait_for()
    picture = next(id for id, (_, text) in sources(page).items() if text.startswith("widgets."))
    still = cell(page, picture).get_by_text("This is a still picture")
    cell(page, picture).get_by_role("slider").first.wait_for()
    assert not still.is_visible()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    still.wait_for()
    assert not cell(page, picture).get_by_role("slider").count()
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    command(page, "application:close")
    command(page, "docmanager:open", path="04_not_the_error_rate.ipynb")
    wait_for_kernel(page, "04_not_the_error_rate")

    cell(page, "entropy-check").get_by_text("Hint 1 of").click()
    cell(page, "entropy-check").get_by_text("Hint 2 of").wait_for()
    for id in "entropy-check", picture:
        shown = run(page, id)
        shown.get_by_text("Run All Above").wait_for()
        assert "Traceback" not in shown.inner_text()
    shown.locator("img").wait_for()


def spoken_controls(page, widget):
    """The roles and names that Chromium gives a screen reader for a widget."""
    browser = page.context.new_cdp_session(page)
    widget.evaluate("element => { window.inspected = element; }")
    found = browser.send("Runtime.evaluate", {"expression": "inspected"})
    nodes = browser.send("Accessibility.queryAXTree", {"objectId": found["result"]["objectId"]})
    return [
        (node["role"]["value"], node["name"]["value"])
        for node in nodes["nodes"]
        if node["role"]["value"] in ("button", "checkbox", "image", "slider")
    ]


def test_a_widget_has_spoken_names_and_true_colours_in_the_dark(page):
    follow_link(page, "03_one_question")
    menu(page, "Run", "Run All Cells")
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    cell(page, "question-widget")
    widget = notebook(page).locator(".oq-live").first
    press_until_it_moves(widget.get_by_role("slider"), "End")
    widget.get_by_role("alert").get_by_text("Is income > 61?").wait_for()
    assert spoken_controls(page, widget) == [
        ("button", "Column: income (chosen)"),
        ("button", "Column: years_in_job"),
        ("button", "Column: debt"),
        ("checkbox", "Weight the sides"),
        ("slider", "Threshold: 61"),
        ("image", "A picture, described below."),
    ]
    shown = Image.open(io.BytesIO(widget.locator("img").screenshot())).convert("RGB")
    colours = {f"#{bytes(colour).hex().upper()}" for _, colour in shown.getcolors(10**6)}
    assert set(plots.COLOURS[:2]) <= colours


def test_practice_from_the_keyboard_reaches_the_progress_table(page):
    follow_link(page, "practice")
    menu(page, "Run", "Run All Cells")
    box = page.locator(".oq-practice")
    box.get_by_label("Answer").click()
    page.keyboard.type("?\n")
    box.get_by_text("Hint 1 of").wait_for()
    page.keyboard.type("-1")
    box.get_by_role("button", name="Hint").click()  # must not hand in half an answer
    box.get_by_label("Answer").and_(page.locator(":focus")).wait_for()
    page.keyboard.type("/8\n")
    box.get_by_text("You answered -0.125").wait_for()
    box.get_by_role("button", name="Show the working").click()
    box.get_by_placeholder("Press Enter for the next").and_(page.locator(":focus")).wait_for()
    page.keyboard.press("Enter")
    box.get_by_placeholder("Enter checks it").wait_for()

    box.get_by_label("Practise").press("ArrowDown")
    assert box.locator("option:checked").inner_text().split() == ["Every", "lesson"]

    follow_link(page, "00_start_here")
    menu(page, "Run", "Run All Cells")
    cell(page, "share_of-check").get_by_text("how many pieces").wait_for()
    cell(page, "progress-table").get_by_text("0 of 2 tries right").wait_for()


def test_saves_that_overlap_ask_nothing_of_the_student(page):
    """The second begins once the file is written, and before the first has heard so."""
    outcome = page.evaluate(
        """async () => {
            const { context } = jupyterapp.shell.currentWidget;
            const drive = jupyterapp.serviceManager.contents;
            const write = drive.save, pause = ms => new Promise(done => setTimeout(done, ms));
            const second = Promise.withResolvers();
            drive.save = async (...given) => {
                drive.save = write;
                const written = await write.apply(drive, given);
                second.resolve(context.save());
                await pause(1000);
                return written;
            };
            context.model.setMetadata("changed", Date.now());
            await context.save();
            if (document.querySelector(".jp-Dialog")) return "asked";
            return second.promise.then(() => "saved");
        }"""
    )
    assert outcome == "saved"
