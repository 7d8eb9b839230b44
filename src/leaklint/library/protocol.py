"""The methods and attributes by which an object is understood, whatever its class."""

from leaklint.library.api import Attribute, Does, Verb
from leaklint.library.lookup import FRAMEWORKS, in_any_library, usual

VERBS: dict[str, Verb] = {
    name: verb
    for each in FRAMEWORKS
    for verb, names in each.verbs.items()
    for name in names.split()
}
ATTRIBUTES: dict[str, Attribute] = {
    name: attribute
    for each in FRAMEWORKS
    for attribute, names in each.attributes.items()
    for name in names.split()
}
OWN_ATTRIBUTES: dict[tuple[str, str], Attribute] = {
    (each.name, name): attribute
    for each in FRAMEWORKS
    for attribute, names in each.own_attributes.items()
    for name in names.split()
}
NETWORK_METHODS = {name for each in FRAMEWORKS for name in each.network_methods.split()}
ENTRY_POINTS = {name for each in FRAMEWORKS for name in each.entry_points.split()}
FED_BY = {name: feeds.split() for each in FRAMEWORKS for name, feeds in each.fed_by.items()}
TAKE_EXPRESSIONS = {name for each in FRAMEWORKS for name in each.expression_methods.split()}
WHOLE_ATTRIBUTES = {name for each in FRAMEWORKS for name in each.whole_attributes.split()}
GRAPH_METHODS = {
    name: in_any_library(api) for each in FRAMEWORKS for name, api in each.graph_methods.items()
}

TELLING = {
    *(Verb.FIT, Verb.FIT_MORE, Verb.FIT_TRANSFORM, Verb.FIT_PREDICT, Verb.RESAMPLE),
    *(Verb.TRANSFORM, Verb.UNDO, Verb.PREDICT, Verb.SCORE, Verb.EVALUATE),
}
# Methods that only an estimator has, so that an object of unknown class is taken for one.
TELLING_VERBS = frozenset(name for name, verb in VERBS.items() if verb in TELLING)
CHAINED = (Verb.RETURN_SELF, Verb.CONFIGURE, Verb.TO_TRAINING, Verb.TO_INFERENCE)
RETURN_SELF = {name for name, verb in VERBS.items() if verb in CHAINED}
# Methods of tables that lists, dicts, strings, files and models have too.
AMBIGUOUS = frozenset(
    "add append collect copy count cpu cuda float get insert items join pop replace sample "
    "select sort to transform update".split()
)

# The signatures of an estimator's methods, without the estimator itself.
ESTIMATOR_METHOD = usual(Does.NOTHING, "data, y|label|labels as target, *, groups, verbose")
SPLIT_METHOD = usual(Does.NOTHING, "data, y as target, groups")
