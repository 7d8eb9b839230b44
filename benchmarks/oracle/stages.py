"""Pipelines that are cut into scripts, which hand tables, arrays and fitted objects on in files."""

from collections.abc import Sequence

from benchmarks.oracle.holdout import Holdout
from benchmarks.oracle.script import Program, Script
from benchmarks.oracle.steps import SCALERS, write_learned

# Each format is a suffix, and the statements that save and load VALUE at PATH.
Format = tuple[str, str, str]
OBJECTS: list[Format] = [
    (".joblib", "joblib.dump(VALUE, PATH)", "VALUE = joblib.load(PATH)"),
    (
        ".pkl",
        "with open(PATH, 'wb') as file:\n    pickle.dump(VALUE, file)",
        "with open(PATH, 'rb') as file:\n    VALUE = pickle.load(file)",
    ),
]
TABLES: list[Format] = [
    (".csv", "VALUE.to_csv(PATH, index=False)", "VALUE = pd.read_csv(PATH)"),
    (".csv", "VALUE.to_csv(PATH)", "VALUE = pd.read_csv(PATH, index_col=0)"),
    (".parquet", "VALUE.to_parquet(PATH)", "VALUE = pd.read_parquet(PATH)"),
    (".pkl", "VALUE.to_pickle(PATH)", "VALUE = pd.read_pickle(PATH)"),
    *OBJECTS,
]
ARRAYS: list[Format] = [
    (".npy", "np.save(PATH, VALUE)", "VALUE = np.load(PATH)"),
    (".txt", "np.savetxt(PATH, VALUE)", "VALUE = np.loadtxt(PATH)"),
    *OBJECTS,
]

# What a script says once, and how it then spells the path of the file NAME.
PATHS = [
    ("", "'build/NAME'"),
    ("", "'./build/NAME'"),
    ("", "os.path.join('build', 'NAME')"),
    ("FOLDER = 'build'", "f'{FOLDER}/NAME'"),
    ("FOLDER = 'build/'", "FOLDER + 'NAME'"),
    ("FOLDER = Path('build')", "FOLDER / 'NAME'"),
]


class Stages(Holdout):
    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self.source = script.weighted({"table": 4, "series": 1})
        self.handed = script.weighted(
            {"table": 3, "sides": 3, "arrays": 3, "scaler": 2, "model": 1}
        )

    def program(self) -> Program:
        script = self.script
        self._load()
        if self.handed == "table":
            self._hand_on([self.whole], TABLES)
            script.weighted({self._cut: 6, self._fold_loop: 1, self._cross_validate: 1})()
        else:
            self._cut()
        return script.finish()

    def _train_and_score(self) -> None:
        if self.handed == "sides":
            self._hand_on(self.sides, TABLES)
            self.has_whole = False
            if self.script.chance(0.3):
                write_learned(self.script, self.columns, self.sides, self._learning_rows())
        if self.handed in ("table", "sides"):
            super()._train_and_score()
        elif self.handed == "scaler":
            self._scale_with_saved_scaler()
        else:
            self._train_on_arrays()

    def _scale_with_saved_scaler(self) -> None:
        script, selection = self.script, self._selection()
        seen, unseen = self.sides
        script.write(f"u, v = {seen}['target'], {unseen}['target']")
        script.write(*(f"{side} = {side}{selection}" for side in self.sides))
        self._bend_inputs(*self.sides)
        rows = script.weighted({seen: 2, self.stacked: 1})
        script.write(f"scaler = {script.pick(SCALERS)}().fit({rows})")
        self._hand_on(["scaler", *self.sides, "u", "v"], OBJECTS)
        script.write(
            f"model = Ridge().fit(scaler.transform({seen}), u)",
            f"print(model.score(scaler.transform({unseen}), v))",
        )

    def _train_on_arrays(self) -> None:
        script, (seen, unseen, model) = self.script, self._matrices()
        u, v = (f"y_{side}" for side in self.sides)
        script.write(*(f"y_{side} = {side}['target'].to_numpy()" for side in self.sides))
        if self.handed == "arrays":
            self._hand_on([seen, u, unseen, v], ARRAYS)
        script.write(f"model = {model}.fit({seen}, {u})")
        if self.handed == "model":
            self._hand_on(["model", unseen, v], OBJECTS)
        script.write(f"print(model.score({unseen}, {v}))")

    def _hand_on(self, names: Sequence[str], formats: Sequence[Format]) -> None:
        """End this script by saving some variables, and begin the next by loading them."""
        script = self.script
        saves, loads = self._transfers(names, formats)
        script.write("os.makedirs('build', exist_ok=True)")
        self._write_with_paths(saves)
        script.begin_next_file()
        self._write_with_paths(loads)

    def _transfers(
        self, names: Sequence[str], formats: Sequence[Format]
    ) -> tuple[dict[str, str], dict[str, str]]:
        """The statements that save and that load, by the name of their file."""
        script, listed = self.script, ", ".join(names)
        suffix, save, load = script.pick(formats)
        if suffix == ".csv" and self.source == "series":
            load = load.replace("PATH", "PATH, parse_dates=['date']")
        if len(names) == 1 or suffix not in (".npy", ".joblib") or script.chance(0.4):
            return (
                {name + suffix: save.replace("VALUE", name) for name in names},
                {name + suffix: load.replace("VALUE", name) for name in names},
            )
        by_key = "".join(f"\n{name} = bundle[{name!r}]" for name in names)
        keywords = ", ".join(f"{name}={name}" for name in names)
        if suffix == ".npy":
            suffix, save, load = ".npz", f"np.savez(PATH, {keywords})", load + by_key
        elif script.chance(0.5):
            save, load = save.replace("VALUE", f"dict({keywords})"), load + by_key
        else:
            save, load = save.replace("VALUE", f"({listed})"), load.replace("VALUE", listed)
        return {f"bundle{suffix}": save}, {f"bundle{suffix}": load.replace("VALUE", "bundle")}

    def _write_with_paths(self, statements: dict[str, str]) -> None:
        once, path = self.script.pick(PATHS)
        self.script.write(*once.splitlines())
        for name, text in statements.items():
            self.script.write(*text.replace("PATH", path.replace("NAME", name)).splitlines())
