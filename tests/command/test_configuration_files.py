"""A configuration file is an input of the cache, the editor, the hook and --since."""

import pytest

from leaklint.lsp.checks import Job, diagnose
from leaklint.lsp.snapshot import any_changed
from tests.command.history import SINCE, branch_off

FIT = """\
import pandas as pd
import yaml
from sklearn.linear_model import Ridge

params = yaml.safe_load(open("params.yaml"))
flats = pd.read_csv("flats.csv")
Ridge().fit(flats[params["inputs"]], flats["rent"])
"""
CLEAN, LEAKY = "inputs: [area]\n", "inputs: [area, rent]\n"
LEAK = [("fit.py", "LK401")]


@pytest.fixture(autouse=True)
def _program(project):
    project.write({"setup.cfg": "", "fit.py": FIT})


def test_the_cache_sees_a_file_appear_change_and_break(project):
    assert project.places() == []
    for text, expected in ((LEAKY, LEAK), (CLEAN, []), (LEAKY, LEAK), ("inputs: [", [])):
        project.write({"params.yaml": text})
        assert project.places() == expected


def test_the_cache_sees_a_file_join_a_folder(project):
    project.write({"fit.py": FIT.replace('"params.yaml"', 'f"configs/{name}.yaml"')})
    project.write({"configs/notes.txt": ""})
    assert project.places() == []
    project.write({"configs/a.yaml": LEAKY})
    assert project.places() == LEAK


@pytest.mark.parametrize("options", [(), ("--force-exclude", "--only-python")])
def test_naming_the_file_checks_the_code_that_reads_it(project, options):
    project.write({"params.yaml": LEAKY, "other.yaml": LEAKY})
    assert project.places(*options, "params.yaml") == LEAK
    assert project.places(*options, "other.yaml") == []


def test_the_baseline_applies_to_the_readers(project):
    project.write({"params.yaml": LEAKY})
    project.run("--write-baseline=known.json")
    assert project.places("--baseline=known.json", "params.yaml") == []


@pytest.mark.parametrize(("before", "expected"), [(CLEAN, LEAK), (LEAKY, [])])
@pytest.mark.parametrize("named", [".", "params.yaml"])
def test_since_reads_the_file_as_it_was(project, before, expected, named):
    branch_off(project, {"params.yaml": before})
    project.write({"params.yaml": LEAKY + "seed: 1\n"})
    assert project.places(SINCE, named) == expected


def test_references_that_multiply_or_loop_end(project):
    lines = [f'a{n + 1}: ["${{a{n}}}", "${{a{n}}}${{a{n}}}", "${{a{n}}}"]\n' for n in range(60)]
    code = FIT.replace("yaml.safe_load", "OmegaConf.load")
    code = code.replace("import yaml", "from omegaconf import OmegaConf")
    project.write({"fit.py": code, "params.yaml": LEAKY + 'a0: "${a0}"\n' + "".join(lines)})
    assert project.places() == LEAK


def test_the_editor_watches_the_file(project):
    job = Job(project.root / "fit.py", {}, "utf-16")
    for text, count in ((LEAKY, 1), (CLEAN, 0)):
        stamps = diagnose(job).stamps
        assert not any_changed(stamps, {})
        project.write({"params.yaml": text})
        assert any_changed(stamps, {})
        assert sum(map(len, diagnose(job).diagnostics.values())) == count


def test_settings_of_odd_shapes_do_not_stop_the_check(project):
    odd = """
import argparse, hydra, omegaconf
parser = argparse.ArgumentParser()
parser.add_argument("--mixed", choices=["a.b", True])
parser.parse_args().mixed.rsplit(".", 1)
params["a"] = params["b"] = params["c"] = params
hydra.utils.instantiate(omegaconf.OmegaConf.merge(params, params))
"""
    project.write({"params.yaml": LEAKY, "fit.py": FIT + odd})
    assert project.places() == LEAK
