"""Pictures in real JupyterLab, 800 pixels wide with the file list open."""

import io

import nbformat
import numpy as np
from PIL import Image

from browser import PLAIN_LAB, chromium_page, jupyter_server

CODE = """from onequestion import plots, widgets
display(widgets.question(), widgets.pairs(), plots.baskets((1, 2), (3, 4), (5, 6)))"""
MEASURE = """images => images.map(image => {
    const box = image.getBoundingClientRect(), paper = image.parentElement.getBoundingClientRect()
    return [2 * box.height / image.naturalHeight, box.right <= paper.right]
})"""


def ink(element):
    """How many dark pixels it shows."""
    return (np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("L")) < 128).sum()


def test_lettering_stays_legible_and_end_reaches_the_end_of_a_longer_slider(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CODE)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "pictures.ipynb")
    with jupyter_server(PLAIN_LAB, tmp_path) as server, chromium_page(800, 2000) as page:
        page.goto(server.url("lab/tree/pictures.ipynb"))
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-CodeCell .cm-content").first.press("Shift+Enter")
        page.get_by_text("C: 5 apples").wait_for()
        question = page.locator(".oq-live").first
        question.get_by_role("button", name="debt").click()
        question.get_by_text("Is debt > 5?").wait_for()
        question.locator(".noUi-handle").press("End")
        question.get_by_text("Is debt > 27?").wait_for()

        assert page.locator(".jp-DirListing").first.is_visible()
        pieces = page.locator(".oq-paper img:visible").evaluate_all(MEASURE)
        assert len(pieces) == 6 and all(scale >= 0.75 and whole for scale, whole in pieces)

        # Stacked pieces show different parts of one image, and nothing of it shows beside them.
        paper = page.locator(".oq-live .oq-paper").nth(1)
        grid, curve = map(ink, paper.locator("img").all())
        assert grid != curve and ink(paper) == grid + curve
