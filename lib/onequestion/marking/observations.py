"""A probe's JSON, read back without trusting it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from onequestion.marking.values import MAX_TEXT, decode
from onequestion.marking.verdict import State, Verdict

MALFORMED = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
UNREADABLE = Verdict(State.NOT_YET, "The result of this answer could not be read.")


@dataclass(frozen=True)
class Raised:
    """An exception, standing where a result would be."""

    type: str
    message: str
    line: int = 0
    source: str = ""
    inside: bool = (
        False  # it began in the course's library or an earlier answer, which that line calls
    )

    @classmethod
    def read(cls, data: Any) -> "Raised":
        kind, message, source = (
            " ".join(str(data[key])[:MAX_TEXT].replace("`", "'").split())
            for key in ("type", "message", "source")
        )
        return cls(kind, message, int(data["line"]) % 10**6, source, bool(data.get("inside")))


class Call(NamedTuple):
    result: Any  # a plain value, or Raised
    printed: str
    changed: bool
    borrowed: bool

    @classmethod
    def read(cls, data: Any) -> "Call":
        result = Raised.read(data["error"]) if "error" in data else decode(data["value"])
        printed = str(data.get("printed", ""))[-MAX_TEXT:]
        return cls(result, printed, bool(data.get("changed")), bool(data["borrowed"]))


@dataclass(frozen=True)
class Attempt:
    """One function's calls on the cases, and its results on each ladder as far as it climbed."""

    calls: list[Call]
    climbs: list[list[Any]]

    @classmethod
    def read(cls, data: Any) -> "Attempt":
        climbs = [[Call.read(call).result for call in climb] for climb in data.get("climbs", [])]
        return cls([Call.read(call) for call in data["calls"]], climbs)


@dataclass(frozen=True)
class Code:
    """What was seen of the answer itself."""

    words: set[str]
    reads_arguments: bool
    hoards: bool  # something outside the function grew while it was tried
    unused: dict[int, str]  # parameters, by position
    taken: set[str]  # earlier answers whose names now hold something else

    @classmethod
    def read(cls, data: Any) -> "Code":
        words = set(map(str, data["words"]))
        unused = {int(at): name[:40] for at, name in data.get("unused", []) if name.isidentifier()}
        taken = set(map(str, data.get("taken", [])))
        return cls(words, bool(data["reads_arguments"]), bool(data.get("hoards")), unused, taken)
