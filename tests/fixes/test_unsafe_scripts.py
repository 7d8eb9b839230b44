"""Scripts that invite a wrong fix are run before and after `--fix`."""

import re
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import leaklint
from leaklint.cli.command import command
from tests.fixes.harness import program
from tests.fixes.parts import FEATURES, MODEL, SPLIT

SCRIPTS = Path(__file__).parents[2] / "fixtures" / "unsafe-fixes"
NAMES = sorted(path.parent.name for path in SCRIPTS.glob("*/train.py"))


def printed_numbers(capsys, script="train.py"):
    np.random.seed(0)
    try:
        runpy.run_path(script, run_name="__main__")
    finally:
        for module in Path().glob("*.py"):
            sys.modules.pop(module.stem, None)
    return [float(each) for each in re.findall(r"-?\d+\.?\d*|nan", capsys.readouterr().out)]


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize("name", NAMES)
def test_a_script_prints_much_the_same_after_any_fix(name, tmp_path, monkeypatch, capsys):
    for folder in (name, "data"):
        shutil.copytree(SCRIPTS / folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert leaklint.check(tmp_path, fixes=False)
    before = printed_numbers(capsys)
    assert CliRunner().invoke(command, ["--fix", "--no-cache", "--jobs=1"]).exit_code in (0, 1)
    assert printed_numbers(capsys) == pytest.approx(before, rel=0.03)
    assert Path("train.py").read_text().count("train_test_split(") <= 1


def test_the_leaky_example_is_fixed_and_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(
        SCRIPTS.parents[1] / "examples" / "ecommerce_leaky", tmp_path, dirs_exist_ok=True
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    CliRunner().invoke(command, ["--fix", "--no-cache", "--jobs=1"])
    assert {each.code for each in leaklint.check(tmp_path)} == {"LK301", "LK302"}
    accuracy = printed_numbers(capsys, "study.py")[0]
    assert accuracy > 0.5


@pytest.mark.parametrize("named", [[], ["train.py"]])
def test_a_file_is_fixed_only_while_no_other_imports_it(named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = program(FEATURES, "X = StandardScaler().fit_transform(X)", SPLIT, MODEL)
    Path("train.py").write_text(text)
    assert "+X_test" in CliRunner().invoke(command, ["--diff", "--jobs=1", *named]).stdout
    Path("report.py").write_text("from train import X\n\nprint(X[:, 0])\n")
    CliRunner().invoke(command, ["--fix", "--jobs=1", *named])
    assert Path("train.py").read_text() == text
