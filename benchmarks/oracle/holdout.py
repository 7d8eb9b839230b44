"""Programs that prepare a table, hold some rows out, and score a model on them."""

from benchmarks.oracle import splits
from benchmarks.oracle.data import GAPPY
from benchmarks.oracle.script import Program, Script
from benchmarks.oracle.steps import (
    SCALERS,
    Columns,
    write_learned,
    write_report,
    write_stateless,
    write_window,
)

NAMES = [("df", "train", "test"), ("data", "fit_rows", "holdout"), ("t", "p", "q")]


class Holdout:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.columns = Columns()
        self.whole, self.first, self.second = script.pick(NAMES)
        self.sides = [self.first, self.second]
        self.stacked = f"pd.concat([{self.first}, {self.second}])"
        self.source = script.weighted({"table": 6, "series": 2, "files": 2})
        self.has_whole = self.source != "files"

    def program(self) -> Program:
        script = self.script
        if self.source == "files":
            script.write(f"{self.first} = pd.read_csv('train.csv')")
            script.write(f"{self.second} = pd.read_csv('test.csv')")
            self._after_split()
            return script.finish()
        self._load()
        script.weighted({self._cut: 8, self._fold_loop: 1, self._cross_validate: 1})()
        return script.finish()

    def _filled(self, template: str, whole: str | None = None) -> list[str]:
        for word, text in [
            ("WHOLE", whole or self.whole),
            ("FIRST", self.first),
            ("SECOND", self.second),
            ("SEED", str(self.script.seed % 100)),
        ]:
            template = template.replace(word, text)
        return template.split("\n")

    def _load(self) -> None:
        script, whole = self.script, self.whole
        if self.source == "series":
            read = "pd.read_csv('series.csv', parse_dates=['date']).sort_values('date')"
            script.write(f"{whole} = {read}")
        else:
            script.write(f"{whole} = pd.read_csv('table.csv')")
        for _ in range(script.pick([0, 1, 1, 2])):
            kind = script.weighted({"learned": 2, "stateless": 3, "report": 1})
            if kind == "learned":
                write_learned(script, self.columns, [whole], whole)
            elif kind == "stateless":
                write_stateless(script, self.columns, [whole])
            else:
                write_report(script, whole)
        if self.source == "series":
            for _ in range(script.pick([1, 1, 2])):
                write_window(script, self.columns, whole)

    def _cut(self) -> None:
        script = self.script
        if self.source == "series":
            template = script.pick(splits.POSITIONAL + splits.BY_DATE)
        elif script.chance(0.06):
            template = script.pick(splits.CARELESS)
        elif script.chance(0.06):
            self._multiply(self.whole)
            template = script.pick(splits.RANDOM)
        else:
            template = script.pick(splits.RANDOM + splits.POSITIONAL + splits.BY_VALUE)
        if script.chance(0.25):
            body = [*self._filled(template, "rows"), f"return {self.first}, {self.second}"]
            script.define("def divide(rows):", *(f"    {line}" for line in body))
            script.write(f"{self.first}, {self.second} = divide({self.whole})")
        else:
            script.write(*self._filled(template))
        self._after_split()

    def _multiply(self, rows: str) -> None:
        copies = self.script.pick(
            [
                f"pd.concat([{rows}, {rows}], ignore_index=True)",
                f"{rows}.sample(frac=2, replace=True, random_state=0).reset_index(drop=True)",
            ]
        )
        self.script.write(f"{rows} = {copies}")

    def _folds(self) -> str:
        if self.source == "series":
            return "TimeSeriesSplit(n_splits=2)"
        return self.script.pick(["KFold(n_splits=2)", "KFold(3, shuffle=True, random_state=0)"])

    def _fold_loop(self) -> None:
        with self.script.block(f"for left, right in {self._folds()}.split({self.whole}):"):
            self.script.write(f"{self.first} = {self.whole}.iloc[left].copy()")
            self.script.write(f"{self.second} = {self.whole}.iloc[right].copy()")
            self._after_split()

    def _cross_validate(self) -> None:
        script = self.script
        script.write(f"X = {self.whole}{self._selection()}", f"y = {self.whole}['target']")
        self._bend_inputs("X")
        if script.chance(0.3):
            script.write(f"X = {script.pick(SCALERS)}().fit_transform(X)")
            script.write("X = np.arcsinh(X)")
        script.write(f"print(cross_val_score({self._model()}, X, y, cv={self._folds()}).mean())")

    def _after_split(self) -> None:
        script = self.script
        for _ in range(script.pick([0, 1, 1, 2, 3])):
            kind = script.weighted(
                {"learned": 6, "stateless": 2, "report": 1, "stack": 2, "rows": 1}
            )
            if kind == "learned":
                write_learned(script, self.columns, self.sides, self._learning_rows())
            elif kind == "stateless":
                write_stateless(script, self.columns, self.sides)
            elif kind == "report":
                write_report(script, script.pick([self.second, self.stacked]))
            elif kind == "stack":
                self._stack_and_part()
            else:
                self._change_training_rows()
        self._train_and_score()

    def _learning_rows(self) -> str | None:
        choices = {self.first: 12, self.stacked: 2, self.second: 0.5, None: 1.5}
        return self.script.weighted(choices | ({self.whole: 1.5} if self.has_whole else {}))

    def _stack_and_part(self) -> None:
        script = self.script
        both = script.fresh("both")
        stack, first, second = (self._filled(part, both) for part in script.pick(splits.STACKS))
        script.write(*stack)
        if script.chance(0.3):
            write_stateless(script, self.columns, [both])
        else:
            write_learned(script, self.columns, [both], script.pick([both, self.first, first[0]]))
        script.write(f"{self.first}, {self.second} = {first[0]}.copy(), {second[0]}.copy()")

    def _change_training_rows(self) -> None:
        if self.script.chance(0.5):
            self._multiply(self.first)
        else:
            self.script.write(f"{self.first} = {self.first}.sample(frac=1, random_state=0)")

    def _selection(self) -> str:
        """Choose the features, leaving some columns out by name or by a drop."""
        names = [*self.columns.complete, *GAPPY]
        left_out = self.script.random.sample(names, self.script.pick([0, 0, 1, 2, 4]))
        if self.script.chance(0.5):
            return f"[{[name for name in names if name not in left_out]!r}]"
        keys = ["target", "kind", "site", *(["date"] if self.source == "series" else [])]
        return f".drop(columns={keys + left_out!r})"

    def _bend_inputs(self, *matrices: str) -> None:
        if self.columns.written:
            self.script.write(*(f"{matrix} = np.arcsinh({matrix})" for matrix in matrices))

    def _model(self) -> str:
        if self.script.chance(0.25):
            return f"make_pipeline({self.script.pick(SCALERS)}(), Ridge())"
        return "Ridge()"

    def _matrices(self) -> tuple[str, str, str]:
        """Write both sides' features, and return their names and the model that suits them."""
        script, selection = self.script, self._selection()
        seen, unseen = (f"X_{side}" for side in self.sides)
        script.write(f"{seen} = {self.first}{selection}", f"{unseen} = {self.second}{selection}")
        model = self._model()
        if script.chance(0.3):
            self._bend_inputs(seen, unseen)
            rows = script.weighted({seen: 3, f"np.vstack([{seen}, {unseen}])": 1})
            again = script.weighted({"transform": 5, "fit_transform": 1})
            script.write(
                f"scaler = {script.pick(SCALERS)}().fit({rows})",
                f"{seen} = scaler.transform({seen})",
                f"{unseen} = scaler.{again}({unseen})",
            )
            model = "Ridge()"
        elif model != "Ridge()":
            self._bend_inputs(seen, unseen)
        return seen, unseen, model

    def _train_and_score(self) -> None:
        script, (seen, unseen, model) = self.script, self._matrices()
        training, scoring = f"{seen}, {self.first}['target']", f"{unseen}, {self.second}['target']"
        if script.chance(0.25):
            script.define(
                "def assess(model, a, u, b, v):",
                "    model.fit(a, u)",
                "    return model.score(b, v)",
            )
            script.write(f"print(assess({model}, {training}, {scoring}))")
        else:
            script.write(f"model = {model}.fit({training})", f"print(model.score({scoring}))")
