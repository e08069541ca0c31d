"""Where the notebooks are: inside the installed package, or live in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "course").is_dir() else _PACKAGE.parents[1]

COURSE = _ROOT / "course"
SOLUTIONS = _ROOT / "solutions"
JUPYTER = _PACKAGE / "jupyter"  # the settings and kernel that make a student's view
CONTENTS_PAGE = "00_start_here.ipynb"
