"""Fix programs as the command does, and run them on tables whose held-out rows can be changed."""

import contextlib
import re
from pathlib import Path
from textwrap import dedent

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from leaklint.analysis import analyse
from leaklint.core.hints import Hints
from leaklint.fixes import attach_fixes
from leaklint.source.documents import document_from_text
from leaklint.source.modules import ModuleFinder

ROWS = 120
NO_HINTS = Hints()
IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    **{
        name: f"from {module} import {name}"
        for module, names in {
            "imblearn.over_sampling": "ADASYN RandomOverSampler SMOTE",
            "sklearn.cluster": "DBSCAN KMeans",
            "sklearn.decomposition": "PCA",
            "sklearn.feature_extraction.text": "TfidfVectorizer",
            "sklearn.feature_selection": "SelectKBest",
            "sklearn.impute": "SimpleImputer",
            "sklearn.linear_model": "LogisticRegression Ridge",
            "sklearn.metrics": "accuracy_score classification_report confusion_matrix "
            "mean_squared_error roc_auc_score silhouette_score",
            "sklearn.pipeline": "make_pipeline",
            "sklearn.manifold": "TSNE",
            "sklearn.model_selection": "GridSearchCV KFold StratifiedKFold cross_val_predict "
            "cross_val_score train_test_split",
            "sklearn.preprocessing": "LabelEncoder MinMaxScaler OneHotEncoder StandardScaler scale",
        }.items()
        for name in names.split()
    },
}


def program(*parts):
    """The parts one after another, below the imports that they need."""
    body = "".join(dedent(part).strip() + "\n" for part in parts)
    words = set(re.findall(r"\w+", body))
    return "".join(f"{line}\n" for name, line in IMPORTS.items() if name in words) + "\n" + body


def document(text, name="study.py"):
    return document_from_text(text, Path("/project", name))


def findings_in(source, hints=NO_HINTS):
    finder = ModuleFinder()
    analysis = analyse(source, hints, finder)
    return attach_fixes(analysis.findings, source, analysis, hints, finder)


def settled(source, hints=NO_HINTS):
    """The document once no fix is left."""
    for _ in range(10):
        fix = next((each.fix for each in findings_in(source, hints) if each.fix), None)
        if fix is None:
            return source
        source = source.edited(fix.edits)
    raise AssertionError("the fixes do not come to rest")


def fixed(text, hints=NO_HINTS):
    return settled(document(text), hints).data.decode()


def codes(text, hints=NO_HINTS):
    found = analyse(document(text), hints, ModuleFinder()).findings
    return {each.code for each in found if each.severity != "info"}


def table(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.normal(size=(ROWS, 3)), columns=["a", "b", "c"])
    rows["gap"] = rows["a"].where(np.arange(ROWS) % 3 > 0) + rng.normal(size=ROWS)
    rows["kind"] = rng.choice(["p", "q", "r"], ROWS)
    rows["text"] = [" ".join(rng.choice(["ash", "elm", "oak", "yew"], 3)) for _ in range(ROWS)]
    rows["y"] = (rows["a"] + rng.normal(size=ROWS) > 0.6).astype(int)
    return rows


def disturbed(rows, positions):
    """Other values, and a new category, in the chosen rows."""
    rows, chosen = rows.copy(), rows.index[positions]
    rows.loc[chosen, ["a", "b", "c", "gap"]] = (
        rows.loc[chosen, ["b", "c", "a", "gap"]].values * 5 + 3
    )
    rows.loc[chosen, "text"] = "ash birch"
    rows.loc[chosen[::2], "kind"] = "new"
    return rows


def run(text, folder, files):
    for name, rows in files.items():
        rows.to_csv(folder / name, index=False)
    variables = {"__name__": "__main__"}
    with contextlib.chdir(folder):
        exec(compile(text, "study.py", "exec"), variables)
    return variables


def held_out_rows_matter(text, folder, held_out=None):
    """Whether the other held-out rows change what is predicted for the first of them.

    They can do so only by way of something that was learned from them.
    """
    data, test = table(0), table(1)
    if held_out is None:
        held_out = train_test_split(np.arange(ROWS), random_state=0)[1]
    clean = {"data.csv": data, "train.csv": data, "test.csv": test}
    changed = {
        "data.csv": disturbed(data, held_out[1:]),
        "train.csv": disturbed(data, held_out[1:]) if "train_test_split" in text else data,
        "test.csv": disturbed(test, np.arange(1, ROWS)),
    }
    first, second = (run(text, folder, files)["predicted"][0] for files in (clean, changed))
    return not np.allclose(first, second, rtol=0, atol=1e-9)
