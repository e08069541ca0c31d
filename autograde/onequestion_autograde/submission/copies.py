"""Which of the copies that `check` saved may stand for an answer."""

from onequestion.lessons.saved import SavedCheck

from .repair import Repair


def standing_copy(id: str, repair: Repair) -> SavedCheck | None:
    """The best of those whose own lines are still on the page: the others were rewritten."""
    checks = [check for check, _ in repair.saved[id] if check.copy.code]
    page = _lines("\n".join(placed.cell.source for placed in repair.edited_code)) if checks else ""
    standing = (check for check in checks if _lines(check.copy.own) in page)
    return max(standing, key=lambda check: check.score, default=None)


def _lines(code: str) -> str:
    return "".join(f"\n{line.strip()}" for line in code.split("\n") if line.strip()) + "\n"
