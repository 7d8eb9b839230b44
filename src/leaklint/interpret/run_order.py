"""The order in which code that nobody calls is run. It never depends on the order in the file."""

import heapq
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from leaklint.library.api import Verb
from leaklint.library.protocol import VERBS

_ON_SELF = re.compile(r"\bself\.(\w+)")
_ASSIGNMENT = re.compile(r"([^=(]*?(?:\[.*?\])?) *(?:[-+*/|]?)=(?!=)(.*)", re.S)
_GROWN = re.compile(r"\bself\.(\w+)\S*\.(?:append|extend|update)\(")
_CALLED = re.compile(r"\.(\w+)\(")
_FITS = {"backward", *(name for name, verb in VERBS.items() if verb.name.startswith("FIT"))}
_NEEDS_A_FIT = {
    "eval",
    *(
        n
        for n, verb in VERBS.items()
        if verb in (Verb.TRANSFORM, Verb.PREDICT, Verb.SCORE, Verb.EVALUATE)
    ),
}
# Stands for whatever a method fits, which no assignment shows.
_FITTED = "<fitted>"


def callers_first(mentions: Mapping[str, Collection[str]]) -> Iterator[str]:
    """A helper is better understood through its callers than with unknown parameters."""
    return _sorted(
        {name: {each for each in words if each in mentions} for name, words in mentions.items()}
    )


def writers_first(methods: Mapping[str, str]) -> list[str]:
    """Methods, given with their code. One that sets an attribute goes before one that needs it."""
    flows = {name: _flow(name, code) for name, code in methods.items()}
    calls = {name: (flows[name][0] & methods.keys()) - {name} for name in methods}
    helpers = list(callers_first(calls))
    for name in reversed(helpers):
        needs, sets = flows[name]
        more = [flows[each] for each in calls[name]]
        made = sets.union(*(each[1] for each in more))
        flows[name] = needs.union(*(each[0] for each in more)) - (made - needs), made
    called = set().union(*calls.values())
    public = [name for name in methods if name not in called]
    needed_by = defaultdict(set)
    for name in public:
        for attribute in flows[name][0]:
            needed_by[attribute].add(name)
    later = {name: set().union(*(needed_by[each] for each in flows[name][1])) for name in public}
    return [*_sorted(later), *(name for name in helpers if name in called)]


def _flow(name: str, code: str) -> tuple[set[str], set[str]]:
    """The attributes that a method reads before it sets them, and those that it sets."""
    needs: set[str] = set()
    sets: set[str] = set()
    for line in code.split("\n"):
        if "self." in line:
            assignment = _ASSIGNMENT.match(line)
            target = assignment[1] if assignment else ""
            read = line[len(target) :] if "[" not in target else line
            needs.update(set(_ON_SELF.findall(read)) - sets)
            sets.update(_ON_SELF.findall(target), _GROWN.findall(line))
    verbs = {name, *_CALLED.findall(code)}
    if verbs & _FITS:
        sets.add(_FITTED)
    elif verbs & _NEEDS_A_FIT:
        needs.add(_FITTED)
    return needs, sets


def _sorted(later: Mapping[str, set[str]]) -> Iterator[str]:
    """Each name before its `later` ones. A cycle starts where least is missing, then by name."""
    waits = dict.fromkeys(later, 0)
    for name, others in later.items():
        for other in others - {name}:
            waits[other] += 1
    queue = sorted((count, name) for name, count in waits.items())
    while queue:
        _, name = heapq.heappop(queue)
        if waits.pop(name, None) is not None:
            yield name
            for other in later[name]:
                if other in waits:
                    waits[other] -= 1
                    heapq.heappush(queue, (waits[other], other))
