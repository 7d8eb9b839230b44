"""Fit, transform and predict, for every kind of estimator."""

from functools import reduce

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.data import MYSTERY, Column, Data, mix
from leaklint.domain.facts import Evaluation, Learns, Search, Step, Training
from leaklint.domain.rows import Resampled
from leaklint.domain.values import (
    ANY_KEY,
    Const,
    Derived,
    Entries,
    Instance,
    Items,
    Labels,
    Table,
    TypeSelector,
    Unknown,
    Value,
)
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call
from leaklint.effects.models.splitting import folds, groups_of, note_splitters
from leaklint.effects.scoring import score, trial_loop
from leaklint.effects.tables import sampling
from leaklint.effects.tables.column_keys import choose_columns
from leaklint.effects.tables.columns import without_columns
from leaklint.effects.tables.combining import side_by_side
from leaklint.effects.tables.groups import group_keys
from leaklint.effects.values import labels
from leaklint.effects.values.objects import Estimator, clone, continued
from leaklint.effects.values.properties import key_of, names_of, settled, taints_of
from leaklint.library.api import Api, Does, Kind

_LEARNS = {
    Kind.SCALER: Learns.SCALE,
    Kind.TRANSFORMER: Learns.TRANSFORM,
    Kind.SELECTOR: Learns.TRANSFORM,
    Kind.UNKNOWN: Learns.UNDECIDED,
    Kind.ENCODER: Learns.CATEGORIES,
    Kind.TARGET_ENCODER: Learns.TARGET_MEANS,
    Kind.CLUSTERER: Learns.CLUSTERS,
}
_TRAINED = frozenset(
    {Kind.MODEL, Kind.NETWORK, Kind.FORECASTER, Kind.DETECTOR, Kind.CLUSTERER, Kind.UNKNOWN}
)
_SAMPLERS = {Kind.OVERSAMPLER: Resampled.OVER, Kind.UNDERSAMPLER: Resampled.UNDER}
_BY_NAME = {
    "clusterer": Api(Does.ESTIMATOR, Kind.CLUSTERER),
    "label encoder": Api(Does.ESTIMATOR, Kind.ENCODER, takes_labels=True),
    "encoder": Api(Does.ESTIMATOR, Kind.ENCODER),
    "scaler": Api(Does.ESTIMATOR, Kind.SCALER),
    "transformer": Api(Does.ESTIMATOR, Kind.TRANSFORMER),
    "oversampler": Api(Does.ESTIMATOR, Kind.OVERSAMPLER),
    "undersampler": Api(Does.ESTIMATOR, Kind.UNDERSAMPLER),
}


def as_estimator(value: Value, kind: Kind = Kind.UNKNOWN) -> Value:
    """An object of unknown class is understood by the methods that are called on it."""
    value = settled(value)
    if not isinstance(value, Unknown):
        return value
    api = _BY_NAME.get(names.estimator_in(value.name) or "", Api(Does.ESTIMATOR, kind))
    made = Estimator(api, f"`{value.name}`" if value.name else "an estimator", value.site)
    made.born, made.variable, made.is_guessed = value.born, value.name, True
    if _is_configured(value):
        made.options["<configured>"] = Const(True)
    if not (value.loaded or any(map(names.is_learning, (value.name, _class_of(value))))):
        made.options["<nameless>"] = Const(True)
    if value.loaded:
        made.taint_loaded()
    value.became = made
    return made


def _class_of(value: Unknown) -> str | None:
    match value.maker:
        case ((str(path), _), _):
            return path.rpartition(".")[2]
        case ((Unknown(name=name), _), _):
            return name
    return None


def _is_configured(value: Unknown) -> bool:
    """Whether it was built with more than plain constants, such as a choice of columns."""
    match value.maker:
        case ((_, tuple(keys)), _):
            plain = all(key is None or isinstance(key, str | int | float) for key in keys)
            return bool(value.inputs) or not plain
    return False


def fit(call: Call, value: Value, data: Data, target: Data | None, *, more: bool = False) -> None:
    estimator = as_estimator(value)
    if isinstance(estimator, Instance):
        _delegate(call, estimator, "fit", data, target)
    elif not isinstance(estimator, Estimator):
        return
    elif estimator.kind is Kind.PIPELINE:
        for step in estimator.children[:-1]:
            before, data = data.rows, fit_transform(call, step, data, target)
            if target and target.rows == before:
                target = target._replace(rows=data.rows)  # a sampler draws the labels too
        for last in estimator.children[-1:]:
            fit(call, last, data, target)
    elif estimator.kind is Kind.UNION:
        for step, columns in _branches(call, estimator):
            fit(call, step, choose_columns(data, columns) if columns else data, target)
    elif estimator.kind is Kind.SEARCH:
        _search(call, estimator, data, target)
    else:
        _learn(call, estimator, data, target, more or estimator.kind is Kind.NETWORK)


def _learn(call: Call, estimator: Estimator, data: Data, target: Data | None, more: bool) -> None:
    state, kind = call.state, estimator.kind
    built = call.construction(estimator)
    _note_guess(call, estimator)
    note_splitters(call, built.values, data)
    if kind is Kind.AUGMENTER and any(map(key_of, built.keywords("learns").values())):
        kind = Kind.SCALER
    if (name := built.constant("target_column")) and name in data.columns:
        data, target = data.drop([name]), data.holding(data.column(name), name)
    if kind in _LEARNS and not _is_preset(built) and not (data.element and not more):
        supervised = kind in (Kind.SELECTOR, Kind.TARGET_ENCODER)
        step = Step(call.site, estimator.name, _LEARNS[kind], data, supervised)
        step.variable, step.takes_labels = estimator.variable, estimator.api.takes_labels
        step.keys = group_keys(state, data)
        state.record(step)
        if kind is Kind.UNKNOWN and target is None and "<nameless>" in estimator.options:
            state.facts.assume(Basis.LEARNS_FROM_ROWS, call.site, estimator.variable)
        if kind is Kind.SELECTOR and target and target.series:
            state.heap.write(estimator, "<target>", Table(target))
        state.heap.write(estimator, "<steps>", continued(estimator.steps if more else (), step))
    if target:
        _clear_of_target(data, target)
    if kind in _TRAINED:
        supervised = kind in (Kind.MODEL, Kind.NETWORK, Kind.FORECASTER) or (
            kind is Kind.UNKNOWN and target is not None
        )
        options = [*estimator.args, *estimator.options.values()]
        training = Training(
            call.site, estimator.name, data, target, supervised, state.settings_loop
        )
        training.varies = any(isinstance(option, Derived) for option in options)
        training.out_of_bag = built.flag("out_of_bag")
        training.may_choose_columns = "<configured>" in estimator.options
        training.may_choose_rows = estimator.is_guessed and len(call.values) > 2
        training.tuned_by = taints_of(*options)
        # A fit in an `except` clause is another try at the one before it.
        retried = estimator.trainings[-1:] if state.handling_since else ()
        training.ties = estimator.ties if more else retried
        state.facts.trainings.append(training)
        earlier = estimator.trainings if more else ()
        state.heap.write(estimator, "<trainings>", continued(earlier, training))


def _note_guess(call: Call, estimator: Estimator) -> None:
    if estimator.is_guessed:
        call.state.facts.assume(Basis.METHOD_NAMES, call.site, estimator.variable)


def _clear_of_target(features: Data, target: Data) -> None:
    """Only a training tells which column is the target, and so which correlations were blind."""
    for taint in features.taints:
        if isinstance(taint, Step) and taint.looked_up is not None:
            held = any(map(taint.data.holds, target.whole.inputs))
            taint.saw_target = held or target.name in taint.looked_up


def _is_preset(built: Call) -> bool:
    """Whether the options leave a step nothing to learn."""
    mode = built.constant("mode")
    if mode is not None and mode == built.constant("stateless_mode"):
        return True
    if learning_mode := built.constant("learning_mode"):
        return bool(mode != learning_mode)
    # A text names the way to learn, such as "auto".
    return not isinstance(built.constant("preset"), str | None)


def _search(call: Call, search: Estimator, data: Data, target: Data | None) -> None:
    state = call.state
    # A grid of one setting tunes nothing: it is a plain cross-validation.
    is_plain = _is_one_setting(call.construction(search).arg("grid"))
    records = () if is_plain else (Search(call.site, search.name, data),)
    state.facts.searches.extend(records)
    for model in search.children[:1]:
        cv = call.construction(search).arg("cv")
        evaluation = cross_validate(call, model, data, target, cv)
        for taint in evaluation.taints:
            if isinstance(taint, Evaluation):
                taint.in_search = True
        winner = clone(as_estimator(model))
        for record in records:
            tune(winner, record)
        fit(call, winner, data, target)
        state.heap.write(search, "<winner>", winner)
    state.heap.write(search, "<search>", records)


def _is_one_setting(grid: Value | None) -> bool:
    if isinstance(grid, Items):
        return _is_single(grid) and _is_one_setting(grid.items[0])
    if not isinstance(grid, Entries) or grid.is_open or ANY_KEY in grid.fields:
        return False
    return all(map(_is_single, grid.fields.values()))


def _is_single(values: Value) -> bool:
    return isinstance(values, Items) and not values.is_open and len(values.items) == 1


def tune(model: Value, search: Search) -> None:
    if isinstance(model, Estimator):
        model.options["<search>"] = Derived(Column(frozenset([search])))
        for child in model.children[-1:]:
            tune(child, search)


def cross_validate(
    call: Call, model: Value, data: Data, target: Data | None, cv: Value | None
) -> Data:
    """The predictions of one symbolic fold."""
    if target:
        data = data.temporal(target.timeline.evidence)
    training, held_out = folds(call, cv, data, groups_of(call, target))
    copy = clone(as_estimator(model))
    if not isinstance(copy, Estimator):
        copy = Estimator(Api(Does.ESTIMATOR, Kind.MODEL), "the model", call.site)
        if isinstance(model, Derived):  # unseen code built it from something learned
            copy.options["<configured>"] = Const(True)
    fit(call, copy, training, target and target._replace(rows=training.rows))
    return predict(call, copy, held_out, target)


def _listed_branches(union: Estimator) -> list[tuple[Value, Value]]:
    columns = union.options.get("<columns>")
    return list(
        zip(union.children, columns.items if isinstance(columns, Items) else (), strict=False)
    )


def _branches(call: Call, union: Estimator) -> list[tuple[Value, Value | None]]:
    branches = [
        (step, key if names_of(key) is not None and isinstance(key, Items) else None)
        for step, key in _listed_branches(union)
        if key_of(step) != "drop"
    ]
    remainder = call.construction(union).arg("remainder")
    return [*branches, *([(remainder, None)] if isinstance(remainder, Estimator) else ())]


def _joined_branches(call: Call, union: Estimator, parts: list[Data], data: Data) -> Data:
    remainder = call.construction(union).arg("remainder")
    if (remainder and key_of(remainder) != "drop") or not parts:
        dropped = [key for step, key in _listed_branches(union) if key_of(step) == "drop"]
        parts = [*parts, reduce(without_columns, dropped, data)]
    result = side_by_side(parts, data).remade()
    if kept := _passed_on(call, union, data):
        learned = (taint for taint in result.taints if not taint.needs_proof)
        return kept.tainted(learned).encoded(result.taints)
    return result


def _passed_on(call: Call, union: Estimator, data: Data) -> Data | None:
    """The columns that surely go through a union's branches, in one form or another."""
    kept: list[Labels] = []
    gone: list[Labels] = []
    for step, key in _listed_branches(union):
        if isinstance(key, TypeSelector):
            key = labels.of_type(Labels(data), numbers=key.numbers)
        is_known = isinstance(step, Estimator) or key_of(step) == "passthrough"
        (kept if is_known and _keeps_values(step) else gone).append(labels.as_labels(key, data))
    if _keeps_remainder(call, union):
        if any(isinstance(name, int) for each in gone for name in each.sure):
            return None
        chosen = labels.excluding(Labels(data), labels.union(gone, data))
    else:
        chosen = labels.union(kept, data)
    is_named = chosen.has_no_others and all(isinstance(name, str) for name in chosen.sure)
    if not (chosen.complete or (is_named and chosen.sure)) or data.series:
        return None
    return choose_columns(data, chosen)


def _keeps_values(step: Value) -> bool:
    """The user's own code may drop any column."""
    if not isinstance(step, Estimator):
        return isinstance(step, Const)
    is_opaque = step.kind in (Kind.FUNCTION, Kind.UNKNOWN, Kind.UNION)
    return not is_opaque and all(map(_keeps_values, step.children))


def _keeps_remainder(call: Call, union: Estimator) -> bool:
    remainder = call.construction(union).arg("remainder")
    return isinstance(remainder, Estimator) or key_of(remainder) == "passthrough"


def _delegate(call: Call, instance: Instance, name: str, *tables: Data | None) -> Data | None:
    method = call.state.own_method(instance, name)
    args = [Table(data) for data in tables if data]
    result = call.state.call(method, call.site, args) if method else None
    return known_data(call.state, result, call.site) if result is not instance else None


def fit_transform(call: Call, value: Value, data: Data, target: Data | None) -> Data:
    estimator = as_estimator(value)
    if isinstance(estimator, Estimator) and estimator.kind in _SAMPLERS:
        return resample(call, estimator, data)
    fit(call, estimator, data, target)
    return transform(call, estimator, data)


def resample(call: Call, sampler: Estimator, data: Data) -> Data:
    how = _SAMPLERS.get(sampler.kind)
    if sampler.kind is Kind.PIPELINE:
        for step in sampler.children:
            data = fit_transform(call, step, data, None)
    if how is None:
        return data
    _note_guess(call, sampler)
    return sampling.with_copies(data, sampling.resampling(call, data, how, sampler.name))


def transform(call: Call, value: Value, data: Data) -> Data:
    estimator = as_estimator(value)
    if isinstance(estimator, Instance):
        return _delegate(call, estimator, "transform", data) or data
    if not isinstance(estimator, Estimator):
        return data
    kind, framework = estimator.kind, estimator.api.framework
    if kind in (Kind.PIPELINE, Kind.FROZEN):
        for step in estimator.children:
            data = transform(call, step, data)
        return data
    if kind is Kind.UNION:
        parts = [
            transform(call, step, choose_columns(data, columns) if columns else data)
            for step, columns in _branches(call, estimator)
        ]
        return _joined_branches(call, estimator, parts, data)._replace(array=True)
    if kind is Kind.SEARCH:
        return transform(call, estimator.fields.get("<winner>", Const(None)), data)
    if kind is Kind.FUNCTION:
        function = call.construction(estimator).arg("function")
        applied = function and call.state.call(function, call.site, [Table(data)])
        return known_data(call.state, applied, call.site) or data
    if kind is Kind.MODEL and framework.appends_columns:
        return side_by_side([data, predict(call, estimator, data, None)], data)
    steps = learned_by(estimator)
    keeps_columns = kind in (Kind.SCALER, Kind.ENCODER, Kind.TARGET_ENCODER) or kind in _SAMPLERS
    if kind is Kind.ENCODER and data.series and not estimator.api.takes_labels:
        result = data.having({}, data.whole.tainted(steps))
    elif keeps_columns or framework.appends_columns:
        result = data.tainted(steps)
    elif call.construction(estimator).flag("blends"):
        result = data.blended(frozenset(steps))
    else:
        result = _with_target(estimator, data, data.remade(frozenset(steps)))
    return result._replace(array=result.array or framework.returns_arrays, picks=None)


def _with_target(selector: Estimator, data: Data, chosen: Data) -> Data:
    """A selector that is offered the target itself picks it."""
    target = selector.fields.get("<target>")
    cells = target.data.whole.inputs if isinstance(target, Table) else frozenset()
    if len(cells) != 1 or not all(map(data.holds, cells)):
        return chosen
    return chosen.each_column(lambda column: column._replace(inputs=column.inputs | cells))


def learned_by(estimator: Estimator) -> list[Step]:
    """What an estimator passes on when it is used as a step. A model can be one too."""
    if estimator.kind is Kind.MODEL:
        return [
            Step(each.site, each.name, Learns.TRANSFORM, each.features, saw_target=True)
            for each in estimator.trainings
        ]
    for step in estimator.steps:
        if step.learns is Learns.UNDECIDED:
            step.learns = Learns.TRANSFORM
    return list(estimator.steps)


def predict(call: Call, value: Value, data: Data, target: Data | None) -> Data:
    estimator = as_estimator(value)
    if isinstance(estimator, Instance):
        return _delegate(call, estimator, "predict", data) or data
    if not isinstance(estimator, Estimator):
        return data.holding(MYSTERY)
    if estimator.kind in (Kind.PIPELINE, Kind.FROZEN) and estimator.children:
        for step in estimator.children[:-1]:
            data = transform(call, step, data)
        return predict(call, estimator.children[-1], data, target)
    if "<winner>" in estimator.fields:
        return predict(call, estimator.fields["<winner>"], data, target)
    if estimator.kind is Kind.FORECASTER and "<columns>" in estimator.options:
        data = choose_columns(data, estimator.options["<columns>"])
    data = data.tainted(_layers(estimator))
    _note_guess(call, estimator)
    evaluation = Evaluation(call.site, estimator, estimator.site, estimator.trainings, data, target)
    evaluation.loaded, evaluation.loop = estimator.is_as_loaded, trial_loop(call.state)
    call.state.facts.evaluations.append(evaluation)
    if estimator.kind is Kind.CLUSTERER:
        return cluster_ids(estimator, data)
    return data.holding(mix([MYSTERY, Column(frozenset([evaluation]))]))._replace(array=True)


def _layers(network: Estimator) -> list[Step]:
    """The preprocessing layers that were adapted to data and built into a network."""
    parts = (*network.args, *network.options.values()) if network.kind is Kind.NETWORK else ()
    return [
        taint for taint in taints_of(*parts) if isinstance(taint, Step) and not taint.is_statistic
    ]


def cluster_ids(estimator: Estimator, data: Data) -> Data:
    return data.holding(Column(data.taints.union(estimator.steps), MYSTERY.inputs))


def evaluate(call: Call, value: Value, data: Data, target: Data | None) -> Derived:
    return score(call.state, call.site, predict(call, value, data, target).taints, call.api.better)
