"""One file's definitions and imports, with the names that each uses and the facts it may record."""

import keyword
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple
from weakref import WeakKeyDictionary

from leaklint.library import lookup, vocabulary
from leaklint.library.vocabulary import FactKind
from leaklint.source.documents import Document
from leaklint.source.imports import take_imports

# The key of the code outside all definitions.
TOP_LEVEL = ""
_ASSIGNED = re.compile(r"^(\w+) *=|\b(?:def|class) +(\w+)", re.M)
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""" + "|#.*")
# A line that sets the variable `?`, or gives it as a parameter or a keyword.
_BINDING = re.compile(r"def .*\?|for [\w, ()]*\?|.* as \?|[\w, ]*\?[\w, ]*[:=](?!=)|.*\? *=(?!=)")
_VARIABLE = re.compile(r"(?<![\w.])\w+")
_GLOBAL = re.compile(r"^global +([\w, ]+)", re.M)

# What each imported variable may be: a module, or a name in one. `*` holds the star imports.
Imports = dict[str, list[tuple[str, str]]]


class Block(NamedTuple):
    """A function, a method, or what a class or a file holds beside those.

    Names are joined by spaces, which is the quickest form to load from the cache.
    """

    kinds: int
    # The dotted names that may start with a global of the file.
    uses: str
    # Any method of these names may be called.
    attributes: str


class Outline(NamedTuple):
    """It is made of what JSON can hold. A method's key is `Class.method`."""

    blocks: dict[str, Block]
    imports: Imports
    # The globals that the top level may bind.
    variables: list[str]


_outlines: WeakKeyDictionary[Document, dict[tuple[str, ...], Outline]] = WeakKeyDictionary()


def outline_of(document: Document, special_words: Sequence[str] = ()) -> Outline:
    """Code that holds one of `special_words`, which the settings give, may record anything."""
    code: dict[str, str] = {}
    imports: Imports = defaultdict(list)
    for key, text in _texts(document).items():
        found, code[key] = take_imports(text)
        for each in found:
            target = (each.module if each.name or each.alias else each.variable, each.name)
            if target not in imports[each.variable]:
                imports[each.variable].append(target)
            if each.name in special_words:
                special_words = [*special_words, each.variable]
    words = {key: vocabulary.dotted_words(text) for key, text in code.items()}
    variables = _variables(code, words[TOP_LEVEL], imports)
    meanings = _Meanings(dict(imports), code, variables, set().union(*words.values()))
    blocks = {}
    for key, text in code.items():
        is_special = any(word in text for word in special_words)
        kinds = vocabulary.EVERY_KIND if is_special else vocabulary.kinds_in_syntax(text)
        # The body of a class can use its methods without a dot, as in `size = property(_size)`.
        own = (
            [f".{word}" for word in words[key] if f"{key}.{word}" in code] if "." not in key else []
        )
        block = meanings.block([*words[key], *own], kinds)
        # A training is worth a run in any case, and the search is slow.
        is_in_doubt = block.kinds & FactKind.HELD_OUT_NAME and not block.kinds & FactKind.TRAINING
        if is_in_doubt and _lacks_held_out_rows(text, words[key]):
            block = block._replace(kinds=block.kinds | FactKind.UNDEFINED_HELD_OUT_NAME)
        blocks[key] = block
    return Outline(blocks, dict(imports), sorted(variables))


def shared_outline(document: Document, special_words: tuple[str, ...]) -> Outline:
    """It lasts as long as the document, which in an editor is over many edits of other files."""
    outlines = _outlines.setdefault(document, {})
    if special_words not in outlines:
        outlines[special_words] = outline_of(document, special_words)
    return outlines[special_words]


def _lacks_held_out_rows(code: str, words: Iterable[str]) -> bool:
    """Whether it may use a variable with such a name before it sets it, as a fragment does."""
    heads = {_parts(word)[1] for word in words if word[-1] != "(" or "." in word}
    unseen = {
        name for name in heads if vocabulary.kinds_of_name(name, False) & FactKind.HELD_OUT_NAME
    }
    for line in _STRING.sub("", code).split("\n") if unseen else ():
        for name in unseen.intersection(_VARIABLE.findall(line)):
            parts = re.split(rf"(?<![\w.]){name}\b", line)
            if len(parts) > 2 or not _BINDING.match(f"{parts[0]}?{parts[1]}"):
                return True
            unseen.remove(name)
        if not unseen:
            break
    return False


def _texts(document: Document) -> dict[str, str]:
    texts: dict[str, list[str]] = defaultdict(list, {TOP_LEVEL: []})
    for statement in document.statements:
        name = statement.defines
        text = (statement.header if statement.is_class else statement).without_prose
        if not text.startswith("__all__"):
            texts[name].append(text)
        for member in statement.members if statement.is_class else ():
            texts[member.full_name].append(member.without_prose)
    return {key: "\n".join(parts) for key, parts in texts.items()}


def _variables(code: dict[str, str], words: set[str], imports: Imports) -> set[str]:
    plain = {word for word in words if word.isidentifier()}.difference(
        imports, code, keyword.kwlist
    )
    assigned = {first or second for first, second in _ASSIGNED.findall(code[TOP_LEVEL])}
    declared = (
        names for text in code.values() if "global " in text for names in _GLOBAL.findall(text)
    )
    return plain.union(assigned, *(names.replace(",", " ").split() for names in declared))


class _Meanings:
    """What each of a file's words means there, given the file's imports."""

    def __init__(
        self, imports: Imports, defined: Collection[str], variables: set[str], words: set[str]
    ) -> None:
        self._defined = defined
        self._imports = imports
        self._own_names = variables.union(defined)
        stars = [module for module, _ in imports.get("*", ())]
        self._library_stars = tuple(filter(lookup.is_known, stars))
        self._has_own_stars = not all(map(is_library_module, stars))
        used = set()
        for word in words:
            dotted, head, *_ = _parts(word)
            # A variable of the file's own is often called `stats` or `tf`.
            if head in imports or head not in words:
                for path in self._library_paths(head):
                    if lookup.find(path + dotted[len(head) :]):
                        used.add(path.partition(".")[0])
        named = (module.partition(".")[0] for each in imports.values() for module, _ in each)
        self._packages = frozenset(used.union(named).intersection(lookup.packages()))
        # An import alone makes no data program: the tables must know something that it calls.
        self._everywhere = reduce(or_, map(vocabulary.kinds_of_package, used), 0)
        for package in self._packages:
            self._everywhere |= vocabulary.kinds_of_package(package) & FactKind.NETWORK_LIBRARY
        self._known = {word: self._meaning(word) for word in words}

    def block(self, words: Iterable[str], kinds: int) -> Block:
        uses: set[str] = set()
        attributes: set[str] = set()
        for word in words:
            more, used, names = self._known.get(word) or self._meaning(word)
            kinds |= more
            uses.add(used)
            attributes.update(names)
        return Block(
            int(kinds | self._everywhere),
            " ".join(sorted(uses)).lstrip(),
            " ".join(sorted(attributes)),
        )

    def _meaning(self, word: str) -> tuple[int, str, Sequence[str]]:
        dotted, head, names, kinds = _parts(word)
        paths = (
            self._library_paths(head) if dotted != word or names or head in self._imports else ()
        )
        for path in paths:
            kinds |= vocabulary.kinds_of_function(path + dotted[len(head) :])
        if names and not (paths and len(names) == 1 and head in self._imports):
            kinds |= _kinds_of_attributes(names, dotted != word, self._packages)
        is_own = head in self._own_names or (self._has_own_stars and head.isidentifier())
        targets = self._imports.get(head, ())
        is_own = is_own or not all(is_library_module(module) for module, _ in targets)
        return kinds, dotted if is_own and head else "", names

    def _library_paths(self, head: str) -> Sequence[str]:
        if head in self._imports:
            return [f"{module}.{name}".rstrip(".") for module, name in self._imports[head]]
        return () if head in self._defined else _unimported(head, self._library_stars)


def is_library_module(module: str) -> bool:
    return lookup.is_library(module.partition(".")[0])


@lru_cache(maxsize=1 << 16)
def _unimported(name: str, stars: tuple[str, ...]) -> Sequence[str]:
    path = lookup.unimported(name, list(stars))
    return (path,) if path else ()


@lru_cache(maxsize=1 << 17)
def _parts(word: str) -> tuple[str, str, tuple[str, ...], int]:
    """The word less its bracket, its first name, its attributes, and what all its names suggest."""
    dotted = word.removesuffix("(")
    *owners, last = parts = dotted.split(".")
    kinds = vocabulary.kinds_of_name(last, dotted != word)
    for name in owners:
        kinds |= vocabulary.kinds_of_name(name, False)
    return dotted, parts[0], tuple(filter(None, parts[1:])), kinds


@lru_cache(maxsize=1 << 16)
def _kinds_of_attributes(names: tuple[str, ...], is_called: bool, packages: frozenset[str]) -> int:
    kinds = vocabulary.kinds_of_attribute(names[-1], is_called, packages)
    return kinds | _kinds_of_attributes(names[:-1], False, packages) if names[1:] else kinds
