"""What the syntax alone says of a value: it is only shown, or a loop picks its inputs."""

import re
from collections.abc import Iterable, Iterator

import libcst as cst

from leaklint.source.nodes import children, name_of, walk
from leaklint.source.statements import Statement

_SHOWS = re.compile(
    r"p?print|display|info|debug|warning|success|write|markdown"
    r"|(?:set_|sup)?title|text|annotate|barh?|plot|scatter|ax[hv]line|set_(?:face|edge)?color"
)
# Calls that only read their arguments or their receiver, to word them.
_WORDS = re.compile(
    r"abs|float|format|get|int|item|join|lower|replace|round|str|title|upper|to_(?:dict|string)"
)


def is_sliced_by_loop(statement: Statement, call: cst.CSTNode) -> bool:
    """Whether the innermost loop picks both of a call's first arguments: `f(y[:, k], p[:, k])`."""
    if not isinstance(call, cst.Call) or len(call.args) < 2:
        return False
    for around in _path_in(statement, call):
        loop = getattr(around, "for_in", around)
        if isinstance(loop, cst.For | cst.CompFor):
            first, second = (_names_in(each) for each in call.args[:2])
            varying = _names_in(loop.target)
            for each in walk(loop.body) if isinstance(loop, cst.For) else ():
                if isinstance(each, cst.Assign) and isinstance(each.targets[0].target, cst.Name):
                    name = each.targets[0].target.value
                    # A name that both share may hold positions that each pass draws at random.
                    if name in first & second or varying & _names_in(each.value):
                        varying.add(name)
            return bool(varying & first and varying & second)
        if isinstance(around, cst.While | cst.FunctionDef | cst.Lambda):
            break
    return False


def indexes_its_argument(statement: Statement, call: cst.CSTNode) -> bool:
    """`a[argmax(a)]`, or the same through a variable."""
    path = _path_in(statement, call)
    around = next((each for each in path if isinstance(each, cst.Assign | cst.Subscript)), None)
    given = _names_in(call)
    if isinstance(around, cst.Subscript):
        return name_of(around.value) in given
    if not (isinstance(around, cst.Assign) and (index := name_of(around.targets[0].target))):
        return False
    function = next((each for each in path if isinstance(each, cst.FunctionDef)), None)
    return any(
        isinstance(each, cst.Subscript)
        and name_of(each.value) in given
        and index in _names_in(each.slice[0])
        for code in ([function] if function else _in_module(statement, {index}))
        for each in walk(code)
    )


def only_repeats(statement: Statement, iterable: cst.CSTNode) -> bool:
    """Whether the loop over an expression never reads its item: `for _ in range(copies)`."""
    loop = _loop_over(statement, iterable)
    return loop is not None and _names_in(loop.target).isdisjoint(_names_in(loop.body))


def _loop_over(statement: Statement, iterable: cst.CSTNode) -> cst.For | None:
    around = next(iter(_path_in(statement, iterable)[1:]), None)
    return around if isinstance(around, cst.For) else None


def is_in_loop(statement: Statement, iterable: cst.CSTNode, node: cst.CSTNode) -> bool:
    """Whether a node is in the body of the loop over an expression."""
    loop = _loop_over(statement, iterable)
    return bool(loop and _path_to(node, loop.body))


def runs_on_every_pass(statement: Statement, iterable: cst.CSTNode, node: cst.CSTNode) -> bool:
    """Whether a node is in the loop over an expression, and no test picks some of its passes."""
    loop = _loop_over(statement, iterable)
    if not (loop and _path_to(node, loop.body)):
        return False
    items = _names_in(loop.target)
    return not any(
        isinstance(each, cst.If) and items & _names_in(each.test) for each in walk(loop.body)
    ) and not any(_leaves(each) for each in loop.body.body)


def _leaves(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.Break | cst.Continue | cst.Return):
        return True
    is_its_own = isinstance(node, cst.For | cst.While | cst.FunctionDef | cst.BaseExpression)
    return not is_its_own and any(map(_leaves, node.children))


def always_assigned(statement: Statement, target: cst.CSTNode) -> str | None:
    """The code of the value that a target is given, unless a condition decides on that."""
    path = _path_in(statement, target)
    tests = (each.test for each in path if isinstance(each, cst.If))
    if any("__name__" not in _names_in(each) for each in tests) or any(
        isinstance(each, cst.ExceptHandler) for each in path
    ):
        return None
    return assigned_code(statement, target)


def assigned_code(statement: Statement, target: cst.CSTNode) -> str | None:
    """The code of the value that a target is given, if that is one value."""
    path = _path_in(statement, target)
    assignment = next((each for each in path if isinstance(each, cst.Assign)), None)
    if assignment is None or any(isinstance(each, cst.IfExp) for each in walk(assignment)):
        return None
    value, (around, *_) = assignment.value, path[1:]
    if isinstance(around, cst.Element):
        if not (isinstance(value, cst.Tuple) and isinstance(listed := path[2], cst.Tuple)):
            return None
        pairs = zip(listed.elements, value.elements, strict=False)
        value = next((given.value for each, given in pairs if each is around), value)
    return statement.code(value)


def is_shuffled_later(statement: Statement, node: cst.CSTNode) -> bool:
    """Whether an expression sets a variable that a `shuffle` is then given."""
    match _path_in(statement, node):
        case [_, cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name))]), *around]:
            functions = [each for each in around if isinstance(each, cst.FunctionDef)]
            return any(
                name_of(each) == "shuffle" and each.args and _names_in(each.args[0]) == {name}
                for scope in functions[:1] or _in_module(statement, {name})
                for each in walk(scope)
                if isinstance(each, cst.Call)
            )
    return False


def is_only_shown(statement: Statement, node: cst.CSTNode) -> bool:
    """Whether all that is computed from an expression, or done under it as a test, is a message."""
    uses = _plain_uses(statement, node)
    # A variable that nothing reads was set for whoever goes on.
    return uses is not None and uses.shows and uses.names <= uses.read


def is_never_read(statement: Statement, node: cst.CSTNode) -> bool:
    """Whether an expression only sets variables, which nothing shows or uses."""
    uses = _plain_uses(statement, node)
    return uses is not None and bool(uses.names) and not uses.shows


def _plain_uses(statement: Statement, node: cst.CSTNode) -> "_Uses | None":
    """None if anything but a variable or a message takes the value."""
    path = _path_in(statement, node)
    function = next((each for each in path if isinstance(each, cst.FunctionDef)), None)
    uses, known = _Uses(node), -1
    while path and known < len(uses.names):
        known = len(uses.names)
        code = function.body.body if function else _in_module(statement, uses.names)
        if not uses.only_show(code, under_it=False):
            return None
    return uses


def _path_in(statement: Statement, node: cst.CSTNode) -> list[cst.CSTNode]:
    """From a node outwards."""
    return next(filter(None, (_path_to(node, each) for each in statement.parse())), [])


def _path_to(wanted: cst.CSTNode, node: cst.CSTNode) -> list[cst.CSTNode]:
    if node is wanted:
        return [node]
    inner = next(filter(None, (_path_to(wanted, each) for each in children(node))), None)
    return [*inner, node] if inner else []


def _in_module(first: Statement, names: set[str]) -> Iterator[cst.CSTNode]:
    """The statements that may read what `first` sets. `names` grows while they are read."""
    has_run = False
    for each in first.document.statements:
        has_run |= each is first
        if each is first or ((has_run or each.defines) and not names.isdisjoint(each.names)):
            yield from each.parse()


class _Uses:
    def __init__(self, value: cst.CSTNode) -> None:
        self._value = value
        # The variables that depend on the value, and those of them that something reads.
        self.names: set[str] = set()
        self.read: set[str] = set()
        self.shows = False

    def only_show(self, code: Iterable[cst.CSTNode], *, under_it: bool) -> bool:
        return all(self._only_shows(each, under_it) for each in code)

    def _only_shows(self, node: cst.CSTNode, under_it: bool) -> bool:
        if isinstance(node, cst.Expr | cst.Assign):
            if not (self._holds(node.value) or under_it):
                return isinstance(node, cst.Expr) or not any(map(self._is_key, node.targets))
            if isinstance(node, cst.Assign):
                targets = (each.target for each in node.targets)
                return self._is_plain(node.value) and all(map(self._bind, targets))
            self.shows = True
            if isinstance(node.value, cst.Call) and _is_a_message(node.value):
                return all(map(self._is_plain, node.value.args))
            return False
        if isinstance(node, cst.AugAssign) and (self._holds(node.value) or under_it):
            return self._is_plain(node.value) and self._bind(node.target)
        if isinstance(node, cst.If):
            under_it |= self._holds(node.test)
            arms = [node.body, *filter(None, [node.orelse])]
            return self._is_plain(node.test) and self.only_show(arms, under_it=under_it)
        if isinstance(node, cst.BaseSmallStatement):
            return not (under_it or self._holds(node))
        if isinstance(node, cst.BaseExpression):
            return not self._holds(node)
        return self.only_show(node.children, under_it=under_it)

    def _is_key(self, target: cst.AssignTarget) -> bool:
        return not isinstance(target.target, cst.Name | cst.Tuple) and self._holds(target)

    def _bind(self, target: cst.BaseExpression) -> bool:
        if isinstance(target, cst.Tuple):
            return all(self._bind(each.value) for each in target.elements)
        if isinstance(target, cst.Name) and target.value != "_":
            self.names.add(target.value)
        return isinstance(target, cst.Name)

    def _holds(self, node: cst.CSTNode) -> bool:
        read = _names_in(node) & self.names
        self.read |= read
        return bool(read) or self._value in walk(node)

    def _is_plain(self, node: cst.CSTNode) -> bool:
        """No call is given the value that might do something with it."""
        return all(
            each is self._value or _WORDS.fullmatch(name_of(each)) or not self._holds(each)
            for each in walk(node)
            if isinstance(each, cst.Call)
        )


def _is_a_message(call: cst.Call) -> bool:
    is_worded = any(isinstance(each.value, cst.FormattedString) for each in call.args)
    return bool(_SHOWS.fullmatch(name_of(call))) or (name_of(call) == "append" and is_worded)


def _names_in(node: cst.CSTNode) -> set[str]:
    return {each.value for each in walk(node) if isinstance(each, cst.Name)}
