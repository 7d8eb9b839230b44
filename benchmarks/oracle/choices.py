"""Studies that try several options, keep one by its score on some rows, and print a result.

Every score is a mean over rows, which is what lets execution tell whether they made the choice.
"""

from dataclasses import replace
from typing import NamedTuple

from benchmarks.oracle.script import Program, Script


class Options(NamedTuple):
    """Templates in which OPTION is one of `values`, and INPUTS the rows to predict."""

    values: str
    fit: str
    predict: str = "model.predict(INPUTS)"
    before: str = ""


_FIT = ".fit(X_train, y_train)"
_TREE = "DecisionTreeClassifier(max_depth={}, random_state=0)"
EPOCHS = Options(
    "list(range(6))",
    "model.partial_fit(X_train, y_train, classes=[0, 1])",
    before="model = SGDClassifier(random_state=0)",
)
OPTIONS = [
    Options("[1, 3, 8]", f"model = {_TREE.format('OPTION')}{_FIT}"),
    Options("[1, 5, 25]", f"model = KNeighborsClassifier(n_neighbors=OPTION)\nmodel{_FIT}"),
    Options(
        "[1, 3, 8]",
        f"model.set_params(max_depth=OPTION)\nmodel{_FIT}",
        before=f"model = {_TREE.format(2)}",
    ),
    Options(
        f"[LogisticRegression(), KNeighborsClassifier(1), {_TREE.format(2)}]",
        f"model = OPTION{_FIT}",
    ),
    Options(
        "[('a',), ('a', 'b'), ('a', 'b', 'c')]",
        "model = LogisticRegression().fit(X_train[list(OPTION)], y_train)",
        "model.predict(INPUTS[list(OPTION)])",
    ),
    *(
        Options(
            values,
            "",
            "(model.predict_proba(INPUTS)[:, 1] > OPTION).astype(int)",
            f"model = LogisticRegression(){_FIT}",
        )
        for values in ("[0.2, 0.5, 0.8]", "np.linspace(0.1, 0.9, 5)")
    ),
    EPOCHS,
]

# Ways to set SCORE from `predicted` and LABELS.
ACCURACIES = [
    "SCORE = accuracy_score(LABELS, predicted)",
    "SCORE = (predicted == LABELS).mean()",
    "SCORE = 100 * np.mean(predicted == LABELS)",
    "SCORE = np.sum(predicted == LABELS) / len(LABELS)",
    "SCORE = sum(p == t for p, t in zip(predicted, LABELS)) / len(predicted)",
    "matrix = confusion_matrix(LABELS, predicted)\nSCORE = np.trace(matrix) / matrix.sum()",
    "tn, fp, fn, tp = confusion_matrix(LABELS, predicted).ravel()\n"
    "SCORE = (tp + tn) / (tp + tn + fp + fn)",
    "correct = total = 0\nfor guess, truth in zip(predicted, LABELS):\n"
    "    correct += int(guess == truth)\n    total += 1\nSCORE = correct / total",
    "hits = 0\nfor i in range(len(predicted)):\n    if predicted[i] == LABELS[i]:\n"
    "        hits += 1\nSCORE = hits / len(predicted)",
]
ERRORS = [
    "SCORE = zero_one_loss(LABELS, predicted)",
    "SCORE = mean_absolute_error(LABELS, predicted)",
    "SCORE = 1 - accuracy_score(LABELS, predicted)",
    "SCORE = np.mean(predicted != LABELS)",
    "SCORE = ((predicted - LABELS) ** 2).mean()",
    "SCORE = np.abs(predicted - LABELS).sum() / LABELS.shape[0]",
]


class Choice(NamedTuple):
    """What comes before, in and after the loop over `options`, to set `best` and `best_score`."""

    before: str
    inside: str
    after: str = ""


_START = "best, best_score = None, WORST"
_LISTED = ("scores = []", "scores.append(score)")
_RECORDED = ("rows = []", "rows.append({'option': option, 'score': score})")
CHOICES = [
    Choice(_START, "if score BEATS best_score:\n    best, best_score = option, score"),
    Choice(
        _START, "if not score BEATS best_score:\n    continue\nbest = option\nbest_score = score"
    ),
    Choice(
        _START,
        "best = option if score BEATS best_score else best\nbest_score = TOP(best_score, score)",
    ),
    Choice(
        f"{_START}\nwaited = 0",
        "if score BEATS best_score:\n    best, best_score, waited = option, score, 0\n"
        "else:\n    waited += 1\n    if waited == 2:\n        break",
    ),
    Choice(*_LISTED, "at = int(np.argTOP(scores))\nbest, best_score = options[at], scores[at]"),
    Choice(*_LISTED, "best_score = TOP(scores)\nbest = options[scores.index(best_score)]"),
    Choice(*_LISTED, "at = np.argsort(scores)[END]\nbest, best_score = options[at], scores[at]"),
    Choice(*_LISTED, "best, best_score = TOP(zip(options, scores), key=lambda pair: pair[1])"),
    Choice(
        "found = {}",
        "found[option] = score",
        "best = TOP(found, key=found.get)\nbest_score = found[best]",
    ),
    Choice(
        "pairs = []",
        "pairs.append((score, option))",
        "pairs.sort(key=lambda pair: pair[0])\nbest_score, best = pairs[END]",
    ),
    Choice(
        "pairs = []",
        "pairs.append((option, score))",
        "best, best_score = TOP(pairs, key=lambda pair: pair[1])",
    ),
    Choice(
        *_RECORDED,
        "winner = TOP(rows, key=lambda row: row['score'])\n"
        "best, best_score = winner['option'], winner['score']",
    ),
    Choice(
        *_RECORDED,
        "winner = sorted(rows, key=lambda row: row['score'])[END]\n"
        "best, best_score = winner['option'], winner['score']",
    ),
    Choice(
        *_RECORDED,
        "results = pd.DataFrame(rows)\nat = results['score'].idxTOP()\n"
        "best, best_score = options[at], results.loc[at, 'score']",
    ),
    Choice(
        *_RECORDED,
        "ranked = pd.DataFrame(rows).sort_values('score')\n"
        "best, best_score = options[ranked.index[END]], ranked['score'].iloc[END]",
    ),
    Choice(
        "class Tracker:\n    def __init__(self):\n        self.option, self.score = None, WORST\n"
        "    def offer(self, option, score):\n        if score BEATS self.score:\n"
        "            self.option, self.score = option, score\ntracker = Tracker()",
        "tracker.offer(option, score)",
        "best, best_score = tracker.option, tracker.score",
    ),
]
# These look at every score too, and then keep an option that was fixed beforehand.
LOOKS = [
    Choice("", "print(option, score)", "best, best_score = option, score"),
    Choice(*_LISTED, "print(np.mean(scores))\nbest, best_score = options[0], scores[0]"),
    Choice("", "print('good' if score BEATS 0.5 else 'poor')", "best, best_score = option, score"),
]

_HIGHER = {"BEATS": ">", "TOP": "max", "WORST": "-1", "END": "-1"}
_LOWER = {"BEATS": "<", "TOP": "min", "WORST": "float('inf')", "END": "0"}


class Study:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.options = script.pick(OPTIONS)
        is_accuracy = script.chance(0.6)
        self.words = _HIGHER if is_accuracy else _LOWER
        self.tally = script.pick(ACCURACIES if is_accuracy else ERRORS)
        self.tallies_in_function = script.chance(0.3)
        self.validation, self.test = script.pick([("val", "test"), ("dev", "holdout"), ("b", "c")])
        self.has_validation = script.chance(0.7)

    def program(self) -> Program:
        script = self.script
        self._split()
        if self.tallies_in_function:
            body = f"{self.tally}\nreturn SCORE".replace("LABELS", "labels").replace(
                "SCORE", "value"
            )
            script.define(
                "def measure(predicted, labels):", *(f"    {each}" for each in body.splitlines())
            )
        judge = self.validation if self.has_validation and script.chance(0.65) else self.test
        self._try_options(script.pick(LOOKS if script.chance(0.15) else CHOICES), judge)
        if judge == self.test and script.chance(0.5):
            script.write("print(best_score)")
        else:
            self._refit()
            self._score("best", self.test, "result")
            script.write("print(result)")
        return replace(script.finish(), chooses=True)

    def _write(self, template: str, **words: str) -> None:
        for word, text in (self.words | words).items():
            template = template.replace(word, text)
        self.script.write(*template.splitlines())

    def _split(self) -> None:
        script = self.script
        script.write("df = pd.read_csv('classes.csv')")
        script.write("X, y = df[['a', 'b', 'c', 'd']], df['label'].to_numpy()")
        sides = [self.test, self.validation] if self.has_validation else [self.test]
        if script.chance(0.3):
            script.write("X_train, y_train = X[:160], y[:160]")
            for side, rows in zip(sides, ("230:", "160:230"), strict=False):
                script.write(f"X_{side}, y_{side} = X[{rows}], y[{rows}]")
            return
        for side, rows in zip(sides, ("X, y", "X_train, y_train"), strict=False):
            script.write(
                f"X_train, X_{side}, y_train, y_{side} = "
                f"train_test_split({rows}, random_state={script.seed % 100})"
            )

    def _try_options(self, choice: Choice, judge: str) -> None:
        script = self.script
        self._write(f"options = {self.options.values}\n{self.options.before}")
        self._write(choice.before)
        with script.block("for option in options:"):
            self._write(self.options.fit, OPTION="option")
            self._score("option", judge, "score")
            # The other set's score is only shown.
            if self.has_validation and script.chance(0.25):
                self._score("option", self.test if judge != self.test else self.validation, "other")
                script.write("print(other)")
            self._write(choice.inside)
        self._write(choice.after)

    def _refit(self) -> None:
        if self.options is EPOCHS:
            self._write(f"{EPOCHS.before}\nfor _ in range(best + 1):\n    {EPOCHS.fit}")
        else:
            self._write(self.options.fit, OPTION="best")

    def _score(self, option: str, side: str, name: str) -> None:
        self._write(f"predicted = {self.options.predict}", OPTION=option, INPUTS=f"X_{side}")
        tally = "SCORE = measure(predicted, LABELS)" if self.tallies_in_function else self.tally
        self._write(tally, LABELS=f"y_{side}", SCORE=name)
