"""Which definitions can reach a finding, through all that they use in any file of the project."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import islice
from operator import or_
from pathlib import Path
from typing import NamedTuple

from leaklint.core.hints import Hints
from leaklint.index.outlines import (
    TOP_LEVEL,
    Block,
    Outline,
    is_library_module,
    outline_of,
    shared_outline,
)
from leaklint.library.protocol import FED_BY
from leaklint.library.vocabulary import FactKind, kinds_of_function
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

# A file, and the key of a block in its outline.
Node = tuple[str, str]
# A search from one definition asks the coarse one, which is shared, once it has met the first of
# these numbers of blocks. At the second it takes the coarse answer, so that growth stays linear.
_FEW_BLOCKS, _MANY_BLOCKS = 20, 500
# The definitions of one file share this many.
_BLOCKS_PER_FILE = 30_000
# A definition that nobody calls must show a finding's facts within this many calls.
_CALLS_NEARBY = 2
_GETS_OR_SPLITS_ROWS = FactKind.READ | FactKind.SPLIT | FactKind.FOLDS
_OF_AN_ESTIMATOR = (
    FactKind.TRAINING
    | FactKind.BACKPROPAGATION
    | FactKind.TRAINING_NAME
    | FactKind.HELD_OUT_NAME
    | FactKind.UNDEFINED_HELD_OUT_NAME
)
_OF_A_STUDY = (
    FactKind.READ
    | FactKind.LOADED_OBJECT
    | FactKind.SPLIT
    | FactKind.TRAINING
    | FactKind.BACKPROPAGATION
    | FactKind.PREDICTION
    | FactKind.POINT_IN_TIME
    | FactKind.SAVE
)


class _Vertex(NamedTuple):
    kinds: int
    uses: Collection[Node]
    attributes: frozenset[str]
    methods: dict[str, Node]


class CallGraph:
    """It errs towards a call. Files are read only as a search comes to them.

    `find` takes a module, with its dots, and its importer. It gives a path, which ends in a slash
    for a namespace package, or else an empty string.
    """

    def __init__(
        self,
        outline: Callable[[str], Outline],
        find: Callable[[str, str], str],
        may_report: Callable[[int], bool],
    ) -> None:
        self._outline = cache(outline)
        self._find = cache(find)
        self._may_report = may_report
        self._vertex = cache(self._make_vertex)
        self._methods = cache(self._methods_in)
        self._variables = cache(lambda path: frozenset(self._outline(path).variables))
        self._targets = cache(lambda path, dotted: set(self._resolve(path, dotted, set())))
        self.may_study = cache(self._may_study)
        self._coarse: dict[Node, int] = {}

    def entry_points(self, path: str, *, loads_a_stage: bool = False) -> frozenset[str]:
        """The definitions of a file that are worth running, with `TOP_LEVEL` if that is."""

        def is_enough(kinds: int) -> bool:
            return bool(kinds & FactKind.CODE_BY_NAME) or self._may_report(kinds)

        blocks = self._outline(path).blocks
        roots = [key for key in blocks if "." not in key]
        limit = min(_MANY_BLOCKS, _BLOCKS_PER_FILE // max(len(roots), 1))
        kinds = {
            key: self._kinds([(path, key)], is_enough, limit)
            if key == TOP_LEVEL
            or (blocks[key].kinds & FactKind.COMMAND and not self._is_class(path, key))
            else self._kinds_nearby(path, key)
            for key in roots
        }
        for key in kinds.keys() & FED_BY.keys():
            kinds[key] = reduce(or_, (kinds.get(hook, 0) for hook in FED_BY[key]), kinds[key])
        found = {key for key in roots if is_enough(kinds[key])}
        # Rows that one function names for training are the counterpart of any held-out rows.
        trains = {
            key
            for key in _owners(blocks, FactKind.TRAINING_NAME)
            if kinds[key] & FactKind.TRAINING_NAME
        }
        if trains:
            found |= {key for key in roots if is_enough(kinds[key] | FactKind.TRAINING_NAME)}
        # A handler finds the model that a hook loaded when the server started.
        if any(kinds[key] & FactKind.LOADED_OBJECT for key in roots if key not in found):
            found |= {key for key in roots if is_enough(kinds[key] | FactKind.LOADED_OBJECT)}
        if loads_a_stage:
            # What an earlier stage saved may bring any fact with it.
            found |= {TOP_LEVEL, *_owners(blocks, FactKind.READ | FactKind.LOADED_OBJECT)}
        return frozenset(found and found | trains)

    def may_save(self, path: str) -> bool:
        """Whether a file may save anything when it runs as a program."""
        kinds = self._kinds([(path, TOP_LEVEL)], lambda kinds: kinds & FactKind.SAVE)
        return bool(kinds & FactKind.SAVE)

    def _may_study(self, nodes: tuple[Node, ...], or_report: bool) -> bool:
        """Whether a function, with its arguments' classes, may read, split, train or predict.

        With `or_report`, any other way to a finding counts too.
        """
        roots = []
        for path, key in nodes:
            outline = self._outline(path)
            # What is defined under an `if` or a `try` is a part of the top level.
            if key.partition(".")[0] in self._variables(path):
                roots.append((path, TOP_LEVEL))
            elif key not in outline.blocks:
                return True
            if key in outline.blocks:
                roots.append((path, key))

        def is_enough(kinds: int) -> bool:
            return bool(kinds & _OF_A_STUDY) or (or_report and self._may_report(kinds))

        return is_enough(self._kinds(roots, is_enough))

    def _is_class(self, path: str, key: str) -> bool:
        return key in self._methods(path)

    def _kinds_nearby(self, path: str, key: str) -> int:
        """What a definition shows of a study, when there is no caller to tell what it gets."""
        roots = [(path, key), *self._vertex((path, key)).methods.values()]
        own, *further = (kinds for kinds, _ in islice(self._rings(roots), _CALLS_NEARBY + 1))
        kinds = reduce(or_, further, own)
        if kinds & _GETS_OR_SPLITS_ROWS or own & FactKind.HELD_OUT_TABLE_NAME:
            return kinds
        # It fits whichever rows it gets, as an estimator or a wrapper does. Its users are judged.
        return kinds & ~_OF_AN_ESTIMATOR | (0 if self._is_class(path, key) else own)

    def _kinds(
        self, roots: Sequence[Node], is_enough: Callable[[int], object], limit: int = _MANY_BLOCKS
    ) -> int:
        """What blocks may record, through any number of calls."""
        kinds = coarse = 0
        for more, met in self._rings(roots):
            kinds |= more
            if is_enough(kinds):
                break
            if met > _FEW_BLOCKS:
                coarse = coarse or reduce(or_, map(self._coarse_kinds, roots))
                if met > limit or not is_enough(coarse):
                    return coarse
        return kinds

    def _rings(self, roots: Sequence[Node]) -> Iterator[tuple[int, int]]:
        """For each further call: the kinds that it reaches, and how many blocks were met so far.

        A method counts once both its class and its name are met.
        """
        ring, seen = set(roots), set(roots)
        named: set[str] = set()
        methods: dict[str, list[Node]] = defaultdict(list)
        while ring:
            vertices = list(map(self._vertex, ring))
            yield reduce(or_, (each.kinds for each in vertices)), len(seen)
            reached: set[Node] = set()
            for vertex in vertices:
                reached.update(vertex.uses)
                named |= vertex.attributes
                for name, method in vertex.methods.items():
                    methods[name].append(method)
            for name in [name for name in methods if name in named or name.endswith("__")]:
                reached.update(methods.pop(name))
            ring = reached - seen
            seen |= ring

    def _coarse_kinds(self, root: Node) -> int:
        """Here a class brings all its methods, so that each block is worked out only once."""
        joined = self._coarse
        if root in joined:
            return joined[root]
        users: dict[Node, list[Node]] = defaultdict(list)
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if node not in joined:
                vertex = self._vertex(node)
                joined[node] = vertex.kinds
                for used in (*vertex.uses, *vertex.methods.values()):
                    users[used].append(node)
                    waiting.append(used)
        waiting = list(users)
        while waiting:
            used = waiting.pop()
            for user in users.get(used, ()):
                if joined[used] & ~joined[user]:
                    joined[user] |= joined[used]
                    waiting.append(user)
        return joined[root]

    def _make_vertex(self, node: Node) -> _Vertex:
        path, key = node
        kinds, uses, attributes = self._outline(path).blocks[key]
        used: set[Node] = set()
        for dotted in uses.split():
            for target in self._targets(path, dotted):
                if isinstance(target, int):
                    kinds |= target
                else:
                    used.add(target)
        methods = self._methods(path).get(key, {})
        return _Vertex(kinds, used, frozenset(attributes.split()), methods)

    def _methods_in(self, path: str) -> dict[str, dict[str, Node]]:
        classes: dict[str, dict[str, Node]] = defaultdict(dict)
        for key in self._outline(path).blocks:
            owner, _, name = key.partition(".")
            if name:
                classes[owner][name] = (path, key)
        return classes

    def _resolve(self, path: str, dotted: str, seen: set[tuple[str, str]]) -> Iterator[Node | int]:
        """The blocks that a module's dotted name may lead to, or a library's kinds of fact."""
        if not path or (path, dotted) in seen:
            return
        seen.add((path, dotted))
        name, _, rest = dotted.partition(".")
        is_folder = path.endswith("/")
        outline = Outline({}, {}, []) if is_folder else self._outline(path)
        # The module itself is passed on, so that any of its names may be used.
        for each in () if name else (*outline.blocks, *outline.imports):
            if each and "." not in each:
                yield from self._resolve(path, each, seen)
        if name in outline.blocks:
            yield path, name
        if not is_folder and name in self._variables(path):
            yield path, TOP_LEVEL
        for module, member in outline.imports.get(name, ()):
            yield from self._imported(path, module, [member.strip("*"), rest], seen)
        if name and name not in outline.blocks:
            for module, _ in outline.imports.get("*", ()):
                yield from self._imported(path, module, [dotted], seen)
            if is_folder or path.endswith("__init__.py"):
                importer = f"{path}__init__.py" if is_folder else path
                yield from self._resolve(self._find(f".{name}", importer), rest, seen)

    def _imported(
        self, importer: str, module: str, parts: Iterable[str], seen: set[tuple[str, str]]
    ) -> Iterator[Node | int]:
        dotted = ".".join(filter(None, parts))
        if is_library_module(module):
            yield kinds_of_function(f"{module}.{dotted}")
        else:
            yield from self._resolve(self._find(module, importer), dotted, seen)


def _owners(blocks: dict[str, Block], kinds: int) -> set[str]:
    """The definitions that have any of `kinds` in their own lines."""
    return {key.partition(".")[0] for key, block in blocks.items() if block.kinds & kinds}


def graph_around(
    document: Document | None, hints: Hints, finder: ModuleFinder, may_report: Callable[[int], bool]
) -> CallGraph:
    """The graph of the modules that a finder sees, and of an open document among them."""

    def outline(path: str) -> Outline:
        if document and path == str(document.path):
            return outline_of(document, hints.special_words)
        return shared_outline(finder.load(Path(path)), hints.special_words)

    return CallGraph(outline, finder.find_spelled, may_report)
