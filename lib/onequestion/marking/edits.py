"""Small edits to Python code. One may mend a wrong answer, and most break a right one."""

import ast
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

N = TypeVar("N", bound=ast.AST)
Code = ast.expr | ast.stmt

OPERATORS = [
    (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.FloorDiv),
    (ast.Mod, ast.Div, ast.FloorDiv),
    (ast.BitXor, ast.Pow),
    (ast.BitAnd, ast.BitOr),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.And, ast.Or),
]
FUNCTIONS = [
    ("min", "max", "sum", "len", "mean"),
    ("any", "all"),
    ("sorted", "set", "list", "reversed"),
    ("keys", "values", "items"),
    ("log", "log2", "log10", "sqrt"),
    ("append", "extend"),
    ("count", "index"),
    ("argmin", "argmax"),
    ("floor", "ceil", "round", "int", "float"),
    ("choice", "choices", "sample"),
    ("randint", "randrange"),
    ("combinations", "permutations", "combinations_with_replacement"),
    ("bisect_left", "bisect_right"),
]
# What may have been left out around a value `_`, by its sort. `N` is each variable that holds a
# number, `C` each that holds a collection, and `F` each function that the answer has to hand.
AROUND = {
    "number": "_ + 1; _ - 1; -_; 1 - _; _ ** 2; _ * 2; _ / 2; abs(_); log2(_); sqrt(_); C[_]; "
    "_ / N; _ * N; _ / len(C); _ - N; N - _; _ + N; _ * len(C); _ % N",
    "mapping": "_.values(); _.items(); len(_); [_]",
    "function": "_(); _(C)",
    "collection": "len(_); sum(_); set(_); sorted(_); sorted(set(_)); list(_); max(_); min(_); "
    "mean(_); F(_); _[0]; _[-1]; _[1:]; _[:-1]; _[::-1]; range(len(_)); _[N]; _ + C; _[N:]; "
    "_[:N]; C.index(_)",
}
_AROUND = [
    (sort, ast.parse(form, mode="eval").body, next((slot for slot in "NCF" if slot in form), ""))
    for sort, forms in AROUND.items()
    for form in forms.split("; ")
]
_ARITHMETIC = (ast.Mult, ast.Div, ast.Add, ast.Sub)
_ITEMS = ["{}[{}]", "{}.count({})"]
_UNMOVABLE = (ast.Break, ast.Continue, ast.Global, ast.Nonlocal, ast.FunctionDef, ast.ClassDef)
_ATOMS = (ast.Name, ast.Constant)
_LOOPS = (ast.For, ast.While)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)


@dataclass(frozen=True, eq=False)
class Edit:
    """Each change replaces an expression by an expression, or a statement by a list of them."""

    kind: str
    suspect: Code  # what a student is asked to look at
    changes: Mapping[Code, Any]

    @property
    def line(self) -> int:
        return self.suspect.lineno

    @property
    def brings(self) -> set[str]:
        """The names in the expression that takes the suspect's place."""
        return names_in(self.changes[self.suspect])


def rebuilt(node: N, visit: Callable[[Any], Any]) -> N:
    """A copy of the node with each child visited. A list in a list's place is spliced in."""
    fields = {}
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            visited = [visit(item) if isinstance(item, ast.AST) else item for item in value]
            value = [x for item in visited for x in (item if isinstance(item, list) else [item])]
        elif isinstance(value, ast.AST) and value._fields:
            value = visit(value)
        fields[name] = value
    return type(node)(**fields, **({"lineno": 1, "col_offset": 0} if node._attributes else {}))


def but(node: N, **fields: Any) -> N:
    """A copy with some fields replaced, which shares the rest."""
    return type(node)(**vars(node) | fields)


def name(id: str) -> ast.Name:
    return ast.Name(id, ast.Load())


def variables(function: ast.AST) -> list[str]:
    """The parameters, and the names that are assigned."""
    return list(dict.fromkeys(filter(None, map(bound, ast.walk(function)))))


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def bound(node: ast.AST) -> str:
    """The variable to which the node gives a value, if any."""
    if isinstance(node, ast.Name) and not _is_read(node):
        return node.id
    return node.arg if isinstance(node, ast.arg) else ""


def _in_reach(function: ast.AST) -> Mapping[int, Iterable[str]]:
    """The variables that can have a value on each line, in the order that they are written."""
    found: dict[int, dict[str, None]] = defaultdict(dict)

    def visit(node: Any, scope: Any) -> None:
        if id := bound(node):
            first = node.lineno if isinstance(scope, ast.FunctionDef) else scope.lineno
            for line in range(first, scope.end_lineno + 1):
                found[line][id] = None
        inner = isinstance(node, (ast.FunctionDef, ast.Lambda, *_COMPREHENSIONS))
        for child in ast.iter_child_nodes(node):
            visit(child, node if inner else scope)

    visit(function, function)
    return found


def _is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def values(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions that any other could stand in for, the outermost first."""
    for field, content in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "pattern"):
            continue
        for child in content if isinstance(content, list) else [content]:
            if not isinstance(child, ast.AST) or isinstance(child, ast.JoinedStr | ast.Raise):
                continue
            if isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant):
                continue  # a docstring
            if isinstance(child, ast.expr) and _is_value(child):
                yield child
            yield from values(child)


def _is_value(node: ast.expr) -> bool:
    parts = node.elts if isinstance(node, ast.Tuple) else []
    sliced = any(isinstance(part, ast.Slice) for part in parts)
    return _is_read(node) and not sliced and not isinstance(node, ast.Starred | ast.Slice)


def _others(item: Any, families: Iterable[Sequence[Any]]) -> list[Any]:
    alike = (other for family in families if item in family for other in family)
    return [other for other in dict.fromkeys(alike) if other != item]


def _swapped(items: list[Any]) -> Iterator[list[Any]]:
    for i, j in itertools.combinations(range(min(len(items), 5)), 2):
        yield [{i: items[j], j: items[i]}.get(at, item) for at, item in enumerate(items)]
    if len(items) == 4:  # two pairs
        yield from ([items[i] for i in order] for order in [(2, 3, 0, 1), (1, 0, 3, 2)])


def replacements(
    function: ast.AST, texts: Iterable[str] = (), tools: Iterable[str] = ()
) -> Iterator[Edit]:
    """Edits that change, move or remove. `texts` may replace a string, and `tools` a function."""
    nodes = list(values(function))
    written = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    callees = [n.func for n in nodes if isinstance(n, ast.Call)]
    fields = [n.attr for n in nodes if isinstance(n, ast.Attribute) and n not in callees]
    reach, strings = _in_reach(function), list(dict.fromkeys([*written, *texts]))
    twins: dict[str, list[Code]] = defaultdict(list)
    for node in nodes:
        twins[ast.dump(node)].append(node)
    for node in nodes:
        names = list(reach[node.lineno])
        found: Iterable[tuple[str, ast.expr]]
        if isinstance(node, ast.Constant):
            found = _constants(node, strings, names)
        elif isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant):
            found = [*_parts(node), *(("name for a number", name(other)) for other in names)]
        elif isinstance(node, ast.Name) and node.id in names and node not in callees:
            found = [("name", name(other)) for other in names if other != node.id]
        elif isinstance(node, ast.Name):
            found = [("function", name(other)) for other in _others(node.id, FUNCTIONS)]
            found += [("tool", name(tool)) for tool in tools if node in callees]
        elif isinstance(node, ast.Attribute):
            others = _others(node.attr, [*FUNCTIONS, fields])
            found = [("function", but(node, attr=other)) for other in others]
        else:
            found = itertools.chain(_parts(node), _operators(node), _orders(node, names))
        edits = [Edit(kind, node, {node: new}) for kind, new in found]
        yield from edits
        # A slip is often copied with its line. Too many names recur for this to pay with them.
        same = twins[ast.dump(node)] if node in callees or not isinstance(node, _ATOMS) else []
        for edit in edits if same[1:] and same[0] is node else ():
            yield Edit(edit.kind, node, dict.fromkeys(same, edit.changes[node]))
    for owner in ast.walk(function):
        yield from _conditions(owner)
        if isinstance(owner, ast.For | ast.comprehension) and isinstance(owner.iter, ast.Name):
            distinct = ast.Call(name("set"), [owner.iter], [])
            yield Edit("loop", owner.iter, {owner.iter: distinct})
        for block in (getattr(owner, field, None) for field in ("body", "orelse")):
            if isinstance(block, list):
                yield from _statements(block, reach)
                yield from _moves(block)
                yield from _chains(block)
    counts = [node for node in ast.walk(function) if isinstance(node, ast.AugAssign)]
    for a, b in itertools.combinations(sorted(counts, key=lambda node: node.lineno), 2):
        yield Edit("exchanged", a, {a: [but(a, target=b.target)], b: [but(b, target=a.target)]})


def _constants(
    node: ast.Constant, strings: list[str], names: list[str]
) -> Iterator[tuple[str, ast.expr]]:
    value: Any = node.value
    others: list[Any] = []
    if isinstance(value, bool):
        others = [not value]
    elif isinstance(value, int | float):
        others = [value + 1, value - 1, 0, 1, 2, -1, *[0.5, 1e-12] * isinstance(value, float)]
        yield from (("name for a number", name(other)) for other in names)
    elif isinstance(value, str):
        others = [*strings, *["-inf"] * (value == "inf"), *["inf"] * (value == "-inf")]
    for other in dict.fromkeys(others):
        if other != value:
            negative = isinstance(other, int | float) and other < 0  # `-1 ** 2` needs brackets
            constant = ast.Constant(-other if negative else other)
            yield "constant", ast.UnaryOp(ast.USub(), constant) if negative else constant


def _parts(node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    """The expression without something that was wrapped round it, or added to it."""
    parts: list[ast.expr] = []
    match node:
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            parts = [left, right]
        case ast.UnaryOp(_, inner) | ast.List([inner]) | ast.Tuple([inner]):
            parts = [inner]
        case ast.Subscript(inner, index):
            parts = [inner, *[index] * _is_value(index)]
        case ast.BoolOp(_, operands):
            for i in range(len(operands)):
                rest = operands[:i] + operands[i + 1 :]
                parts.append(but(node, values=rest) if rest[1:] else rest[0])
        case ast.Call(callee, args, keywords):
            parts = [arg for arg in args if _is_value(arg)]
            parts += [callee.value] if isinstance(callee, ast.Attribute) else []
            parts += [but(node, keywords=[k for k in keywords if k is not x]) for x in keywords]
            parts += [but(node, args=args[:-1]), but(node, args=args[1:])] if args[1:] else []
    return (("removed", part) for part in parts)


def _operators(node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(node, ast.BinOp | ast.BoolOp):
        for other in _others(type(node.op), OPERATORS):
            yield "operator", but(node, op=other())
    elif isinstance(node, ast.Compare):
        for i, op in enumerate(node.ops):
            for other in _others(type(op), OPERATORS):
                yield "comparison", but(node, ops=[*node.ops[:i], other(), *node.ops[i + 1 :]])
    match node:
        case ast.BinOp(ast.BinOp(a, first, b), second, c):
            yield "brackets", ast.BinOp(a, first, ast.BinOp(b, second, c))
    match node:
        case ast.BinOp(a, first, ast.BinOp(b, second, c)):
            yield "brackets", ast.BinOp(ast.BinOp(a, first, b), second, c)
        case ast.ListComp(item, loops):
            yield "brackets", ast.SetComp(item, loops)
        case ast.SetComp(item, loops):
            yield "brackets", ast.ListComp(item, loops)


def _orders(node: ast.expr, names: list[str]) -> Iterator[tuple[str, ast.expr]]:
    found: Iterable[ast.expr] = []
    match node:
        case ast.BinOp(left, op, right) if not isinstance(op, ast.Mult):
            found = [ast.BinOp(right, op, left)]
        case ast.Call():
            found = (but(node, args=args) for args in _swapped(node.args))
        case ast.Tuple() | ast.List():
            found = (but(node, elts=items) for items in _swapped(node.elts))
        case ast.Dict():
            found = (but(node, values=items) for items in _swapped(node.values))
        case ast.Subscript(_, ast.Slice(lower, upper, step)):
            found = [but(node, slice=ast.Slice(upper, lower, step))]
    if isinstance(node, _COMPREHENSIONS):
        first, *rest = node.generators
        found = (but(node, generators=[loop, *rest]) for loop in _unpacked(first, first.target))
    # Variables that stand in the order in which they were introduced are probably meant so.
    items = node.args if isinstance(node, ast.Call) else getattr(node, "elts", [])
    ids = [getattr(item, "id", "") for item in items]
    kind = "disorder" if ids and ids == [id for id in names if id in ids] else "order"
    return ((kind, new) for new in found)


def _unpacked(node: N, target: ast.expr) -> Iterator[N]:
    """The loop or assignment with two of the names that it unpacks into exchanged."""
    for items in _swapped(target.elts) if isinstance(target, ast.Tuple) else []:
        new = but(target, elts=items)
        yield but(node, targets=[new]) if isinstance(node, ast.Assign) else but(node, target=new)


def _conditions(node: ast.AST) -> Iterator[Edit]:
    tests = node.ifs if isinstance(node, ast.comprehension) else []
    for test in [node.test] if isinstance(node, ast.If | ast.IfExp | ast.While) else tests:
        yield Edit("negated", test, {test: ast.UnaryOp(ast.Not(), test)})
        for always in (True, False):
            yield Edit("condition", test, {test: ast.Constant(always)})


def _statements(block: list[ast.stmt], reach: Mapping[int, Iterable[str]]) -> Iterator[Edit]:
    for node in block:
        names = list(reach[node.lineno])
        forms: list[ast.stmt] = []
        match node:
            case ast.AugAssign(target, op, value):
                forms = [but(node, op=other()) for other in _others(type(op), OPERATORS)]
                forms.append(ast.Assign([target], value))
                forms += [but(node, target=other) for other in _retargeted(target, names)]
            case ast.Assign([ast.Name() | ast.Subscript() as target], value):
                forms = [ast.AugAssign(target, op(), value) for op in (ast.Add, ast.Sub)]
                forms += [but(node, targets=[other]) for other in _retargeted(target, names)]
                forms += [ast.Expr(value), ast.Return(value)]
            case ast.Assign([target]) | ast.For(target):
                yield from (
                    Edit("disorder", node, {node: [new]}) for new in _unpacked(node, target)
                )
            case ast.Expr(ast.Call(ast.Name("print"), args)):
                forms = [ast.Return(arg) for arg in args if _is_value(arg)]
                forms += [ast.Return(ast.Tuple(args, ast.Load()))] if args[1:] else []
            case ast.Expr(ast.Constant()):
                continue
            case ast.Expr(value):
                forms = [ast.Return(value)]
                read = [n for n in ast.walk(value) if isinstance(n, ast.Name) and n.id in names]
                forms += [ast.Assign([ast.Name(n.id, ast.Store())], value) for n in read[:1]]
                keeping = (ast.Attribute(name(id), "append", ast.Load()) for id in names)
                forms += [ast.Expr(ast.Call(keep, [value], [])) for keep in keeping]
            case ast.Break():
                forms = [ast.Continue()]
            case ast.Continue():
                forms = [ast.Break()]
            case ast.If(test, body, []):
                forms = [ast.While(test, body, [])]
            case ast.While(test, body, []) if _can_move(node):
                forms = [ast.If(test, body, [])]
        yield from (Edit("statement", node, {node: [form]}) for form in forms)
        if not hasattr(node, "body") and not isinstance(node, ast.Global | ast.Nonlocal):
            yield Edit("deleted", node, {node: [ast.Pass()]})


def _retargeted(target: ast.expr, names: list[str]) -> list[ast.Name]:
    own = target.id if isinstance(target, ast.Name) else None
    return [ast.Name(other, ast.Store()) for other in names if own and other != own]


def _can_move(node: ast.stmt) -> bool:
    return not any(isinstance(inner, _UNMOVABLE) for inner in ast.walk(node))


def _moves(block: list[ast.stmt]) -> Iterator[Edit]:
    """A statement indented too far or not far enough, or on the wrong side of its neighbour."""

    def move(node: ast.stmt, beside: ast.stmt, *, before: bool = False) -> Iterator[Edit]:
        if _can_move(node):
            placed = [node, beside] if before else [beside, node]
            yield Edit("moved", node, {node: [ast.Pass()], beside: placed})

    for node, following in zip(block, [*block[1:], None]):
        if isinstance(node, (ast.If, *_LOOPS)):
            last = (node.orelse or node.body)[-1]
            yield from move(last, node)
            if isinstance(last, (ast.If, *_LOOPS)):
                yield from move((last.orelse or last.body)[-1], node)
            yield from move(following, last) if following else ()
            if isinstance(node, _LOOPS):
                yield from move(node.body[0], node, before=True)
                for earlier in block[: block.index(node)]:
                    if isinstance(earlier, ast.Assign):
                        yield from move(earlier, node.body[0], before=True)
        if following and not isinstance(node, ast.Expr | ast.Return):
            yield from move(node, following)


def _chains(block: list[ast.stmt]) -> Iterator[Edit]:
    """`if` where `elif` is needed."""
    for _, run in itertools.groupby(block, type):
        tests = [node for node in run if isinstance(node, ast.If)]
        if tests[1:] and not any(node.orelse for node in tests[:-1]):
            chain = tests[-1]
            for node in reversed(tests[:-1]):
                chain = but(node, orelse=[chain])
            gone: dict[Code, Any] = {node: [ast.Pass()] for node in tests[1:]}
            yield Edit("statement", tests[1], gone | {tests[0]: [chain]})


def additions(
    function: ast.AST, sorts: Mapping[ast.expr, str], helpers: Iterable[str], texts: Iterable[str]
) -> Iterator[Edit]:
    """Edits that put a little round a value. `sorts` has the sort of each expression's value."""
    reach, operands = _in_reach(function), _operands(function, sorts)
    choices = {"": [""], "F": helpers, **dict(zip("NC", _held(function, sorts)))}
    for node, text in itertools.product((n for n in operands if sorts[n] == "mapping"), texts):
        yield Edit("added", node, {node: ast.Subscript(node, ast.Constant(text), ast.Load())})
    for (sort, form, slot), node in itertools.product(_AROUND, operands):
        if sorts[node] == sort and not isinstance(node, ast.Constant):
            kind = "combined" if slot in ("N", "C") else "added"
            for other in choices[slot]:
                if kind == "added" or other in reach[node.lineno]:
                    yield Edit(kind, node, {node: _filled(form, {"_": node, slot: name(other)})})


def insertions(
    function: ast.AST, sorts: Mapping[ast.expr, str], helpers: Iterable[str], using: set[str]
) -> Iterator[Edit]:
    """Edits that bring in a whole term, with one of the variables in `using` if there are any.

    What belongs in one place is often written in another, or is a plain use of a collection.
    """
    reach, nodes = _in_reach(function), list(values(function))
    numbers, collections = _held(function, sorts)
    usual = {*itertools.chain(*FUNCTIONS), "range", "zip", "enumerate", "print"}
    called = {n.id for n in nodes if isinstance(n, ast.Name) and sorts.get(n) == "function"}
    calls = dict.fromkeys(["len", "sum", *helpers, *sorted(called - usual)])
    plain = [*using, *(f"{f}({c})" for f in calls for c in collections)]
    plain += [form.format(c, n) for form in _ITEMS for c in collections for n in numbers if c != n]
    terms = {text: ast.parse(text, mode="eval").body for text in sorted(plain)}
    terms |= {
        ast.unparse(n): n for n in nodes if isinstance(n, ast.Call | ast.Subscript | ast.BinOp)
    }
    local, operands = {*variables(function)}, _operands(function, sorts)
    for term in terms.values():
        needs = names_in(term) & local
        for node in operands if needs & using or not using else ():
            if not needs <= {*reach[node.lineno]}:
                continue
            alike = sorts.get(term, sorts[node]) == sorts[node]
            # To keep only an inner part may be to mend two slips.
            if (alike or isinstance(node, ast.Constant)) and term not in ast.walk(node):
                yield Edit("copied", node, {node: term})
            if alike and sorts[node] == "number":
                joined = [ast.BinOp(node, op(), term) for op in _ARITHMETIC]
                joined += [ast.BinOp(term, op(), node) for op in (ast.Sub, ast.Div) if using]
                yield from (Edit("joined", node, {node: new}) for new in joined)


def _operands(function: ast.AST, sorts: Mapping[ast.expr, str]) -> list[ast.expr]:
    """The expressions that were seen to have a value, but for functions that are called."""
    callees = [node.func for node in ast.walk(function) if isinstance(node, ast.Call)]
    return [node for node in values(function) if node in sorts and node not in callees]


def _held(function: ast.AST, sorts: Mapping[ast.expr, str]) -> list[list[str]]:
    """The variables that may hold a number, and those that may hold a collection."""
    held = {node.id: sort for node, sort in sorts.items() if isinstance(node, ast.Name)}
    names = variables(function)
    return [[id for id in names if held.get(id, sort) == sort] for sort in ("number", "collection")]


def _filled(form: ast.expr, slots: Mapping[str, ast.expr]) -> ast.expr:
    if isinstance(form, ast.Name):
        return slots.get(form.id, form)
    return rebuilt(form, lambda part: _filled(part, slots))
