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

SCRIPTS = Path(__file__).parents[2] / "fixtures" / "unsafe-fixes"
NAMES = sorted(path.parent.name for path in SCRIPTS.glob("*/train.py"))


def printed_numbers(capsys):
    np.random.seed(0)
    try:
        runpy.run_path("train.py", run_name="__main__")
    finally:
        sys.modules.pop("utils", None)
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
