"""Find where an answer is wrong: by small edits that make it right, or else by weaker clues."""

import ast
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

from onequestion.marking import edits, loose_ends
from onequestion.marking.bench import BROKEN, Bench, Known, Repair, Test, is_right
from onequestion.marking.edits import Edit
from onequestion.marking.replica import Replica
from onequestion.marking.spec import Function, Mistake
from onequestion.marking.trial import Trial
from onequestion.marking.values import copied

# The likeliest first. An edit further down can often make up for a slip of a kind above it.
LIKELY = [
    *("loop", "removed", "comparison", "operator", "constant", "function", "order", "exchanged"),
    *("disorder", "brackets", "negated"),
]
KINDS = [
    *LIKELY,
    *("name", "statement", "moved", "deleted", "condition", "name for a number", "tool"),
    *("added", "combined", "copied", "joined"),
]
DRASTIC = ("condition", "deleted")  # these turn any code into a mistake such as "never splits"
LOSSLESS = ("comparison", "operator", "order")  # other kinds often make the mistake that is left
RESERVE = 20_000  # the least budget for each late stage, whatever the earlier ones have used
PAIRS = 500

Clue = tuple[str, Sequence[Any]]  # as `pointing` knows it, and the nodes that it points to


def places(
    replica: Replica, trial: Trial, failing: Sequence[Test], known: Sequence[Mistake]
) -> dict[str, Any]:
    """The suspect parts of the source, and how many edits mend it or else what the clue is."""
    search = _Search(replica, trial, failing, known)
    if not search.watch_it_fail():
        return {}
    repairs = search.repairs()
    found: dict[str, Any] = {"edits": len(repairs[0]) if repairs else 0}
    # Where edits on different lines each mend it, any of those lines may be the slip.
    suspects: Sequence[Any] = [edit.suspect for repair in repairs for edit in repair]
    if found["edits"] == 1:
        found["clue"] = repairs[0][0].kind
        found["edges_too"] = search.passes_all(search.edited(*repairs[0]), search.edges)
    elif repairs:  # with one of two slips mended, what is left may be a mistake that has a name
        suspects = sorted(suspects, key=lambda node: node.lineno)
        left = (search.resembles(search.edited(edit), search.known) for edit in repairs[0][::-1])
        found["mistakes"] = [mistake.finding.id for mistake in left if mistake]
    else:
        found["clue"], suspects = search.loose_end or search.weaker_clue()
    firsts = (next(same) for _, same in itertools.groupby(suspects, lambda node: node.lineno))
    return found | {"places": [replica.describe(node) for node in firsts][:2]}


class _Search(Bench):
    def __init__(
        self, replica: Replica, trial: Trial, failing: Sequence[Test], known: Sequence[Mistake]
    ) -> None:
        super().__init__(replica, trial, failing)
        self.known: Known = [(mistake, run) for mistake in known for run in mistake.versions]
        self.functions = [found.node for found in replica.definitions.values()]
        self.noting = replica.noting()
        self.sorts: dict[ast.expr, str] = {}  # of the value of each expression that has run
        self.idle: set[Any] = set()  # the expressions that the first failure never reaches
        self.named: Mistake | None = None  # the known mistake that it is, as it stands
        self.loose_end: Clue | None = None
        self.results: dict[Edit, Any] = {}  # of each edit alone, on the first failure
        self.helpful: list[Any] = []  # where one edit does some good

    def watch_it_fail(self) -> bool:
        """Learn what the expressions hold, and look for loose ends. False if it passes."""
        sorts, held = self.sorts, {}

        def note(node: ast.expr, value: Any) -> Any:
            sorts.setdefault(node, _sort(value.__class__))
            held[getattr(node, "id", "")] = value
            return value

        result = self.first_failure(self.noting(note))
        if not self.failing or self.budget <= 0:
            return False
        if result is not BROKEN:
            self.idle = {node for f in self.functions for node in edits.values(f)} - sorts.keys()
        self.result(self.noting(note), self.failing[-1], self.glance)
        filled = {id for id, x in held.items() if isinstance(x, list | dict | set) and x}
        self.loose_end = loose_ends.surest(self.functions, filled, gives_none=result is None)
        return True

    def repairs(self) -> list[Repair]:
        """The repairs of the simplest sort that there are, the likeliest first."""
        texts = sorted(_keys([self.trial.cases[-1], self.trial.wanted[-1]]))
        changes = self._edits(edits.replacements, texts, self.replica.tools)
        likely = [edit for edit in changes if edit.kind in LIKELY]
        found = self._singles(likely) or self._singles(changes)
        if found or (self.loose_end and self.loose_end[0] == "open_end"):
            return found
        # An answer that is just a known mistake will be told so, and is not worth a long search.
        self.named = self.resembles(self.noting(lambda _, value: value), self.known)
        if self.named:
            self.budget = min(self.budget, RESERVE)
        # What is missing most likely uses whatever has been left unread.
        unread = {edits.bound(node) for f in self.functions for node in loose_ends.unread(f)}
        to_hand = self.sorts, self.replica.helpers
        added = self._edits(edits.additions, *to_hand, texts)
        if unread:
            found = self._singles(edit for edit in added if unread & edit.brings)
            found = found or self._singles(self._edits(edits.insertions, *to_hand, unread))
        if found or self.loose_end or (found := self._singles(added)) or self.named:
            return found
        self.budget = max(self.budget, RESERVE)
        spoilt = len(self.failing) > len(self.passing)
        halves = (spoilt and self._leaving_a_known_mistake()) or self._improving()
        aided = ((a, b) for b in changes + added for a in halves if a != b)
        blind = ((a, b) for i, b in enumerate(likely) for a in likely[:i] if a.line != b.line)
        if found := self._mending(aided) or self._mending(itertools.islice(blind, PAIRS)):
            return found
        self.budget = max(self.budget, RESERVE)
        return self._singles(self._edits(edits.insertions, *to_hand, set()))

    def weaker_clue(self) -> Clue:
        self.budget = 0 if self.named else RESERVE // 2
        spare: list[ast.expr] = [node for f in self.functions for node in loose_ends.spare(f)]
        bare = (node for f in self.functions for node in loose_ends.bare_tests(f))
        spare += [node for node in bare if self.sorts.get(node) in ("number", "other")]
        if not spare and (found := self._wrong_value()):
            return "wrong_value", [found]
        # A line that holds most of the code holds most of the slips.
        lines = Counter(node.lineno for node in self.sorts)
        busiest = [node for node in self.sorts if lines[node.lineno] >= 0.6 * len(self.sorts)]
        return "guess", spare or self.helpful or busiest[-1:]

    def _edits(self, of: Callable[..., Iterable[Edit]], *args: Any) -> list[Edit]:
        every = (edit for function in self.functions for edit in of(function, *args))
        return sorted(self.affordable(every), key=lambda edit: KINDS.index(edit.kind))

    def _singles(self, candidates: Iterable[Edit]) -> list[Repair]:
        untried = (edit for edit in candidates if edit not in self.results)
        return self._mending((edit,) for edit in untried if not self.idle.issuperset(edit.changes))

    def _mending(self, repairs: Iterable[Repair]) -> list[Repair]:
        """Those that leave nothing wrong, as far as the first two that are on different lines."""
        found: list[Repair] = []
        for repair, edited in self.compiled(iter(repairs)):
            if found and repair[0].line == found[0][0].line:
                continue
            result = self.result(edited, self.failing[0], self.glance)
            if len(repair) == 1:
                self.results[repair[0]] = result
            if is_right(self.failing[0], result) and self.passes_all(edited, self.others):
                found.append(repair)
                if len(found) * len(repair) == 2:
                    break
        return found

    def _improving(self) -> list[Edit]:
        """The two edits that mend most failures and break nothing."""
        some, left = self.failing[:12], {}
        for edit, result in self.results.items():
            if self.budget > 0 and is_right(some[0], result):
                edited = self.edited(edit)
                if self.passes_all(edited, self.passing):
                    left[edit] = sum(not self.passes(edited, test) for test in some)
        best = sorted(left, key=left.__getitem__)[:2]
        self.helpful = [edit.suspect for edit in best[:1] if 2 * left[edit] <= len(some)]
        return best

    def _leaving_a_known_mistake(self) -> list[Edit]:
        """Where both slips spoil every case, mending one shows only in that the other is known."""
        found: dict[int, Edit] = {}
        varies = functools.cache(self._varies)
        first, seen = self.failing[0], {repr(result): result for result in self.results.values()}

        @functools.cache
        def possible(text: str) -> Known:
            alike = self.matching(first, seen[text], self.known)
            return [(mistake, run) for mistake, run in alike if varies(run)]

        for edit, result in self.results.items():
            if self.budget <= 0 or len(found) == 2:
                break
            if edit.kind in DRASTIC or edit.line in found:
                continue
            if self.resembles(self.edited(edit), possible(repr(result))):
                found[edit.line] = edit
        self.helpful = [edit.suspect for edit in found.values() if edit.kind in LOSSLESS]
        return list(found.values())

    def _varies(self, run: Function) -> bool:
        """Whether a mistake's results differ enough that no edit matches them by accident."""
        trial = self.trial
        some = trial.indices[:: max(1, len(trial.cases) // 8)]
        given = {repr(trial.results(run, i)) for i in some}
        return 2 * len(given) >= len({repr(trial.wanted[i]) for i in some})

    def _wrong_value(self) -> ast.expr | None:
        """The first expression that need only give a part of the right result to mend it."""
        tests = self.failing[: len(self.failing) // 2 + 1][:8][-3:]
        feeds = [_parts(trial.wanted[i]) for trial, i in tests]
        ends = {n.lineno for n in ast.walk(self.functions[0]) if isinstance(n, ast.Return)}
        # That a returned variable is wrong says no more than the result does.
        nodes = [n for n in self.sorts if not (isinstance(n, ast.Name) and n.lineno in ends)]
        nodes.sort(key=lambda node: node.lineno)
        for node, key in itertools.product(nodes, feeds[0]):
            if all(
                self.budget > 0 and key in parts and self.passes(self._fed(node, parts[key]), test)
                for test, parts in zip(tests, feeds)
            ):
                return node
        return None

    def _fed(self, node: ast.expr, values: list[Any]) -> Function:
        feed = itertools.cycle(copied(values))
        return self.noting(lambda at, value: next(feed) if at is node else value)


@functools.lru_cache
def _sort(kind: Any) -> str:
    sorts = {Number: "number", str: "other", Mapping: "mapping", Iterable: "collection"}
    otherwise = "function" if "__call__" in dir(kind) else "other"
    return next((sort for base, sort in sorts.items() if issubclass(kind, base)), otherwise)


def _parts(result: Any) -> dict[Any, list[Any]]:
    """Each part of a result, and the items of each list, which a loop may give in turn."""
    parts = dict(enumerate(result)) if isinstance(result, tuple) else result
    parts = parts if isinstance(parts, dict) else {}
    lists = {(key, ...): x for key, x in [(None, result), *parts.items()] if isinstance(x, list)}
    return {key: [part] for key, part in parts.items()} | lists


def _keys(value: Any) -> set[str]:
    """The names in any dictionaries, which a student may have mistyped."""
    if isinstance(value, dict):
        return {key for key in value if isinstance(key, str)} | _keys(list(value.values()))
    return set().union(*map(_keys, value)) if isinstance(value, list | tuple) else set()
