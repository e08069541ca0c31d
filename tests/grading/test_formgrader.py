import json

from playwright.sync_api import expect

from browser import PLAIN_LAB, chromium_page, jupyter_server
from onequestion.exercises import find
from teaching import AUTOMATIC, LESSON, WRITTEN, Class, standing


def script(place):
    action = f"window.ran=/{place}/.source"
    return f"<script>{action}</script><img src=x onerror={action}>"


def hand_in_scripts(room):
    written = f"My *reason*, $1-p^2$.\n\n{script('answer')}\n\n$$\\text{{{script('maths')}}}$$"
    raising = f"def gini(labels):\n    raise ValueError({script('exception')!r})"
    room.hand_in("ada", gini=raising, **{WRITTEN.id: written})
    path = room.path("submitted", "ada")
    notebook = json.loads(path.read_text(encoding="utf-8"))
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": script("out")}}
    notebook["cells"][0]["source"] = script("lesson-text")
    notebook["cells"] += [
        {"cell_type": "markdown", "metadata": {"tags": ['">' + script("tag")]}, "source": "Hi"},
        {"cell_type": "markdown", "metadata": {}, "source": script("markdown") + "\ud83d"},
        {"cell_type": "raw", "metadata": {"raw_mimetype": "text/html"}, "source": script("raw")},
        {"cell_type": "code", "metadata": {}, "source": f"# {script('code')}", "outputs": [output]},
    ]
    path.write_text(json.dumps(notebook))


def test_a_person_marks_beside_the_rubric_and_no_script_runs(tmp_path):
    room = Class(tmp_path / "class")
    hand_in_scripts(room)
    (tmp_path / "roster.csv").write_text(f"id,name\nada,Ada {script('name')}\n")
    room.grade(LESSON, "--roster", tmp_path / "roster.csv")
    room.configure(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}")
    with room.gradebook() as book:
        submission = book.find_submission_notebook(LESSON, LESSON, "ada").id

    with jupyter_server(PLAIN_LAB, cwd=room.root) as server, chromium_page() as page:
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda r: r.abort())
        page.goto(server.url("api/status"))  # logs in

        def open_submission():
            page.goto(server.url(f"formgrader/submissions/{submission}/"))
            page.wait_for_selector(f"input#{WRITTEN.id}.needs_manual_grade", state="attached")
            assert page.evaluate("window.ran") is None

        open_submission()
        shown = page.locator("body").text_content()
        assert all(f"ran=/{place}/" in shown for place in ["answer", "exception", "name"])
        answer = page.locator(f".cell:has(input#{WRITTEN.id})")
        expect(answer.locator("em")).to_have_text("reason")
        rubric = page.locator(f".cell:has(input#{WRITTEN.id}) + .cell li")
        expect(rubric).to_have_count(len(WRITTEN.rubric))

        button = f"formgrader/api/submission/{LESSON}/ada/autograde"
        outcome = json.loads(server.fetch(button, data={}))
        assert outcome["success"], outcome
        open_submission()
        for field, value in (f"#{WRITTEN.id}", "1"), (f"#{WRITTEN.id}-comment", "Well put."):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(f"input{field}, textarea{field}", value)
                page.keyboard.press("Tab")

    assert standing(room.grade()["ada"]) == ("graded", AUTOMATIC - find("gini").points + 1)
    assert "Well put." in room.feedback("ada")
