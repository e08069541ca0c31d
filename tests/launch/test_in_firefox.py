"""Lesson 1 in Firefox: a broken answer, a hint, a slider, the written answer and the summary."""

from browser import LAUNCHER, PATIENCE, firefox, jupyter_server
from lab import KERNEL_IS_IDLE, SHOW_CELL

ACTIVE = ".jp-Cell.jp-mod-active"


def test_a_careless_lesson(tmp_path):
    command = [*LAUNCHER, "--LabApp.expose_app_in_browser=True"]
    with firefox(800, 1000) as browser, jupyter_server(command, tmp_path) as server:
        from selenium.common import StaleElementReferenceException
        from selenium.webdriver import ActionChains, Keys
        from selenium.webdriver.support.wait import WebDriverWait

        until = WebDriverWait(browser, PATIENCE, 0.1, [StaleElementReferenceException]).until

        def part(selector):
            return until(lambda _: browser.find_element("css selector", f"{ACTIVE} {selector}"))

        def go_to(id):
            browser.execute_script(f"return ({SHOW_CELL})(arguments[0])", id)

        def shows(words):
            until(lambda _: words in part(".jp-OutputArea").text)

        def edit(id):
            go_to(id)
            browser.execute_script("arguments[0].focus()", part(".cm-content"))

        def run(id, code=None):
            edit(id)
            keys = ActionChains(browser)
            if code:
                keys.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys(code)
            keys.key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()

        browser.get(server.url("lab/tree/01_how_mixed.ipynb"))
        idle = f"return ({KERNEL_IS_IDLE})('01_how_mixed.ipynb')"
        until(lambda _: browser.execute_script(idle))
        until(lambda _: not browser.find_elements("id", "jupyterlab-splash"))
        run("basket-widget")
        shows("Run All Above")
        browser.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
        go_to("summary")
        shows("0 of 11 points")

        run("least_mixed", "least_mixed = b")
        shows('least_mixed = "b"')
        run("least_mixed-check")
        shows("did not run")
        run("least_mixed", 'least_mixed = "b"')
        run("least_mixed-check")
        shows("Right.")
        go_to("gini-check")
        part("summary").click()
        shows("Hint 2 of")

        go_to("basket-widget")
        before = part(".oq-live img").get_attribute("src")

        def moved(_):
            part("[role=slider]").send_keys(Keys.ARROW_RIGHT)
            return part(".oq-live img").get_attribute("src") != before

        until(moved)

        go_to("explain_squares")
        ActionChains(browser).double_click(part("em")).send_keys("a rare kind").perform()
        assert part(".cm-content").text == "a rare kind"
        edit("summary")
        until(lambda _: "a rare kind" in (tmp_path / "my-course/01_how_mixed.ipynb").read_text())
        run("summary")
        shows("1 of 11 points")
        shows("is there")
