"""What programs do around a leak: change tables by roundabout ways, and use them again."""

from benchmarks.oracle.script import Script

# One text serves as the project's module `helpers`, and as `vendor`, which leaklint cannot see.
HELPERS = """
import numpy as np

FACTOR = 12
KEPT = []


def stretch(table, name):
    table[name] = table[name] * FACTOR


def stretch_by(table, name, factor=3):
    table[name] *= factor


def stretch_large(table, name, limit):
    if len(table.columns) < limit:
        return
    table[name] = table[name] + 50


def stretched(table, name):
    result = table.copy()
    stretch(result, name)
    return result


def same(table):
    return table


def drop_site(table):
    table.drop(table[table["site"] == 2].index, inplace=True)


def keep(table):
    KEPT.append(table)


def stretch_kept(name):
    for table in KEPT:
        stretch(table, name)


def total(table):
    return np.asarray(table, dtype=float).sum()


def roots(table):
    return np.sqrt(table)


class Holder:
    def __init__(self, table):
        self.table = table

    def stretch(self, name):
        self.table[name] = self.table[name] * 7

    def total(self):
        return total(self.table)
"""

# Each changes column {c} of table {t}. {m} is a module, and {n} a new name.
_CHANGES = (
    '{t}["{c}"] = {t}["{c}"] * 12',
    '{t}["{c}"] += 40',
    "{t}.{c} = {t}.{c} * 12",
    '{t}.loc[{t}["b"] > 0, "{c}"] = 90.0',
    '{t}[["{c}", "d"]] = {t}[["{c}", "d"]] * 5',
    '{t} = {t}.assign({c}={t}["{c}"] * 12)',
    '{t}["{c}"] = {t}["{c}"].apply(lambda value: value * 12)',
    '{t}.update({t}[["{c}"]] * 12)',
    '{t}.eval("{c} = {c} * 12", inplace=True)',
    '{m}.stretch({t}, "{c}")',
    '{m}.stretch_by({t}, "{c}", factor={k})',
    '{m}.stretch_large({t}, "{c}", {k})',
    '{t} = {m}.stretched({t}, "{c}")',
    '{t}.pipe({m}.stretch, "{c}")',
    '{m}.same({t})["{c}"] *= 12',
    '{m}.keep({t})\n{m}.stretch_kept("{c}")\n{m}.KEPT.clear()',
    '{m}.Holder({t}).stretch("{c}")',
    '{n} = {t}\n{n}["{c}"] = {n}["{c}"] * 12',
    '{n} = {{"one": {t}}}\n{n}["one"]["{c}"] *= 12',
    '{n} = []\n{n}.append({t})\nfor each in {n}:\n    each["{c}"] *= 12',
    'for each in [{t}]:\n    each["{c}"] = each["{c}"] * 12',
    '[{m}.stretch(each, "{c}") for each in ({t},)]',
    'list(map(lambda each: {m}.stretch(each, "{c}"), [{t}]))',
    'def {n}():\n    {t}["{c}"] = {t}["{c}"] * 12\n{n}()',
    'def {n}():\n    {outer} {t}\n    {t} = {t}.assign({c}={t}["{c}"] * 12)\n{n}()',
    'def {n}(_):\n    {t}["{c}"] *= 12\nsorted([1], key={n})',
    'if len({t}) > {k} * 20:\n    {t}["{c}"] = {t}["{c}"] * 12',
    '{n} = {t} if len({t}) > {k} * 20 else {t}.copy()\n{n}["{c}"] *= 12',
    'for _ in range({k}):\n    {t}["{c}"] = {t}["{c}"] * 2',
    'try:\n    {t}["{c}"] = {t}["{c}"] * 12\nexcept KeyError:\n    pass',
)
_DROP_ROWS = (
    '{t} = {t}[{t}["site"] < 2].copy()',
    "{m}.drop_site({t})",
    'def {n}():\n    {outer} {t}\n    {t} = {t}[{t}["site"] < 2].copy()\n{n}()',
)
# Each takes hold of {t} now, and reads it at the end of the program.
_HOLDS = (
    ("{n} = {t}", "print(helpers.total({n}))"),
    ("{n} = [{t}]", "print(np.asarray({n}[0], dtype=float).sum())"),
    ('{n} = {{"one": {t}}}', 'print({m}.total({n}["one"]))'),
    ("{n} = {m}.Holder({t})", "print({n}.total())"),
    ("{n} = {m}.same({t})", "print(np.asarray({n}, dtype=float).sum())"),
    ("def {n}():\n    return helpers.total({t})", "print({n}())"),
    ("{n} = lambda _: print(helpers.total({t}))", "list(map({n}, [1]))"),
    ("", "print(helpers.total({t}))"),
    ("", "print({m}.total({t}))"),
    ("", "assert print(helpers.total({t})) is None"),
    ("", "if len({t}) > 1:\n    print(np.asarray({t}, dtype=float).sum())"),
)
_RANGES = ("{t} = np.sqrt({t})", "{t} = {m}.roots({t})", "{t} = {t} ** 0.5", "{t} = {t} * 2")
_COUNT_ON_ROWS = (
    "assert len(X_test) > 150",
    "X_test.sample(160, random_state=0)",
    "y_test.iloc[170]",
    "X_test.head()",
)
_COUNT_ON_MIXING = (
    "X_train, X_test = X_train / X_train.std(), X_test / X_train.std()",
    'assert X_train["late"].nunique() == 2',
    'X_test.groupby("month")["a"].mean().loc[1]',
    'X_train["month"].value_counts()[9]',
    "X_train, X_test = X_train * 2, X_test * 2",
)
_REORDER = (
    '{t} = {t}.sort_values("a")',
    '{t}.sort_values("b", inplace=True)',
    "{t} = {t}.iloc[::-1]",
    "{t} = {t}.sample(frac=1, random_state=0)",
    '{t} = {t}.sort_values(["site", "date"])',
    "{t} = {t}.reset_index(drop=True)",
)


class Hazards:
    def __init__(self, script: Script, *, in_function: bool) -> None:
        self._script = script
        self._outer = "nonlocal" if in_function else "global"
        self._at_the_end: list[str] = []

    def _filled(self, *templates: str, table: str, column: str = "") -> list[str]:
        script = self._script
        blanks = {"t": table, "c": column, "n": script.fresh("other"), "outer": self._outer}
        blanks |= {"m": script.weighted({"helpers": 4, "vendor": 1})}
        return [each.format(**blanks, k=script.pick((2, 3, 9))) for each in templates]

    def _write(self, template: str, table: str, column: str = "") -> None:
        self._script.write(*self._filled(template, table=table, column=column)[0].splitlines())

    def maybe_change(self, *tables: str, probability: float = 0.3, columns: str = "agc") -> None:
        """Change all of the tables in one way, or each in its own way, or just one."""
        script = self._script
        if script.chance(probability):
            column, change = script.pick(columns), script.pick(_CHANGES)
            how = script.weighted({"alike": 2, "apart": 1, "one": 2})
            for table in [script.pick(tables)] if how == "one" else tables:
                self._write(script.pick(_CHANGES) if how == "apart" else change, table, column)

    def maybe_drop_rows(self, *tables: str) -> None:
        if self._script.chance(0.12):
            template = self._script.pick(_DROP_ROWS)
            for table in tables:
                self._write(template, table)

    def maybe_hold(self, table: str) -> None:
        if self._script.chance(0.2):
            now, later = self._filled(*self._script.pick(_HOLDS), table=table)
            self._script.write(*now.splitlines())
            self._at_the_end += later.splitlines()

    def maybe_count_on_range(self, *tables: str) -> None:
        if self._script.chance(0.4):
            template = self._script.pick(_RANGES)
            for table in tables:
                self._write(template, table)

    def maybe_count_on_rows(self) -> None:
        if self._script.chance(0.3):
            self._script.write(self._script.pick(_COUNT_ON_ROWS))

    def maybe_count_on_mixing(self) -> None:
        """Each holds for rows drawn from all times, and most do not for the earliest or latest."""
        if self._script.chance(0.4):
            self._script.write(self._script.pick(_COUNT_ON_MIXING))

    def maybe_reorder(self, table: str) -> None:
        if self._script.chance(0.25):
            self._write(self._script.pick(_REORDER), table)

    def finish(self) -> None:
        self._script.write(*self._at_the_end)
