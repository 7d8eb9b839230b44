"""Steps that change a table's columns, and the styles in which people write them.

Execution shows a dependence only if it has an effect on the numbers, so no step may hide an
earlier one: a gap is filled once, a column is clipped once, and a column is bent before it is
rescaled again, because two affine maps in a row would cancel the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.oracle.data import COMPLETE, GAPPY
from benchmarks.oracle.script import Script

SCALERS = ["StandardScaler", "MinMaxScaler", "RobustScaler", "MaxAbsScaler"]


@dataclass
class Columns:
    complete: list[str] = field(default_factory=lambda: list(COMPLETE))
    unfilled: list[str] = field(default_factory=lambda: list(GAPPY))
    unclipped: list[str] = field(default_factory=lambda: list(COMPLETE))
    written: set[str] = field(default_factory=set)

    def add(self, script: Script) -> str:
        self.complete.append(script.fresh("extra"))
        self.written.add(self.complete[-1])
        return self.complete[-1]


@dataclass(frozen=True)
class Step:
    """Templates in which ROWS stands for a table and STATE for what was learned."""

    reads: list[str]
    writes: str | list[str]
    learn: str
    apply: str

    def learned(self, rows: str) -> str:
        return self.learn.replace("ROWS", rows)

    def applied(self, rows: str, state: str) -> str:
        return f"{rows}[{self.writes!r}] = " + self.apply.replace("ROWS", rows).replace(
            "STATE", state
        )


def bend(script: Script, columns: Columns, tables: Sequence[str], names: Sequence[str]) -> None:
    for name in names:
        if name in columns.written:
            script.write(*(f"{rows}[{name!r}] = np.arcsinh({rows}[{name!r}])" for rows in tables))


def learned_step(script: Script, columns: Columns) -> Step:
    """Choose a step that reads only columns of the source, which every table has."""
    name, other = script.random.sample(COMPLETE, 2)
    one, pair = f"ROWS[{name!r}]", f"ROWS[{[name, other]!r}]"
    kind = script.weighted(
        {"scaler": 4, "by hand": 3, "fill": 4, "clip": 1, "group": 2, "pca": 1, "cluster": 0.5}
    )
    if kind == "fill" and columns.unfilled:
        return _fill(script, columns.unfilled.pop())
    if kind == "clip" and name in columns.unclipped:
        columns.unclipped.remove(name)
        return Step([name], name, f"{one}.quantile(0.6)", f"{one}.clip(upper=STATE)")
    if kind == "group":
        learn = f"ROWS.groupby('kind')[{script.pick([name, 'target'])!r}].mean()"
        return Step([name], columns.add(script), learn, "ROWS['kind'].map(STATE)")
    if kind == "pca":
        learn, apply = f"PCA(n_components=1).fit({pair})", f"STATE.transform({pair})[:, 0]"
        return Step([name, other], columns.add(script), learn, apply)
    if kind == "cluster":
        learn = f"KMeans(3, n_init=1, random_state=0).fit({pair})"
        return Step([name, other], columns.add(script), learn, f"STATE.predict({pair})")
    if kind == "by hand":
        learn, apply = script.pick(
            [
                (f"{one}.mean()", f"{one} - STATE"),
                (f"np.median({one})", f"{one} - STATE"),
                (f"{one}.abs().max()", f"{one} / STATE"),
                (f"({one}.mean(), {one}.std())", f"({one} - STATE[0]) / STATE[1]"),
                (f"{{'low': {one}.min()}}", f"{one} - STATE['low']"),
            ]
        )
        return Step([name], script.pick([name, name, None]) or columns.add(script), learn, apply)
    learn = f"{script.pick(SCALERS)}().fit({pair})"
    return Step([name, other], [name, other], learn, f"STATE.transform({pair})")


def _fill(script: Script, name: str) -> Step:
    if script.chance(0.4):
        table = f"ROWS[{[name]!r}]"
        return Step([], [name], f"SimpleImputer().fit({table})", f"STATE.transform({table})")
    column = f"ROWS[{name!r}]"
    return Step(
        [], name, f"{column}.{script.pick(['mean', 'median'])}()", f"{column}.fillna(STATE)"
    )


def write_learned(
    script: Script, columns: Columns, tables: Sequence[str], source: str | None
) -> None:
    """Apply a step to `tables`, learned from `source`, or from each table itself if None."""
    step = learned_step(script, columns)
    bend(script, columns, tables, step.reads)
    columns.written.update([step.writes] if isinstance(step.writes, str) else step.writes)
    style = script.pick([_inline, _inline, _in_loop, _in_functions, _in_class])
    style(script, step, tables, source)


def _inline(script: Script, step: Step, tables: Sequence[str], source: str | None) -> None:
    state = script.fresh("state")
    if source:
        script.write(f"{state} = {step.learned(source)}")
    for rows in tables:
        if not source:
            script.write(f"{state} = {step.learned(rows)}")
        script.write(step.applied(rows, state))


def _in_loop(script: Script, step: Step, tables: Sequence[str], source: str | None) -> None:
    state = script.fresh("state")
    if source:
        script.write(f"{state} = {step.learned(source)}")
    with script.block(f"for part in [{', '.join(tables)}]:"):
        if not source:
            script.write(f"{state} = {step.learned('part')}")
        script.write(step.applied("part", state))


def _in_functions(script: Script, step: Step, tables: Sequence[str], source: str | None) -> None:
    learn, apply, state = script.fresh("learn"), script.fresh("apply"), script.fresh("state")
    script.define(f"def {learn}(rows):", f"    return {step.learned('rows')}")
    script.define(
        f"def {apply}(rows, state=None):",
        "    if state is None:",
        f"        state = {learn}(rows)",
        "    rows = rows.copy()",
        f"    {step.applied('rows', 'state')}",
        "    return rows",
    )
    if source:
        script.write(f"{state} = {learn}({source})")
    script.write(*(f"{rows} = {apply}({rows}{f', {state}' if source else ''})" for rows in tables))


def _in_class(script: Script, step: Step, tables: Sequence[str], source: str | None) -> None:
    kind, instance = script.fresh("Step"), script.fresh("step")
    fit, transform = script.pick([("fit", "transform"), ("study", "rewrite")])
    script.define(
        f"class {kind}:",
        f"    def {fit}(self, rows):",
        f"        self.state = {step.learned('rows')}",
        "        return self",
        "",
        f"    def {transform}(self, rows):",
        "        rows = rows.copy()",
        f"        {step.applied('rows', 'self.state')}",
        "        return rows",
    )
    script.write(f"{instance} = {kind}()")
    if source:
        script.write(f"{instance}.{fit}({source})")
    for rows in tables:
        fitted = instance if source else f"{instance}.{fit}({rows})"
        script.write(f"{rows} = {fitted}.{transform}({rows})")


def write_stateless(script: Script, columns: Columns, tables: Sequence[str]) -> None:
    """Compute a column row by row: a new one, or one that overwrites an earlier result."""
    name, other, third = script.random.sample(COMPLETE, 3)
    pair = f"ROWS[{[name, other]!r}]"
    value = script.pick(
        [
            f"np.log1p(ROWS[{name!r}].abs())",
            f"ROWS[{name!r}] * ROWS[{other!r}]",
            f"ROWS[{name!r}] / 255",
            f"{pair}.mean(axis=1)",
            f"Normalizer().fit_transform({pair})[:, 0]",
        ]
    )
    target = third if script.chance(0.4) else columns.add(script)
    columns.written.add(target)
    script.write(*(f"{rows}[{target!r}] = {value.replace('ROWS', rows)}" for rows in tables))


def write_report(script: Script, source: str) -> None:
    name = script.pick(COMPLETE)
    summary = script.fresh("summary")
    statistic = script.pick(["mean()", "std()", "quantile(0.9)", "max()"])
    script.write(f"{summary} = {source}[{name!r}].{statistic}", f"print({summary})")


def write_window(script: Script, columns: Columns, rows: str) -> None:
    """Compute a column from neighbouring rows of a series, earlier or later."""
    name, size = script.pick(COMPLETE), script.pick([1, 2, 3])
    bend(script, columns, [rows], [name])
    window = script.weighted(
        {
            f"shift({size})": 3,
            f"diff({size})": 2,
            f"rolling({size + 1}).mean()": 3,
            "expanding().mean()": 1,
            "cumsum()": 1,
            f"shift(-{size})": 2,
            f"diff(-{size})": 1,
            f"rolling({2 * size + 1}, center=True).mean()": 1,
        }
    )
    script.write(f"{rows}[{columns.add(script)!r}] = {rows}[{name!r}].{window}")
