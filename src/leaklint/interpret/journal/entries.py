"""What the journal lists: statements that ran, expressions, variables and objects."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import libcst as cst

from leaklint.domain.data import NO_TAINTS, Data, Taints
from leaklint.domain.heap import clock
from leaklint.domain.values import Value
from leaklint.interpret.journal.contents import Contents
from leaklint.interpret.objects import Function, Scope
from leaklint.library.api import Does
from leaklint.source.statements import Statement

# The arms, loops and early exits that decide whether a statement runs.
Guards = frozenset[int]


@dataclass(eq=False)
class Run:
    """One execution of a statement."""

    node: cst.CSTNode
    statement: Statement
    scope: Scope
    # The compound statement around it, or the statement that called its function.
    parent: "Run | None"
    function: Function | None
    guards: Guards
    # The interpreter ran it once where the program may run it any number of times.
    may_repeat: bool
    start: int = field(default_factory=clock.__next__)
    end: int = 0
    events: "list[Event]" = field(default_factory=list)

    def code(self, node: cst.CSTNode) -> str:
        return self.statement.code(node)

    def event(self, node: cst.CSTNode | None) -> "Event | None":
        return next((each for each in self.events if each.node is node), None)

    def always_precedes(self, later: "Run") -> bool:
        return self.start < later.start and self.guards <= later.guards

    def is_beside(self, other: "Run") -> bool:
        """Whether both are in one block, so that neither runs without the other."""
        return (self.scope, self.parent, self.guards) == (other.scope, other.parent, other.guards)


@dataclass(eq=False)
class Tracked:
    """An object of the running program, whichever variables hold it."""

    value: Value
    guards: Guards
    history: list[tuple[int, Contents]]
    made: "Event | None" = None
    # The objects whose memory it may share, each with the one column, if it is only one.
    bases: "list[tuple[Tracked, Hashable]]" = field(default_factory=list)
    # The objects with a name that may share its memory.
    views: "list[Tracked]" = field(default_factory=list)
    uses: "list[Event]" = field(default_factory=list)
    # From this time on, it may be read or changed by ways that the journal cannot follow.
    escaped: int | None = None

    def at(self, time: int) -> Contents:
        if self.escaped is not None and self.escaped <= time:
            return Contents()
        return self.history[max(bisect_right(self.history, time, key=lambda e: e[0]) - 1, 0)][1]

    @property
    def now(self) -> Contents:
        return self.at(next(clock))


@dataclass(eq=False)
class Binding:
    """One assignment to a variable. After `del`, `held` is None."""

    held: Tracked | None
    value: Value | None
    run: Run | None
    guards: Guards
    time: int = field(default_factory=clock.__next__)
    reads: "list[Event]" = field(default_factory=list)


@dataclass(eq=False)
class Event:
    """One evaluation of an expression."""

    node: cst.BaseExpression
    run: Run
    value: Value
    operands: "list[Event]"
    start: int
    # Its own effects lie between `time` and `end`.
    time: int = field(default_factory=clock.__next__)
    end: int = 0
    # A table's data, or the taints of any other value, as they were then.
    data: Data | None = None
    other_taints: Taints = NO_TAINTS
    consumer: "Event | None" = None
    held: Tracked = field(init=False)
    contents: Contents = field(init=False)
    binding: Binding | None = None
    # For a call: the library's name and effect for it, or that the user's code was followed.
    name: str = ""
    does: Does | None = None
    is_followed: bool = False
    # For `df["a"]`, `df.a` or `df[["a", "b"]]`.
    picked: tuple[Hashable, ...] = ()
    # For a stack of rows.
    members: "list[Event]" = field(default_factory=list)
    # In a lambda, a comprehension or one side of a conditional expression.
    may_repeat: bool = False

    @cached_property
    def taints(self) -> Taints:
        return self.data.taints if self.data else self.other_taints

    @property
    def code(self) -> str:
        return self.run.code(self.node)

    @property
    def receiver(self) -> "Event | None":
        """What a method is called on."""
        is_method = isinstance(self.node, cst.Call) and isinstance(self.node.func, cst.Attribute)
        return self.operands[0] if is_method and self.operands else None

    @property
    def arguments(self) -> "list[Event]":
        given = self.node.args if isinstance(self.node, cst.Call) else ()
        found = (self.operand(each.value) for each in given if not (each.keyword or each.star))
        return [each for each in found if each]

    @property
    def keywords(self) -> "dict[str, Event]":
        given = self.node.args if isinstance(self.node, cst.Call) else ()
        named = ((each.keyword.value if each.keyword else each.star, each) for each in given)
        return {name: found for name, each in named if name and (found := self.operand(each.value))}

    @property
    def is_starred(self) -> bool:
        return not {"*", "**"}.isdisjoint(self.keywords)

    def argument(self, position: int | None, *keywords: str) -> "Event | None":
        if position is not None and position < len(self.arguments):
            return self.arguments[position]
        return next((each for name, each in self.keywords.items() if name in keywords), None)

    def operand(self, node: cst.CSTNode | None) -> "Event | None":
        return next((each for each in self.operands if each.node is node), None)

    def tree(self) -> "Iterator[Event]":
        yield self
        for each in self.operands:
            yield from each.tree()
