"""Steps that an orchestrator connects by the names of their inputs and outputs."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from leaklint.domain.rows import Source
from leaklint.domain.sites import Site
from leaklint.domain.values import NONE, Entries, External, Instance, Items, Table, Unknown, Value
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.python.iteration import unpack
from leaklint.effects.values.properties import key_of, settled, text_of
from leaklint.effects.wiring.configuration import as_value, merged
from leaklint.effects.wiring.workers import keywords_in
from leaklint.library.api import Does
from leaklint.source.configuration import parsed

# Data sets by position or by keyword. A lone output has the key None.
Ports = Mapping[int | str | None, str]
_PARAMETER = "params:"


@dataclass(eq=False, slots=True)
class Node(Value):
    function: Value
    inputs: Ports
    outputs: Ports
    site: Site

    @property
    def identity(self) -> Hashable:
        """Equal each time that one pipeline is built."""
        return self.site.place, *self.inputs.items(), None, *self.outputs.items()


class Catalog(Entries):
    """The data sets by name, and the values that each node was given when it last ran."""

    def __init__(self) -> None:
        super().__init__({})
        self.given: dict[Node, list[Value]] = {}


def _ports(value: Value | None) -> Ports:
    if isinstance(value, Entries):
        return {key: text_of(each) or "*" for key, each in keywords_in(value).items()}
    if isinstance(value, Items):
        return {at: text_of(each) or "*" for at, each in enumerate(value.items)}
    return {None: text_of(value) or "*"} if value else {}


@effect(Does.NODE)
def node(call: Call) -> Value:
    inputs, outputs = _ports(call.arg("inputs")), _ports(call.arg("outputs"))
    return Node(call.arg("function") or NONE, inputs, outputs, call.site)


@effect(Does.RUN_NODES)
def run_nodes(call: Call) -> Value:
    """A pipeline runs where it is built. Its nodes run again if a later one makes their inputs."""
    nodes = [_renamed(call, each) for each in _nodes_in(call.arg("nodes"))]
    catalog = call.state.singletons.setdefault(Does.RUN_NODES, Catalog())
    assert isinstance(catalog, Catalog)
    waiting = list(catalog.given)
    known = {each.identity for each in waiting}
    waiting += (each for each in dict.fromkeys(nodes) if each.identity not in known)
    while waiting:
        pending = {name for each in waiting for name in each.outputs.values()}
        ready = next((n for n in waiting if pending.isdisjoint(n.inputs.values())), waiting[0])
        waiting.remove(ready)
        _run(call, catalog, ready)
    return Items(nodes)


def _nodes_in(value: Value | None, depth: int = 0) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, Items) and depth < 2:
        for each in value.items:
            yield from _nodes_in(each, depth + 1)


def _renamed(call: Call, node: Node) -> Node:
    """A pipeline that is used again maps some of its names, and puts the rest in a namespace."""
    namespace = text_of(call.arg("namespace"))
    mapped = {
        key if isinstance(key, str) else name: name
        for value in call.keywords("renames").values()
        for key, name in _ports(value).items()
    }

    def rename(name: str) -> str:
        if name in mapped or not namespace:
            return mapped.get(name, name)
        prefix = _PARAMETER if name.startswith(_PARAMETER) else ""
        return f"{prefix}{namespace}.{name.removeprefix(prefix)}"

    inputs, outputs = (
        {key: rename(name) for key, name in each.items()} for each in (node.inputs, node.outputs)
    )
    is_same = (inputs, outputs) == (node.inputs, node.outputs)
    return node if is_same else replace(node, inputs=inputs, outputs=outputs)


def _run(call: Call, catalog: Catalog, node: Node) -> None:
    state = call.state
    values = [_data_set(call, catalog, name, node.site) for name in node.inputs.values()]
    if catalog.given.get(node) == values:
        return
    catalog.given[node] = values
    given = dict(zip(node.inputs, map(loaded_copy, values), strict=True))
    args = [each for key, each in given.items() if not isinstance(key, str)]
    kwargs = {key: each for key, each in given.items() if isinstance(key, str)}
    result = state.call(node.function, node.site, args, kwargs)
    names: list[str | None] = list(node.outputs.values())
    results: Sequence[Value]
    if None in node.outputs:
        results = [result]
    elif isinstance(result, Entries):
        results = [result.fields.get(key) or Unknown(node.site) for key in node.outputs]
    else:
        results = unpack(result, names)
    for name, value in zip(names, results, strict=True):
        if name != "*":
            catalog.fields[name] = value
        if isinstance(value, Table):
            state.facts.kept.append(value.data)


def loaded_copy(value: Value) -> Value:
    """Each step loads its inputs anew, so what it changes does not reach the others."""
    value = settled(value)
    return Table(value.data) if isinstance(value, Table) else value


def _data_set(call: Call, catalog: Catalog, name: str, site: Site) -> Value:
    if name == "*":
        return Unknown(site)
    if name not in catalog.fields:
        is_setting = name.startswith(_PARAMETER) or name == "parameters"
        catalog.fields[name] = (is_setting and _parameter(call, name)) or Unknown(
            site, "params" if is_setting else name, Source.PARAMETER
        )
    value: Value = catalog.fields[name]
    return value


def _parameter(call: Call, name: str) -> Value | None:
    resources, reader = call.state.resources, call.site.statement.document.path
    patterns = ("conf/base/parameters*", "conf/base/parameters/*")
    files = [each for pattern in patterns for each in resources.matching(pattern, reader)]
    trees = (parsed(each.text, each.path.suffix) for each in files)
    found: Any = reduce(merged, (each for each in trees if isinstance(each, dict)), {})
    for key in name.removeprefix(_PARAMETER).split(".") if name != "parameters" else ():
        if not isinstance(found, dict) or key not in found:
            return None
        found = found[key]
    return as_value(call, [found]) if files else None


@effect(Does.FIND_PIPELINES)
def find_pipelines(call: Call) -> Value:
    state, found = call.state, Entries({})
    for name in state.resources.names_in("pipelines", call.site.statement.document.path):
        module = state.module(f".pipelines.{name}", call.site) if name[0] != "_" else None
        if not isinstance(module, External | None):
            create = state.attribute(module, "create_pipeline", call.site)
            found.fields[name] = state.call(create, call.site)
    return found


@effect(Does.TASK_OPERATOR)
def task_operator(call: Call) -> Value:
    """Airflow's operators run in the order in which they are written."""
    listed, instance = call.arg("arguments"), External("airflow.TaskInstance")
    args = listed.items if isinstance(listed, Items) else ()
    kwargs = {"ti": instance, "task_instance": instance, **keywords_in(call.arg("named"))}
    task = call.state.singletons[Does.TASK_OPERATOR] = call.arg("task") or NONE
    result = call.state.call(call.arg("function") or NONE, call.site, args, kwargs)
    call.state.singletons[Does.PUSH, key_of(task), "return_value"] = result
    return Instance({"output": result})


@effect(Does.PUSH)
def push(call: Call) -> Value:
    shared, key = call.state.singletons, key_of(call.arg("key"))
    for task in (None, key_of(shared.get(Does.TASK_OPERATOR))):
        shared[Does.PUSH, task, key] = loaded_copy(call.arg("value") or NONE)
    return NONE


@effect(Does.PULL)
def pull(call: Call) -> Value:
    asked = (Does.PUSH, key_of(call.arg("task")), call.constant("key"))
    return loaded_copy(call.state.singletons.get(asked) or Unknown(call.site))
