"""Text that looks like categories and is not: a tree would learn nonsense from it in silence."""

import re
import unicodedata
from collections.abc import Iterable

NUMBER_AS_TEXT = re.compile(  # with a sign, a currency, separators, an exponent or a unit
    r"[-+−(]?[$£€¥]?\s?-?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?([-%$£€¥)]|\s[A-Za-z]{1,3})?"
)
DATE_AS_TEXT = re.compile(r"\d{1,4}[-/.](\d\d?|[A-Za-z]{3})[-/.]\d{1,4}([ T]\d.*)?")
TO_DATES = "convert it with pandas.to_datetime, adding dayfirst=True if the day comes first"
TO_NUMBERS = (
    "remove any currency or unit, then use pandas.to_numeric, or read_csv's decimal and thousands"
)
IF_MEANT = 'If the text is meant as it stands, say so with .astype("category").'


def refuse_false_categories(what: str, distinct: list[str], rows: int) -> None:
    """Refuse numbers or dates that were read as text, ids, and one word spelt two ways."""
    for pattern, kind, remedy in [
        (DATE_AS_TEXT, "dates", TO_DATES),
        (NUMBER_AS_TEXT, "numbers", TO_NUMBERS),
    ]:
        alike = {text for text in distinct if pattern.fullmatch(text.strip())}
        if alike and 2 * len(alike) >= len(distinct):
            odd = sorted(set(distinct) - alike)
            cause = f", perhaps because of {odd[0]!r} (see read_csv's na_values)" if odd else ""
            raise ValueError(
                f"{what} holds {kind} as text, such as {max(alike)!r}{cause}. "
                "The simplest remedy is to leave the column out. To learn from it, "
                f"{remedy}. {IF_MEANT}"
            )
    if len(distinct) >= 10 and len(distinct) > 0.9 * rows:
        raise ValueError(
            f"{what} has different text in nearly every row, like a name or an id, so it says "
            f"nothing about new rows. Leave the column out, or make it the index. {IF_MEANT}"
        )
    refuse_two_spellings(what, distinct)


def refuse_two_spellings(what: str, distinct: Iterable[object]) -> None:
    """Refuse "rent" beside "Rent ", which would count as different things."""
    seen: dict[str, str] = {}
    for text in sorted(text for text in distinct if isinstance(text, str)):
        if (first := seen.setdefault(plain(text), text)) != text:
            raise ValueError(
                f"{what} has both {first!a} and {text!a}, which look like one value written two "
                f"ways. Write them alike, for example with .str.strip().str.lower(). {IF_MEANT}"
            )


def plain(text: str) -> str:
    """Text without its letter case, spare spaces, closing full stop or special letter forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")
