"""Attributes and methods of the user's own objects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import TYPE_CHECKING

from leaklint.domain import names
from leaklint.domain.alternatives import chosen
from leaklint.domain.assumptions import Basis
from leaklint.domain.data import BLANK, Data, Reach
from leaklint.domain.facts import Step, Training
from leaklint.domain.relations import covers, overlap
from leaklint.domain.rows import Part, Rows, Source, Style, without_cuts
from leaklint.domain.scores import Shown
from leaklint.domain.sites import Site
from leaklint.domain.values import NONE, Const, Derived, Instance, Items, Table, Unknown, Value
from leaklint.effects import scoring
from leaklint.effects.calls.as_rows import as_data, known_data
from leaklint.effects.calls.call import NO_API, Call
from leaklint.effects.dispatch import callees
from leaklint.effects.models import fitting, training
from leaklint.effects.tables.row_ranges import visited_rows
from leaklint.effects.tables.sliding import windows_of
from leaklint.effects.values.objects import Estimator, Method
from leaklint.effects.values.properties import column_of, taints_of
from leaklint.interpret.frames import resolved
from leaklint.interpret.objects import Bound, Class, Function, Object, Super
from leaklint.library.api import Api, Attribute, Does, Kind, Verb
from leaklint.library.protocol import ATTRIBUTES, RETURN_SELF, VERBS

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

_WORKING = (Verb.FIT, Verb.FIT_TRANSFORM, Verb.PREDICT)
_WHOLE = "<as one model>"
_INHERITED = "<inherited rows>"
_SAMPLES = (Attribute.SAMPLES, Attribute.ACCESSOR)
_PROPERTIES = frozenset({"property", "cached_property"})


def attribute(machine: "Machine", owner: Value, name: str, site: Site) -> Value:
    after = None
    if isinstance(owner, Super):
        after, owner = owner.after, owner.receiver
    elif isinstance(owner, Instance) and name in owner.fields:
        return resolved(owner.fields[name])
    of = owner.of if isinstance(owner, Object) else owner if isinstance(owner, Class) else None
    if name == "__class__" and isinstance(owner, Object):
        return owner.of
    member = of.member(name, after) if of else None
    if of and isinstance(member, Function):
        if "classmethod" in member.decorators:
            return Bound(member, of)
        if "staticmethod" in member.decorators or owner is of:
            return member
        bound = Bound(member, owner)
        return machine.call(bound, site) if member.decorators & _PROPERTIES else bound
    if member is not None:
        return resolved(member)
    if isinstance(owner, Object) and (inherited := _inherited(owner, name)):
        return inherited
    missing = Unknown(site, name, Source.PARAMETER)
    if isinstance(owner, Instance) and after is None:
        owner.fields[name] = missing
    return missing


def _inherited(owner: Object, name: str) -> Value | None:
    """An attribute that a library's class, or a wrapper such as `DataParallel`, gives an object."""
    holds = ATTRIBUTES.get(name)
    if owner.core and holds is Attribute.WRAPPED:
        return owner
    return owner.fields.get(_INHERITED) if holds in _SAMPLES else None


def item(machine: "Machine", owner: Instance, key: Value, site: Site) -> Value:
    if method := machine.own_method(owner, "__getitem__"):
        return machine.call(method, site, [key])
    if isinstance(key, Const) and isinstance(key.value, str):
        return attribute(machine, owner, key.value, site)
    rows = owner.fields.get(_INHERITED)
    return machine.item(rows, key, site) if rows else Unknown(site)


def call_method(
    machine: "Machine",
    owner: Object | Super,
    name: str,
    site: Site,
    args: Sequence[Value],
    kwargs: Mapping[str, Value],
) -> Value:
    target, after = (owner.receiver, owner.after) if isinstance(owner, Super) else (owner, None)
    call = Call(machine, site, name, NO_API, args, kwargs)
    if name == "forward" and not after and target.core and target.core.kind is Kind.NETWORK:
        name = "__call__"
    if target.core and names.is_reset(name):
        target.core.note_reset(machine.loops)
    if (after is None and name in target.fields) or target.of.member(name, after):
        return _by_protocol(call, target, attribute(machine, owner, name, site), machine)
    if name == "__init__" and (base := target.of.library_data_set):
        machine.set_attribute(target, _INHERITED, machine.call(base, site, args, kwargs), site)
    if name in ("__getitem__", "__iter__") and (rows := target.fields.get(_INHERITED)):
        return machine.item(rows, args[0], site) if args else rows
    if target.core and ATTRIBUTES.get(name) is Attribute.WRAPPED:
        return call_method(machine, target, "__call__", site, args, kwargs)
    if name == "fit_transform" and target.of.member("transform"):
        if target.of.member("fit"):
            call_method(machine, target, "fit", site, args, kwargs)
        return call_method(machine, target, "transform", site, args[:1], {})
    if name == "score" and target.of.member("predict"):
        taints = taints_of(call_method(machine, target, "predict", site, args[:1], {}))
        return scoring.score(machine, site, taints)
    if name == "__init__" and target.core and target.core.kind in (Kind.TRAINER, Kind.STOPPER):
        target.core.args, target.core.options = (
            tuple(map(chosen, args)),
            {k: chosen(v) for k, v in kwargs.items()},
        )
    if name == "__init__" or (name in RETURN_SELF and not target.core):
        return NONE if name == "__init__" else target
    if name == "__call__" and _is_a_loss(target, call):
        return scoring.score(machine, site, taints_of(*map(chosen, args)))
    if target.core:
        method = target.core if name == "__call__" else Method(target.core, name)
        result = callees.call(machine, method, site, args, kwargs)
        return target if result is target.core else result
    return machine.call(Unknown(site, name), site, args, kwargs)


def _is_a_loss(module: Object, call: Call) -> bool:
    """A module that is given predictions and labels, and is named as a loss or has no layers."""
    given = [chosen(each) for each in call.args[: 4 if names.is_metric(module.of.name) else 2]]
    if not any(scoring.found_among(*pair) for pair in permutations(given, 2)):
        return False
    held = (
        each for each in map(module.stored, module.fields) if getattr(each, "kind", 0) != Kind.LOSS
    )
    if all(isinstance(each, Const | Derived | Table) for each in held):
        return True
    if names.is_metric(module.of.name):
        call.state.facts.assume(Basis.METRIC_IN_NAME, call.site, module.of.name)
    return names.is_metric(module.of.name)


def _by_protocol(call: Call, target: Object, method: Value, machine: "Machine") -> Value:
    """A class that fits and predicts, and that uses no model that we know is a model itself."""
    facts = machine.facts
    before = len(facts.trainings), len(facts.evaluations)
    scored = len(facts.scores)
    result = machine.call(method, call.site, call.args, call.kwargs)
    if VERBS.get(call.name) in _WORKING:
        for each in facts.scores[scored:]:
            # How well a part fits its own rows is the estimator's business, and no result.
            rows, trainings = each.evaluation.features.rows, each.evaluation.trainings
            if not facts.held_out(rows) and any(covers(t.features.rows, rows) for t in trainings):
                each.shown = Shown.LOGGED
    verb = call.args and (training.verb_by_name(call) or VERBS.get(call.name))
    if verb not in (Verb.FIT, Verb.PREDICT, Verb.EVALUATE) or not _predicts(target.of):
        return result
    if before != (len(facts.trainings), len(facts.evaluations)):
        if verb is Verb.FIT and len(call.values) == 2:
            parts = facts.trainings[before[0] :]
            machine.heap.write(target, _WHOLE, _as_one_model(call, target, parts))
        return result
    data, labels = training.features_and_target(call)
    whole = target.stored(_WHOLE)
    if data and verb is Verb.PREDICT and isinstance(whole, Estimator):
        if not whole.trainings:
            fitting.fit(replace(call, site=whole.site), whole, *whole.fields["<given>"])
            for fit in whole.trainings:
                fit.ties += whole.fields["<parts>"]
        return Table(fitting.predict(call, whole, data.blurred(), None))
    if data and verb is Verb.FIT:
        kind = Kind.MODEL if labels else Kind.DETECTOR
        target.core = target.core or Estimator(Api(Does.ESTIMATOR, kind), target.of.name, call.site)
        fitting.fit(call, target.core, data, labels)
    elif data and target.core and verb is Verb.EVALUATE:
        return fitting.evaluate(call, target.core, data, labels) if labels else result
    elif data and target.core:
        return Table(fitting.predict(call, target.core, data.tainted(taints_of(result)), None))
    return result


def _as_one_model(fit: Call, wrapper: Object, parts: list[Training]) -> Value:
    """What stands for an object that trains known models, should its predictions lose them."""
    given = [each.data for each in map(chosen, fit.values) if isinstance(each, Table)]
    if len(given) < 2 or given[0].rows != given[1].rows:
        return NONE
    whole = Estimator(Api(Does.ESTIMATOR, Kind.MODEL), wrapper.of.name, fit.site)
    whole.fields["<given>"] = (given[0].blurred(), given[1])
    whole.fields["<parts>"] = tuple(parts)
    return whole


def _predicts(of: Class) -> bool:
    return any(names.is_predicting(name) for each in of.lineage() for name in each.scope.fields)


def dataset(machine: "Machine", instance: Object, site: Site) -> Data | None:
    data = _samples(machine, instance, site)
    if data and _is_read_anew(data, instance):
        origin = data.rows[0].origin
        rows = machine.rows(origin.source, origin.site, ("data set", instance.side or instance))
        data = data._replace(rows=rows)
    if data and instance.named:
        # Data sets that were built alike are one, though each may filter its rows anew.
        twins = machine.sides[instance.side] if instance.side else {}
        twins[instance] = (data.rows, instance.named)
        for rows, named in twins.values():
            machine.facts.name_rows(data.rows, *named, shown=False)
            machine.facts.name_rows(rows, *instance.named, shown=False)
    return data


def _is_read_anew(samples: Data, dataset: Object) -> bool:
    """Whether nothing but the data set itself tells these rows from those of another read."""
    if len(samples.rows) != 1 or any(isinstance(each, Step) for each in samples.taints):
        return False
    origin, path, _ = samples.rows[0]
    is_lost = origin.source is Source.UNKNOWN and dataset.side is not None
    return not (path or origin.role) and (is_lost or bool(origin.one_of_many))


def _samples(machine: "Machine", instance: Object, site: Site) -> Data | None:
    by_index = machine.own_method(instance, "__getitem__")
    method = by_index or machine.own_method(instance, "__next__")
    if not isinstance(method, Bound):
        return _unindexed_samples(machine, instance, site)
    sample, loop = machine.samples.of(method, site)
    sample = machine.for_caller(sample)
    parts = sample.items if isinstance(sample, Items) else (sample,)
    data = (
        known_data(machine, parts[0], site) if parts and not isinstance(parts[0], Object) else None
    )
    if data and loop.over and _is_a_side(loop.over.rows) and not _is_a_side(data.rows):
        # The index picks a row of one side, whose features are looked up in a shared table.
        if not overlap(data.rows, loop.over.rows):
            data = data._replace(rows=loop.over.rows)
    if by_index:
        data = data or loop.over or _unseen_rows(machine, instance, site)
    elif len({each.data.rows for each in parts if isinstance(each, Table)}) > 1:
        return None  # An iterator may give the sides of a split, and not a batch.
    # We do not follow which cells of a row, or of its neighbours, go into each part of a sample.
    label = column_of(parts[-1]).reaching(Reach.WINDOW) if len(parts) > 1 else BLANK
    if data is None:
        return None
    if len(parts) == 2 and _is_kept_apart(parts[1], data, instance):
        label = column_of(parts[1])
    # What `__getitem__` slices out for one sample moves over all the rows with its index.
    rows = without_cuts(visited_rows(data), lambda part: _is_sliced_in(part, loop.site))
    data = data.in_windows(data.timeline.windows or windows_of(data, [loop]))
    return data._replace(rows=rows, element=False, array=True, label=label)


def _unindexed_samples(machine: "Machine", dataset: Object, site: Site) -> Data | None:
    """The rows that a library's class was built with, or those that a stream yields."""
    if data := known_data(machine, dataset.fields.get(_INHERITED), site):
        return data
    if not any(base.path.endswith("Dataset") for base in dataset.of.library_bases):
        return None
    stream = machine.own_method(dataset, "__iter__")
    yielded = stream and machine.call(stream, site)
    if isinstance(yielded, Items) and (data := known_data(machine, yielded, site)):
        data = data.remade()
        return data._replace(rows=visited_rows(data), element=False, array=True)
    return _unseen_rows(machine, dataset, site)


def _is_kept_apart(label: Value, features: Data, dataset: Object) -> bool:
    """`self.X[i], self.y[i]`: the label is the row's cell of a named column that stands alone."""
    if not isinstance(label, Table) or label.data.rows != features.rows:
        return False
    cells = label.data.whole
    held = (
        each.stored("data") for each in map(dataset.stored, dataset.fields) if type(each) is Table
    )
    return all(isinstance(each.name, str) for each in cells.inputs) and any(
        isinstance(each, Data) and each.series and each.whole == cells for each in held
    )


def _is_a_side(rows: Rows) -> bool:
    cuts = (part.split for each in rows for part in each.path)
    return any(each.origin.role for each in rows) or any(c.style is not Style.OPAQUE for c in cuts)


def _unseen_rows(machine: "Machine", dataset: Object, site: Site) -> Data | None:
    return as_data(machine, dataset.fields.setdefault("<rows>", Unknown(site)), site)


def _is_sliced_in(part: Part, call: Site) -> bool:
    return part.split.style is Style.POSITION and part.split.site.caller == call
