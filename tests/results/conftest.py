import shutil

import pytest

from downloads import LESSON, zipped
from onequestion_autograde.classroom import init
from onequestion_autograde.cli import main


@pytest.fixture(scope="session")
def empty_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty") / "class"
    init(folder, only=[LESSON])
    return folder


@pytest.fixture
def room(tmp_path, empty_class):
    return shutil.copytree(empty_class, tmp_path / "class")


@pytest.fixture
def grade(tmp_path, room):
    """Run the real command on a download and a roster, and give the folder of results."""

    def grade(files=None, roster=None, *options):
        arguments = ["grade", str(room), LESSON, *options]
        if files:
            (tmp_path / "download.zip").write_bytes(zipped(files))
            arguments += ["--from", str(tmp_path / "download.zip")]
        if roster:
            (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
            arguments += ["--roster", str(tmp_path / "roster.csv")]
        main(arguments)
        return room / "results" / LESSON

    return grade
