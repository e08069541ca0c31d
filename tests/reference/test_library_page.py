import doctest
from pathlib import Path


def test_the_examples_print_what_the_page_says():
    page = Path(__file__).parents[2] / "docs" / "library.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed
