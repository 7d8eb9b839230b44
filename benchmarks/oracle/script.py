"""The text of a generated program, and the choices made while writing it."""

import random
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "helpers": "import helpers",
    "vendor": "import vendor",
    "joblib": "import joblib",
    "os": "import os",
    "pickle": "import pickle",
    "Path": "from pathlib import Path",
} | {
    name: f"from sklearn.{module} import {name}"
    for module, names in {
        "cluster": "KMeans",
        "decomposition": "PCA",
        "impute": "SimpleImputer",
        "linear_model": "LogisticRegression Ridge SGDClassifier",
        "metrics": "accuracy_score confusion_matrix mean_absolute_error zero_one_loss",
        "model_selection": "KFold ShuffleSplit TimeSeriesSplit cross_val_score train_test_split",
        "neighbors": "KNeighborsClassifier",
        "pipeline": "make_pipeline",
        "preprocessing": "MaxAbsScaler MinMaxScaler Normalizer RobustScaler StandardScaler",
        "tree": "DecisionTreeClassifier",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True)
class Program:
    seed: int
    text: str
    cutoff: str | None = None
    """The as-of date of a program that summarises events; other programs hold rows out."""
    earlier: tuple[str, ...] = ()
    """The scripts that run first, in order, and hand files on to `text`."""
    chooses: bool = False
    """Whether it tries several classifiers. The last number that it prints is its result."""

    @property
    def files(self) -> dict[str, str]:
        """The names do not sort in the order of running."""
        return {
            **dict(zip(("prepare.py", "fit.py"), self.earlier, strict=False)),
            "pipeline.py": self.text,
        }


class Script:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self._definitions: list[str] = []
        self._body: list[str] = []
        self._earlier: list[str] = []
        self._depth = 0
        self._names = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def fresh(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def write(self, *lines: str) -> None:
        self._body += ["    " * self._depth + line for line in lines]

    def define(self, *lines: str) -> None:
        self._definitions.append("\n".join(lines))

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.write(header)
        self._depth += 1
        yield
        self._depth -= 1

    def finish(self, cutoff: str | None = None, *, in_function: bool | None = None) -> Program:
        body = "\n".join(self._body)
        if self.chance(0.2) if in_function is None else in_function:
            self.define("def main():", textwrap.indent(body, "    "))
            body = 'if __name__ == "__main__":\n    main()'
        code = "\n\n\n".join([*self._definitions, body])
        words = set(re.findall(r"\w+", code))
        imports = "\n".join(line for name, line in IMPORTS.items() if name in words)
        return Program(self.seed, f"{imports}\n\n\n{code}\n", cutoff, tuple(self._earlier))

    def begin_next_file(self) -> None:
        self._earlier.append(self.finish().text)
        self._definitions, self._body = [], []
