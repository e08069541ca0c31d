"""A lesson on Colab: its first cell, the versions there, and the file that comes back."""

import json
import shutil
import sys

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from editing import MODEL
from notebooks import WRONG, Notebook, grade_all
from onequestion_autograde.synthetic import answered
from publishing import commit, environment, make, own_class, run
from teaching import LESSON, Class

# Of googlecolab/backend-info's pip-freeze.txt, at commit 003ff57, those that a lesson touches.
PYTHON = "python3.13"
VERSIONS = """
    beautifulsoup4==4.13.5 ipykernel==6.17.1 ipython==7.34.0 ipython-genutils==0.2.0
    ipywidgets==7.7.1 jupyter_client==7.4.9 jupyter_core==5.9.1 jupyter_server==2.20.0
    matplotlib==3.10.0 matplotlib-inline==0.2.2 nbconvert==7.17.2 notebook==6.5.7 numpy==2.1.3
    pandas==2.2.3 pillow==11.3.0 psutil==5.9.5 pyzmq==27.0.2 scikit-learn==1.6.1
    scipy==1.16.3 setuptools==80.10.2 tornado==6.6 traitlets==5.7.1 widgetsnbextension==3.6.10
"""


def as_colab_saves_it(notebook):
    notebook = json.loads(json.dumps(notebook))
    for cell in notebook["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
    kernel = {"name": "python3", "display_name": "Python 3"}
    return notebook | {"nbformat_minor": 0, "metadata": {"colab": {}, "kernelspec": kernel}}


def lesson_in(folder):
    return nbformat.read(folder / "course" / f"{LESSON}.ipynb", 4)


@pytest.mark.parametrize("url", ["", "https://github.com/ada/stats101"])
def test_the_first_cell_changes_no_mark_or_note(tmp_path, url):
    room = Class(tmp_path / "class")
    first = lesson_in(make(room, tmp_path / "handout", "--url", url)).cells[0]
    assert "google.colab" in first.source
    returned = Notebook(gini=WRONG)
    returned.cells.insert(0, first | {"execution_count": 1})
    files = {f"Copy of {LESSON}.ipynb": json.dumps(as_colab_saves_it(returned.json))}
    colab, laptop = grade_all(room, {"colab": files, "laptop": Notebook(gini=WRONG)}).values()
    assert colab.lost == laptop.lost == {"gini"} and not colab.held
    assert (colab.reasons, colab.texts) == (laptop.reasons, laptop.texts)
    assert "cell" not in colab.notes.lower()


def execute(notebook, python, folder, *options):
    """Run it from the top, as Colab does: in a folder that does not hold it."""
    spec = folder.parent / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True, exist_ok=True)
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}", *options]
    spec.write_text(json.dumps({"argv": argv, "env": {"PYTHONPATH": ""}, "language": "python"}))
    kernel = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(spec.parents[1])])
    )
    folder.mkdir(exist_ok=True)
    client = NotebookClient(notebook, kernel, timeout=600)
    return client.execute(cwd=str(folder), cleanup_kc=True)


def test_the_first_cell_does_nothing_elsewhere(tmp_path):
    notebook = lesson_in(make(Class(tmp_path / "class"), tmp_path / "handout"))
    del notebook.cells[1:]
    assert execute(notebook, sys.executable, tmp_path / "here").cells[0].outputs == []
    assert not any((tmp_path / "here").iterdir())


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """The commands of an environment like Colab's, whose kernels import `google.colab`."""
    home = tmp_path_factory.mktemp("colab")
    commands = environment(home / "env", "pip", *VERSIONS.split(), python=PYTHON)
    (stand_in := home / "env/lib" / PYTHON / "site-packages/google/colab").mkdir(parents=True)
    (stand_in / "__init__.py").touch()
    return commands


def on_colab(commands, notebook, folder):
    start = "--IPKernelApp.exec_lines=import google.colab"
    return execute(notebook, commands / "python", folder, start)


def installed(commands):
    return set(run(commands / "pip", "list", "--format=freeze", env={}).split())


@pytest.mark.installs
@pytest.mark.parametrize("published", ["in a repository", "as a zip"])
def test_a_lesson_runs_with_colabs_versions_and_upgrades_nothing(colab, tmp_path, published):
    room, folder, content = (
        own_class(tmp_path / "class"),
        tmp_path / "handout",
        tmp_path / "content",
    )
    if published == "as a zip":
        shutil.make_archive(content / "stats101", "zip", tmp_path, make(room, folder).name)
    else:
        commit(make(room, folder, "--url", folder.as_uri()))
    notebook = lesson_in(folder)
    answers = {cell["id"]: cell["source"] for cell in answered(LESSON).notebook["cells"]}
    answers["majority_share"] = f"def majority_share(labels):\n    return {MODEL}"
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    notebook.cells.append(nbformat.v4.new_code_cell("assert 'apple' in open('fruit.csv').read()"))

    run(colab / "pip", "uninstall", "--yes", "onequestion", env={})
    before = installed(colab)
    notebook = on_colab(colab, notebook, content)
    assert installed(colab) - before == {"onequestion==0.2.1"} and before < installed(colab)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    shown = json.dumps(outputs)
    assert "widget-view" in shown and shown.count('data-score=\\"1\\"') == shown.count("data-score")

    files = {f"{LESSON}.ipynb": json.dumps(as_colab_saves_it(notebook))}
    graded = grade_all(room, {"ada": files})["ada"]
    assert not graded.lost and not graded.notes and float(graded.row["majority_share"]) == 2


@pytest.mark.installs
def test_installing_the_whole_handout_upgrades_nothing_either(colab, tmp_path):
    folder = make(Class(tmp_path / "class"), tmp_path / "handout")
    report = run(colab / "pip", "install", "--quiet", "--dry-run", "--report=-", folder)
    added = {each["metadata"]["name"].lower() for each in json.loads(report)["install"]}
    present = {line.partition("==")[0].lower() for line in installed(colab)}
    assert added & present <= {"onequestion"}
