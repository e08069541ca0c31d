"""What a student does in JupyterLab, on a Playwright page whose server exposes its app."""

KERNEL_IS_IDLE = """name => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    return context?.path == name && context.session?.kernel?.status == 'idle';
}"""
SHOW_CELL = """async id => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.mode = 'command';
    notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id == id);
    await notebook.scrollToCell(notebook.activeCell, 'center');
}"""


def wait_for_kernel(page, name):
    page.wait_for_function(KERNEL_IS_IDLE, arg=f"{name}.ipynb")


def notebook(page):
    return page.locator(f"[id='{page.evaluate('jupyterapp.shell.currentWidget.id')}']")


def follow_link(page, name):
    notebook(page).locator(f"a[href*='{name}']").first.click()
    wait_for_kernel(page, name)


def menu(page, title, item):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def cell(page, id):
    """Bring a cell into view, which JupyterLab needs before it draws the cell."""
    page.evaluate(SHOW_CELL, id)
    return notebook(page).locator(".jp-Cell.jp-mod-active")


def answer(page, id, code):
    cell(page, id).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("ControlOrMeta+Enter")
    return run(page, f"{id}-check")


def run(page, id):
    cell(page, id).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+Enter")
    return cell(page, id).locator(".jp-OutputArea")


def command(page, name, **arguments):
    page.evaluate("call => jupyterapp.commands.execute(...call).then(() => {})", [name, arguments])


def sources(page):
    """Each cell's kind and text, by id."""
    cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    return {each["id"]: (each["cell_type"], each["source"]) for each in cells}


def validate(page):
    """What the Validate button says."""
    notebook(page).get_by_text("Validate", exact=True).click()
    dialog = page.locator(".jp-Dialog")
    said = " ".join(dialog.inner_text().split())
    dialog.get_by_role("button", name="OK").click()
    return said
