"""The edits that plant a leak. Each planter yields a node, and the edits that make it leak.

A planter trusts the author's names, and asks for enough around the edit that the result is a leak.
"""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from benchmarks.plants.scripts import (
    Edit,
    after,
    before,
    called,
    edited,
    end,
    replace,
    variables,
)

TRAIN = re.compile(r"train", re.I)
TEST = re.compile(r"test", re.I)
VALIDATION = re.compile(r"(?<![a-z])(validation|valid|vali|val|dev)(?![a-z])")
LABELS = re.compile(r"(?<![a-z])y(?![a-z])|^y|label|target", re.I)
LEARNS_NOTHING = re.compile(r"LabelEncoder|LabelBinarizer|Normalizer|Hashing|PolynomialFeatures")
STOPPING = re.compile(r"EarlyStopping|early_stopping|save_best_only=True|use_best_model=True")
BEST = re.compile(r"best|(?<![a-z])(min|max|lowest|highest)(?![a-z])|stop", re.I)
TIMES = re.compile(r"to_datetime|parse_dates|forecast|time.?series|chronolog|temporal", re.I)
TIME_COLUMN = re.compile(r"date|time|(?<![a-z])(ts|ds)(?![a-z])", re.I)
SERVING = re.compile(r"(^|[/_])(predict|inference|live|serve|serving|app|api|dashboard)[/_.]")
TRAINS = re.compile(
    r"(model|clf|reg|net|search|pipe|est|\))\w*\.fit\w*\(|\.(backward|train)\(|cross_val", re.I
)
ALL_BUT_SOME = re.compile(r"\.columns\s+if .*(not in|!=)|\.drop\(|select_dtypes")
NUMPY = "import numpy as np"

code = ast.unparse
PLANTERS = {}


@dataclass(frozen=True)
class Plant:
    kind: str
    family: str
    path: str
    line: int
    text: str


def planter(family):
    def register(function):
        PLANTERS[function.__name__.replace("_", "-")] = family, function
        return function

    return register


def plants_in(project):
    for (kind, (family, function)), scope in product(PLANTERS.items(), project.scopes):
        script, lines = scope.script, set()
        for node, edits in function(scope):
            if node.lineno not in lines and TRAINS.search(script.downstream):
                lines.add(node.lineno)
                yield Plant(kind, family, script.path, node.lineno, edited(script.text, edits))


def is_held_out(node):
    text = code(node)
    return bool(TEST.search(text) or VALIDATION.search(text)) and not TRAIN.search(text)


def is_training(node):
    return bool(TRAIN.search(code(node))) and not TEST.search(code(node))


def made_by(scope, call):
    """The code that is assigned to a method's receiver."""
    receiver = code(call.func.value)
    return " ".join(
        code(each.value) for each in scope.all(ast.Assign) if code(each.targets[0]) == receiver
    )


def transformers(scope):
    """Each fit of a transformer to training features, with its `transform` of held-out ones."""
    fits, uses = scope.method_calls("fit", "fit_transform"), scope.method_calls("transform")
    for fit, use in () if "TSNE(" in scope.text else product(fits, uses):
        receiver = code(fit.func.value)
        if receiver != code(use.func.value) or not (len(fit.args) == len(use.args) == 1):
            continue
        if fit.keywords or LEARNS_NOTHING.search(made_by(scope, fit)):
            continue
        if is_training(fit.args[0]) and is_held_out(use.args[0]) and fit.lineno < use.lineno:
            if not any(LABELS.search(code(each)) for each in variables(use.args[0])):
                yield fit, use


def fitted_on(fit, rows):
    if fit.func.attr == "fit":
        return [replace(fit.args[0], rows)]
    return [renamed_method(fit, f"fit({rows}).transform")]


def renamed_method(call, name):
    line, column = end(call.func)
    return Edit((line, column - len(call.func.attr)), (line, column), name)


def splits(scope):
    """Each split with the whole that each of its training sides was cut from."""
    for statement in scope.all(ast.Assign):
        sides, call = getattr(statement.targets[0], "elts", []), statement.value
        if called(call) in ("train_test_split", "random_split"):
            wholes = call.args[:1] if called(call) == "random_split" else call.args
            pairs = zip(sides[::2], wholes, strict=False)
            if wholes and all(isinstance(each, ast.Name) for each in (*wholes, *sides)):
                found = {side.id: whole.id for side, whole in pairs}
                is_side = any(is_training(each) or is_held_out(each) for each in wholes)
                if not is_side and not found.keys() & set(found.values()):
                    yield statement, found


def wholes_of(scope, call, arguments):
    """The tables that the arguments were split from, if nothing has changed either since."""
    for split, wholes in splits(scope):
        names = [code(each) for each in arguments]
        if names and split.lineno < call.lineno and all(name in wholes for name in names):
            found = [wholes[name] for name in names]
            if not any(scope.rebinds(name, split, call) for name in names + found):
                return found
    return None


@planter("LK1")
def refit_on_held_out(scope):
    """`transform` becomes `fit_transform` on held-out rows."""
    for _, use in transformers(scope):
        yield use, [renamed_method(use, "fit_transform")]


@planter("LK1")
def fit_on_stacked(scope):
    """A transformer is fitted on the training rows and the test rows, stacked."""
    imports = scope.script.importing(NUMPY)
    for fit, use in transformers(scope):
        if "Encoder" in made_by(scope, fit):
            continue  # Categories that are learned with test rows are no failing leak.
        names = [code(each) for each in variables(use.args[0]) if is_held_out(each)]
        ready = all(scope.has(name, fit) and not scope.rebinds(name, fit, use) for name in names)
        if names and ready and imports is not None and TEST.search(code(use.args[0])):
            rows = f"np.concatenate([{code(fit.args[0])}, {code(use.args[0])}])"
            yield fit, imports + fitted_on(fit, rows)


@planter("LK1")
def fit_on_all_rows(scope):
    """A transformer is fitted on the table that was split."""
    for fit, _ in transformers(scope):
        if wholes := wholes_of(scope, fit, fit.args):
            yield fit, fitted_on(fit, wholes[0])


@planter("LK1")
def fit_before_the_cut(scope):
    """A scaler is fitted on the table that its training rows were sliced from."""
    cuts = {
        code(each.targets[0]): each
        for each in scope.all(ast.Assign)
        if isinstance(getattr(each.value, "slice", None), ast.Slice)
        and is_training(each.targets[0])
    }
    for fit in scope.method_calls("fit", "fit_transform"):
        given = [name for each in fit.args[:1] for name in variables(each) if code(name) in cuts]
        if len(given) == len(fit.args) == 1 and "scale" in code(fit.func.value).lower():
            cut, name = cuts[code(given[0])], code(given[0])
            whole = code(cut.value.value).removesuffix(".iloc").removesuffix(".loc")
            changed = any(scope.rebinds(each, cut, fit) for each in (name, whole))
            if cut.lineno < fit.lineno and not changed and not TRAIN.search(whole):
                yield fit, fitted_on(fit, code(fit.args[0]).replace(name, whole))


@planter("LK2")
def train_on_all_rows(scope):
    """A model is fitted on, or a training loader is given, the table that was split."""
    judged = {
        code(call.func.value)
        for call in scope.method_calls("predict", "predict_proba", "score", "evaluate")
        if call.args and is_held_out(call.args[0])
    }
    fits = [(call, call.args[:2]) for call in scope.method_calls("fit")]
    fits = [(call, given) for call, given in fits if code(call.func.value) in judged]
    # A search on all rows is a choice on the test set, which is another family.
    fits = [(call, given) for call, given in fits if "SearchCV" not in made_by(scope, call)]
    for call, given in fits + [(call, call.args[:1]) for call in scope.calls("DataLoader")]:
        if wholes := wholes_of(scope, call, given):
            yield call, list(map(replace, given, wholes))


@planter("LK2")
def oversample_before_split(scope):
    """A project that oversamples its training side does so before the split too."""
    imports = scope.script.importing("from imblearn.over_sampling import SMOTE")
    if imports is not None and any("SMOTE(" in each.text for each in scope.script.project.scripts):
        for split, wholes in splits(scope):
            if len(wholes) == 2:
                both = ", ".join(wholes.values())
                yield split, [*imports, before(split, f"{both} = SMOTE().fit_resample({both}); ")]


@planter("LK3")
def shuffle_time_split(scope):
    """A chronological split becomes a random one."""
    imports = scope.script.importing("from sklearn.model_selection import KFold")
    is_used = imports is not None and re.search(r"\.split\(|\bcv=", scope.text)
    is_used = is_used and not re.search(r"KFold\(.*shuffle=True", scope.text)
    for call in scope.calls("TimeSeriesSplit") if is_used else ():
        yield call, [*imports, replace(call, "KFold(n_splits=5, shuffle=True)")]
    if not TIMES.search(scope.script.text):
        return
    for call in scope.calls("train_test_split"):
        for keyword in call.keywords:
            cuts_a_side = any(map(is_held_out, call.args))
            if keyword.arg == "shuffle" and code(keyword.value) == "False" and not cuts_a_side:
                yield call, [replace(keyword.value, "True")]
    cuts = [each for each in scope.all(ast.Assign) if ".iloc[" in code(each.value)]
    heads = [(each, re.search(r"\b(\w+)\.iloc\[0?:[^,\]]+\]", code(each.value))) for each in cuts]
    heads = [(each, match[1]) for each, match in heads if match and is_training(each.targets[0])]
    # Features and labels that are cut apart would lose their alignment in a shuffle.
    if heads and len(set(re.findall(r"(\w+)(?:\.iloc)?\[0?:[^,\]]+\]", scope.text))) == 1:
        head, table = heads[0]
        if any(re.search(rf"\b{table}\.iloc\[[^:\]]+:", code(each.value)) for each in cuts):
            yield head, [before(head, f"{table} = {table}.sample(frac=1); ")]


def may_be_a_feature(script, column):
    """Whether a column's name stands elsewhere too, or the features are all columns but some."""
    literal = max(
        re.findall(r"\w+", re.sub(r"{.*?}|^f", " ", code(column.slice))), key=len, default=""
    )
    return script.downstream.count(literal) > script.text.count(literal) or (
        ALL_BUT_SOME.search(script.downstream)
        or len(re.findall(rf"{literal}.{{0,12}}['\"],", script.text)) > 0
    )


@planter("LK3")
def look_ahead(scope):
    """A lag column becomes a lead, or a trailing window a centred one."""
    for statement in () if SERVING.search(scope.script.path) else scope.all(ast.Assign):
        column = statement.targets[0]
        if not isinstance(column, ast.Subscript) or not may_be_a_feature(scope.script, column):
            continue
        for call in ast.walk(statement.value):
            if called(call) == "shift" and call.args and "lag" in code(column.slice).lower():
                if isinstance(call.args[0], ast.Name | ast.Constant):
                    yield statement, [before(call.args[0], "-")]
            elif called(call) == "rolling" and (call.args or call.keywords):
                if "center" not in code(call) and re.search("roll|ma", code(column.slice), re.I):
                    yield statement, [after([*call.args, *call.keywords][-1], ", center=True")]


def upper_bounds(scope):
    """Each `part = table[table.time < bound]`, with its filter."""
    for statement in scope.all(ast.Assign):
        cut = statement.value
        if called(cut) in ("copy", "reset_index"):
            cut = getattr(cut.func, "value", cut)
        test = getattr(cut, "slice", None)
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Lt | ast.LtE):
            if TIME_COLUMN.search(code(test.left)) and isinstance(statement.targets[0], ast.Name):
                yield statement, cut


@planter("LK2")
def training_cut_off_removed(scope):
    """The training side of a split by date keeps the later rows."""
    for statement, cut in upper_bounds(scope):
        later = re.search(rf"{re.escape(code(cut.slice.left))} >", scope.text)
        # Later rows with no label would be dropped again.
        if "dropna(" in scope.text.partition(code(statement))[2] or not later:
            continue
        only_watched = re.search(r"eval_set=\[\((\w+)\[", scope.text)
        if only_watched and not re.search(rf"predict\w*\({only_watched[1]}", scope.text):
            continue
        if is_training(statement.targets[0]) and not is_training(cut.value):
            yield statement, [replace(cut, code(cut.value).removesuffix(".loc"))]


@planter("LK3")
def event_cut_off_removed(scope):
    """Events are aggregated without the filter that cut them at an as-of time."""
    for statement, cut in upper_bounds(scope):
        name = statement.targets[0]
        if re.search(r"cut|as_?of|snapshot|ref", code(cut.slice.comparators[0]), re.I):
            if f"{name.id}.groupby(" in scope.text and not is_training(name):
                yield statement, [replace(cut, code(cut.value).removesuffix(".loc"))]


@planter("LK4")
def target_kept(scope):
    """The features are no longer rid of the target."""
    statements = scope.all(ast.Assign)
    labels = {code(each.value) for each in statements if LABELS.search(code(each.targets[0]))}
    drops = scope.method_calls("drop")
    for statement in statements:
        call = statement.value
        if call not in drops or not re.match(r"x|.*feature", code(statement.targets[0]), re.I):
            continue
        named = [*call.args[:1], *(each.value for each in call.keywords if each.arg == "columns")]
        dropped = getattr(named[0], "elts", named) if named else []
        table = code(call.func.value)
        chosen_again = re.search(
            rf"= {re.escape(code(statement.targets[0]))}(\.loc)?\[", scope.text
        )
        if any(f"{table}[{code(each)}]" in labels for each in dropped) and not chosen_again:
            # Test features with one more column than the training features would only crash.
            is_side = is_held_out(call.func.value) or is_training(call.func.value)
            if not is_side and is_passed_on(scope, statement):
                yield statement, [replace(call, f"{table}.copy()")]


def is_passed_on(scope, assignment):
    """Whether a later call takes the variable whole, or the function returns it."""
    calls = (each for each in scope.all(ast.Call) if called(each) not in ("len", "print"))
    given = [value for call in calls for value in arguments(call)]
    given += [name for each in scope.all(ast.Return) for name in variables(each)]
    later = (code(each) for each in given if each.lineno > assignment.end_lineno)
    return code(assignment.targets[0]) in later


def choices(scope):
    """The conditions that compare a value with the best so far."""
    return [
        each
        for each in scope.all(ast.If)
        if any(
            isinstance(part, ast.Compare)
            and isinstance(part.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
            and BEST.search(code(part))
            and re.search(r"loss|acc|auc|f1|score|metric|ms?a?e|val", code(part), re.I)
            for part in ast.walk(each.test)
        )
    ]


@lru_cache(maxsize=1)
def choosing_functions(project):
    """The names of the functions that keep a best result. A top level is called ""."""
    scopes = (each for each in project.scopes if choices(each) or STOPPING.search(each.text))
    return {getattr(each.node, "name", "") for each in scopes}


def for_test(scope, node, parts):
    """Edits that put its test twin in place of each validation variable, if all have one."""
    named = [each for part in parts for each in variables(part) if VALIDATION.search(code(each))]
    twins = [VALIDATION.sub("test", code(each)) for each in named]
    if all(scope.has(twin, node) for twin in twins):
        return list(map(replace, named, twins))
    return []


def arguments(call):
    return [*call.args, *(each.value for each in call.keywords)]


@planter("LK5")
def stop_on_test(scope):
    """A library's early stopping watches the test set."""
    for call in scope.calls("fit", "fit_generator") if STOPPING.search(scope.text) else ():
        watched = [k.value for k in call.keywords if k.arg in ("validation_data", "eval_set")]
        if edits := for_test(scope, call, watched):
            yield call, edits


@planter("LK5")
def choose_on_test(scope):
    """The test set goes to the user's own code that keeps the best epoch or model."""
    compared = {code(each) for choice in choices(scope) for each in variables(choice.test)}
    for stopper in scope.calls("early_stopping", "early_stopper"):
        compared |= {code(each) for each in stopper.args}
    scores = [
        statement.value
        for statement in scope.all(ast.Assign)
        if compared & {code(each) for each in variables(statement.targets[0])}
        and any(statement in ast.walk(loop) for loop in scope.all((ast.For, ast.While)))
    ]
    choosers = choosing_functions(scope.script.project)
    for call in scope.all(ast.Call):
        given = [each for each in arguments(call) if isinstance(each, ast.Name | ast.Attribute)]
        if call in scores or called(call) in choosers - {"", "fit"}:
            rows = not any(re.search("pred|prob|loss|acc|size|_log", code(each)) for each in given)
            if rows and (edits := for_test(scope, call, given)):
                yield call, edits
    for loop in scope.all(ast.For) if compared else ():
        if "loader" in code(loop.iter) and (edits := for_test(scope, loop, [loop.iter])):
            yield loop, edits


@planter("LK5")
def compare_test_score(scope):
    """The best so far is judged by the test score that stands beside the validation score."""
    for choice in choices(scope):
        kept = [
            each.value
            for each in choice.body
            if isinstance(each, ast.Assign) and code(each.targets[0]) in code(choice.test)
        ]
        scores = [each for each in variables(choice.test) if not BEST.search(code(each))]
        loops = [each for each in scope.all(ast.For) if choice in ast.walk(each)]
        edits = for_test(scope, choice, scores + kept)
        if edits and loops and all(scope.rebinds(e.text, loops[-1].iter, choice) for e in edits):
            yield choice, edits


@planter("LK5")
def validation_side_is_test(scope):
    """The validation set is asked for by the test set's name, and the best epoch is kept."""
    for statement in scope.all(ast.Assign) if choosing_functions(scope.script.project) else ():
        call, target = statement.value, code(statement.targets[0])
        if called(call) and VALIDATION.search(target) and re.search("loader|data|set|ds", target):
            for side in (each for each in arguments(call) if isinstance(each, ast.Constant)):
                twin = code(call).replace(code(side), "'test'")
                if VALIDATION.fullmatch(str(side.value)) and twin in scope.text:
                    yield statement, [replace(side, "'test'")]


@planter("LK5")
def validation_loader_of_test(scope):
    """The validation loader is built from the test set, in a project that keeps its best epoch."""
    if choosing_functions(scope.script.project):
        for call in scope.calls("DataLoader"):
            rows = [*call.args[:1], *(k.value for k in call.keywords if k.arg == "dataset")]
            if edits := for_test(scope, call, rows):
                yield call, edits
