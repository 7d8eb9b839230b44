import pytest

from leaklint.source.documents import document_from_text
from leaklint.source.imports import imported_modules
from leaklint.source.modules import ModuleFinder

FILES = """
    outside.py  app/pyproject.toml  app/near.py  app/top.py  app/random.py  app/datasets/a.csv
    app/jobs/near.py  app/jobs/statistics.py  app/jobs/xgboost.py
    app/space/tool.py  app/lib/extra.py
    app/src/pack/__init__.py  app/src/pack/a.py  app/src/pack/sub/__init__.py  app/src/pack/sub/b.py
    app/env/site-packages/installed.py  loose/far.py  loose/a/helper.py  loose/a/b/c/run.py
"""


@pytest.fixture
def root(tmp_path):
    for name in FILES.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize(
    ("importer", "name", "found"),
    [
        ("app/jobs/run.py", "near", "app/jobs/near.py"),
        ("app/jobs/run.py", "top", "app/top.py"),
        ("app/jobs/run.py", "outside", None),
        ("app/jobs/run.py", "pack", "app/src/pack/__init__.py"),
        ("app/jobs/run.py", "pack.sub.b", "app/src/pack/sub/b.py"),
        ("app/jobs/run.py", "src.pack.a", "app/src/pack/a.py"),
        ("app/jobs/run.py", "pack.nothing", None),
        ("app/jobs/run.py", "space", "app/space"),
        ("app/jobs/run.py", "space.tool", "app/space/tool.py"),
        ("app/jobs/run.py", "datasets", None),
        ("app/jobs/run.py", "extra", "app/lib/extra.py"),
        ("app/jobs/run.py", "statistics", "app/jobs/statistics.py"),
        ("app/jobs/run.py", "random", None),
        ("app/jobs/run.py", "x" * 300, None),
        ("app/jobs/xgboost.py", "xgboost", None),
        ("app/src/pack/sub/b.py", "..a", "app/src/pack/a.py"),
        ("app/src/pack/sub/b.py", ".", "app/src/pack/sub/__init__.py"),
        ("app/src/pack/sub/b.py", "." * 99, None),
        ("app/env/site-packages/other/a.py", "installed", None),
        ("loose/a/b/c/run.py", "helper", "loose/a/helper.py"),
        ("loose/a/b/c/run.py", "far", None),
    ],
)
def test_modules_are_found_nearest_first_within_the_project(root, importer, name, found):
    level = len(name) - len(name.lstrip("."))
    result = ModuleFinder([root / "app/lib"]).find(name[level:], root / importer, level)
    assert result == (found and root / found)


def test_a_finder_records_its_inputs(root):
    finder = ModuleFinder(read=lambda path: document_from_text("unsaved = 1", path))
    path = finder.find("top", root / "app/jobs/run.py")
    assert finder.load(path).statements[0].text == "unsaved = 1"
    assert finder.loaded == {path: finder.load(path)}
    assert {root / "app/jobs/top.py", root / "app/jobs/top"} <= finder.missing
    assert not any(absent.exists() for absent in finder.missing)


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("import a.b as c, d", "a a.b d"),
        ("from a import (b,  # one)\n    c as d)", "a a.b a.c"),
        ("from a \\\r\n  import *", "a"),
        ("from ..a import b", ".. ..a ..a.b"),
        ("from . import b", ". .b"),
        ("if x: import a; import é", "a é"),
        ("reimport = important", ""),
        (r"get_ipython().run_cell_magic('time', '', 'x\nfrom a import b\n')", "a a.b"),
    ],
)
def test_imported_modules(code, names):
    assert imported_modules(code) == names.split()
