"""What a fact rests on when data flow and the library tables do not prove it."""

from typing import NamedTuple

from leaklint.core.tags import Tag
from leaklint.domain.sites import Site

# A finding in a call with more tests of unknown outcome assumes its path.
FEW_UNDECIDED_TESTS = 40


class Basis(Tag):
    """The kinds of assumption, each with the words that show it to the user."""

    CONVENTIONAL_NAME = "assumed from its name: {} is held out"
    ROLE_IN_NAME = "assumed from a word in its name: {} is held out"
    TIME_IN_NAME = "assumed from its name: {} holds times"
    PRICES_IN_NAME = "assumed from the names of its columns: this is a series of prices"
    CUTOFF_IN_NAME = "assumed from its name: events go on after {}"
    METRIC_IN_NAME = "assumed from its name: {} gives a score"
    SCORES_ITS_ROWS = "assumed of a call that was not followed through: {} scores held-out rows"
    OBJECTIVE_IN_NAME = "assumed from a name: {} looks for the function's best result"
    TESTS_BY_NAME = "assumed from its name: {} scores a model on the test set"
    TEST_SCORE_IN_NAME = "assumed from its name: {} is a score of the test set"
    ENTITY_REPEATS = "assumed of the data: {} repeats among the rows that are split"
    METHOD_NAMES = "assumed from its methods: {} is an estimator"
    LEARNS_FROM_ROWS = "assumed of its class, which is out of sight: {} learns from the rows"
    UNSEEN_CODE = "assumed of unseen code: {} keeps the rows that it is given"
    UNSEEN_AGGREGATE = "assumed of unseen code: {} does not cut its events"
    UNCALLED_FUNCTION = "assumed to run: no call of {} is in sight"
    UNKNOWN_ARGUMENT = "assumed of its callers, which are out of sight: {} holds all the rows"
    UNSEEN_MODEL = "assumed to reach a model: none that uses {} is in sight"
    HANDED_ON = "assumed to judge a model: the code that is given this split's sides shows none"
    MEANT_TO_BE_HELD_OUT = "assumed from its name: {} is meant to be held out"
    NO_FRAGMENT = "assumed to be in use: nothing calls {}, and it is more than a fragment"
    INNER_SPLIT = "assumed to give a reported score: this split is made inside {}"
    OUTER_SPLIT = "assumed to give no score: {} was set aside before this step"
    NAMED_FOR_TRAINING = "assumed against its name: {} is held out"
    KEEPS_ALL_ROWS = "assumed against its name: {} still holds the held-out rows"
    CARRIED_ON = "assumed to be held out, though other held-out rows are given this step"
    CANDIDATES = "assumed to compare models or settings: no training of them is in sight"
    ONLY_SHOWN = "assumed to choose: the winner is printed, and nothing else uses it"
    ONLY_LOGGED = "assumed to give the score: these rows show only in the log of the fit"
    LAST_SCORE = "assumed to give the last score: {} was set aside as well"
    LONE_HOLD_OUT = "assumed to be the test set: nothing says what these rows are set aside for"
    ALL_INPUT_TRAINS = "assumed of this training: it learns from the labels of all these rows"
    NO_FOLD = "assumed to be the test set, though these rows may be a fold, or for validation"
    WHOLE_HISTORY = "assumed to be a feature: the columns that the model gets are not all known"
    ONE_PATH = "assumed of the many conditions in this call: one run takes this path"
    SAME_OPTIONS = "assumed of the options: this training and that score occur in one run"
    OTHER_SOURCE = "assumed of its source: it gives held-out rows, and not the training rows again"
    MANY_SAMPLES = "assumed of the data: {} spans many samples, and not one recording"
    PREPARES_FEATURES = "assumed to prepare features: {} is not seen to replace a training step"
    UNKNOWN_STEP = "assumed of the settings: these windows move by less than their width"
    LOOSE_PATH = "assumed from its path: {} is the file that was saved"


class Assumption(NamedTuple):
    basis: Basis
    site: Site
    # The user's name for what the assumption is about, if it has one.
    subject: object = None

    @property
    def message(self) -> str:
        named = isinstance(self.subject, str) and self.subject
        return self.basis.value.format(f"`{self.subject}`" if named else "this")


Assumptions = tuple[Assumption, ...]
