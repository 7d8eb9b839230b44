"""--since reports what the merge base, as it really was, does not show."""

import hashlib
import json
import shutil

import pytest

import leaklint
from leaklint.checking.outcomes import Job
from leaklint.report import FORMATS
from tests.command.history import SINCE, branch_off, commit, git
from tests.command.samples import CALLER, CLEAN, HELPER, LEAK_LINE, LEAKY, PREAMBLE, notebook

SHARED = {"features.py": HELPER, "train.py": CALLER}
HARMLESS_HELPER = "def scale(rows):\n    return rows / 255\n"


def settings(*lines):
    return {"pyproject.toml": "\n".join(["[tool.leaklint]", *lines, ""])}


def assert_all_old(project, *arguments):
    assert project.findings(*arguments)
    assert project.findings(SINCE, *arguments) == []


def test_a_comment_raises_nothing_old(project):
    branch_off(project, {**SHARED, "study.ipynb": notebook(PREAMBLE, LEAK_LINE)})
    commit(project, {"features.py": "# Scaling.\n" + HELPER})
    project.write({"study.ipynb": notebook("x = 1\n", PREAMBLE, LEAK_LINE)})
    result = project.run(SINCE)
    assert result.exit_code == 0
    base = git("rev-parse", "main")[:12]
    assert f"Left out 2 findings that the merge base ({base}) has." in result.stderr


@pytest.mark.parametrize("state", ["committed", "staged", "edited"])
@pytest.mark.parametrize("paths", [[], ["data.py"], ["train.py"]], ids=str)
def test_a_change_that_makes_another_file_leak_is_reported(project, state, paths):
    data = "from sklearn.model_selection import train_test_split\nimport pandas as pd\n"
    data += "def load():\n    a, b = train_test_split(pd.read_csv('rows.csv'))\n    return a, {}\n"
    train = "from data import load\nfrom sklearn.preprocessing import StandardScaler\n"
    train += "a, b = load()\ns = StandardScaler()\ns.fit_transform(a)\ns.fit_transform(b)\n"
    branch_off(project, {"data.py": data.format("a"), "train.py": train, "old.py": LEAKY})
    project.write({"data.py": data.format("b")})
    if state == "staged":
        git("add", "data.py")
    if state == "committed":
        commit(project)
    assert project.places(SINCE, *paths) == [("train.py", "LK103")]
    assert project.run(SINCE, *paths).exit_code == 1


def test_an_untracked_copy_and_a_new_caller_are_new(project):
    branch_off(project, {**SHARED, "old.py": LEAKY})
    project.write({"copy.py": LEAKY, "tune.py": CALLER})
    copy, helper = project.findings(SINCE)
    assert (copy["path"], helper["path"]) == ("copy.py", "features.py")
    assert "tune.py" in {step["path"] for step in helper["trace"]}


def test_what_main_did_after_the_branch_began_has_no_say(project):
    branch_off(project, {"a.py": LEAKY, "b.py": CLEAN})
    git("switch", "main")
    commit(project, {"a.py": CLEAN, "b.py": LEAKY})
    git("switch", "work")
    project.write({"b.py": LEAKY})
    assert project.paths(SINCE) == ["b.py"]


def test_what_an_unfinished_merge_brings_from_main_is_old(project):
    branch_off(project, {"a.py": CLEAN})
    commit(project, {"b.py": CLEAN})
    git("switch", "main")
    commit(project, {"a.py": LEAKY})
    git("switch", "work")
    git("merge", "--no-commit", "main")
    assert_all_old(project)


def test_a_deleted_module_still_shadows_another_at_the_merge_base(project):
    near = "jobs/features.py"
    branch_off(project, {"features.py": HELPER, near: HARMLESS_HELPER, "jobs/train.py": CALLER})
    (project.root / near).unlink()
    assert project.paths(SINCE) == ["features.py"]


def test_an_added_module_is_absent_at_the_merge_base(project):
    branch_off(project, {"train.py": CALLER})
    project.write({"features.py": HELPER})
    assert project.paths(SINCE) == ["features.py"]


@pytest.mark.parametrize(
    "before",
    [
        'ignore = ["LK103"]',
        'exclude = ["jobs"]',
        'per-file-ignores = {"jobs/*" = ["LK1"]}',
        'severity = {LK103 = "info"}',
    ],
)
def test_the_merge_base_has_its_own_settings(project, before):
    branch_off(project, {"jobs/a.py": LEAKY, **settings(before)})
    project.write(settings())
    assert project.paths(SINCE) == ["jobs/a.py"]


@pytest.mark.parametrize("path", ["jobs", "jobs/a.py"])
def test_an_excluded_path_that_is_named_is_checked_at_the_merge_base_too(project, path):
    branch_off(project, {"jobs/a.py": LEAKY, **settings('exclude = ["jobs"]')})
    assert_all_old(project, path)


def test_a_removed_ignore_comment_makes_the_finding_new(project):
    branch_off(project, {"a.py": LEAKY.rstrip() + "  # leaklint: ignore\n"})
    project.write({"a.py": LEAKY})
    assert project.paths(SINCE) == ["a.py"]


@pytest.mark.parametrize("is_absolute", [False, True])
def test_src_leads_to_the_old_modules(project, is_absolute):
    src = settings(f"src = ['{project.root / 'lib' if is_absolute else 'lib'}']")
    branch_off(project, {"lib/features.py": HELPER, "train.py": CALLER, **src})
    assert_all_old(project)


def test_settings_and_modules_outside_the_repository_apply_to_both_sides(project):
    outer = 'src = ["lib"]\nseverity = {LK103 = "info"}'
    project.write({"../leaklint.toml": outer, "../lib/features.py": HELPER})
    branch_off(project, {"train.py": CALLER})
    assert_all_old(project)
    project.write({"../lib/features.py": HELPER.replace("rows", "table")})
    assert_all_old(project)


@pytest.mark.parametrize("config", ["ci/lint.toml", "../lint.toml"])
def test_a_named_settings_file_is_read_as_it_was_if_it_was_committed(project, config):
    branch_off(project, {"a.py": LEAKY, config: 'ignore = ["LK103"]'})
    project.write({config: ""})
    expected = ["a.py"] if config.startswith("ci") else []
    assert project.paths(SINCE, "--config", config) == expected


def test_wrong_settings_at_the_merge_base_are_named_as_such(project):
    branch_off(project, {"a.py": LEAKY, **settings("selct = []")})
    project.write(settings())
    result = project.run(SINCE)
    assert result.exit_code == 2
    assert "the settings at the merge base" in result.stderr
    assert str(project.root / "pyproject.toml") in result.stderr


@pytest.mark.parametrize("state", ["committed", "staged", "moved"])
@pytest.mark.parametrize("paths", [[], ["lib/prep.py"], ["jobs/fit.py"]], ids=str)
def test_a_renamed_helper_and_caller_are_followed(project, state, paths):
    branch_off(project, SHARED)
    for name in SHARED:
        (project.root / name).unlink()
    project.write({"lib/prep.py": HELPER, "jobs/fit.py": CALLER.replace("features", "lib.prep")})
    if state == "staged":
        git("add", "--all")
    if state == "committed":
        commit(project)
    assert_all_old(project, *paths)


def test_a_renamed_notebook_is_followed_whatever_its_outputs(project):
    outputs = [{"output_type": "stream", "text": [f"{n}\n" for n in range(500)]}]
    branch_off(project, {"Untitled.ipynb": notebook(PREAMBLE, LEAK_LINE, outputs=outputs)})
    (project.root / "Untitled.ipynb").unlink()
    project.write({"churn é.ipynb": notebook(PREAMBLE, LEAK_LINE)})
    assert_all_old(project)


def test_a_leak_added_to_a_renamed_file_is_the_one_reported(project):
    branch_off(project, {"a.py": LEAKY})
    (project.root / "a.py").unlink()
    project.write({"b.py": PREAMBLE + LEAK_LINE.replace("unseen", "more") + LEAK_LINE})
    assert [finding["line"] for finding in project.findings(SINCE)] == [8]


def test_a_deleted_file_excuses_one_copy_and_no_stranger(project):
    other = "".join(f"limit_{n} = {n}\n" for n in range(60))
    branch_off(project, {"a.py": LEAKY, "z.py": LEAKY + other})
    for name in ("a.py", "z.py"):
        (project.root / name).unlink()
    project.write({"copy.py": LEAKY, "new/a.py": LEAKY})
    assert project.paths(SINCE) == ["copy.py"]


def test_a_renamed_function_is_followed(project):
    branch_off(project, SHARED)
    project.write({name: text.replace("scale", "prepare") for name, text in SHARED.items()})
    assert_all_old(project)


def test_a_leak_that_moves_to_a_second_function_is_new(project):
    branch_off(project, SHARED)
    helper = HELPER.replace("scale", "prepare") + HARMLESS_HELPER
    project.write({"features.py": helper, "train.py": CALLER.replace("scale", "prepare")})
    assert project.paths(SINCE) == ["features.py"]


def test_it_works_from_a_subfolder_and_from_outside(project, monkeypatch):
    branch_off(project, {"features.py": HELPER, "jobs/train.py": CALLER})
    project.write({"jobs/new.py": LEAKY})
    monkeypatch.chdir("jobs")
    assert project.paths(SINCE) == ["new.py"]
    monkeypatch.chdir(project.root.parent)
    assert project.paths(SINCE, "project") == ["project/jobs/new.py"]
    (project.root.parent / "link").symlink_to(project.root)
    assert project.paths(SINCE, "link") == ["link/jobs/new.py"]


def test_links_and_scripts_without_an_extension_are_as_they_were(project):
    project.write({"lib/prep.txt": HELPER, "real/b.py": LEAKY})
    (project.root / "features.py").symlink_to("lib/prep.txt")
    (project.root / "alias").symlink_to(project.root / "real")
    (project.root / "broken.py").symlink_to("gone.py")
    branch_off(project, {"bin/train": CALLER})
    assert_all_old(project, "bin/train", "alias/b.py", "broken.py")
    git("mv", "bin/train", "bin/fit")
    assert_all_old(project, "bin/fit")


def test_line_ends_and_export_attributes_change_nothing(project):
    branch_off(project, {"a.py": LEAKY, ".gitattributes": "*.py export-ignore\n"})
    project.write({"a.py": LEAKY.replace("\n", "\r\n")})
    assert_all_old(project)


def test_a_notebook_in_git_lfs_is_read_from_the_local_store(project):
    study = notebook(LEAKY)
    oid = hashlib.sha256(study.encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(study)}\n"
    branch_off(project, {"a.ipynb": pointer})
    project.write({"a.ipynb": study, f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}": study})
    assert_all_old(project)


def test_a_submodule_is_read_at_the_commit_that_the_merge_base_records(project, monkeypatch):
    inner = type(project)(project.root.parent / "inner")
    inner.root.mkdir()
    with monkeypatch.context() as patch:
        patch.chdir(inner.root)
        branch_off(inner, {"old.py": LEAKY, "new.py": CLEAN})
    git("init", "--initial-branch=main")
    git("submodule", "add", inner.root, "vendor")
    branch_off(project, {})
    project.write({"vendor/new.py": LEAKY})
    git("-C", "vendor", "commit", "--all", "--message=Leak")
    assert project.paths(SINCE) == ["vendor/new.py"]


def test_a_cause_that_the_baseline_or_the_merge_base_knows_is_left_out(project):
    branch_off(project, SHARED)
    project.write({"tune.py": CALLER, "train.py": ""})
    project.run("--write-baseline=known.json")
    project.write({"train.py": CALLER, "new.py": LEAKY})
    assert project.paths("--baseline=known.json") == ["features.py", "new.py"]
    assert project.paths(SINCE) == ["features.py", "new.py"]
    assert project.paths(SINCE, "--baseline=known.json") == ["new.py"]
    assert "or that the baseline records" in project.run(SINCE, "--baseline=known.json").stderr


def test_only_new_findings_are_fixed(project):
    branch_off(project, {"old.py": LEAKY, "new.py": CLEAN})
    project.write({"new.py": LEAKY})
    assert "old.py" not in project.run(SINCE, "--diff").stdout
    assert project.run(SINCE, "--fix").exit_code == 0
    assert (project.read("old.py"), project.read("new.py")) == (LEAKY, CLEAN)


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_format_shows_only_what_is_new(project, output_format):
    branch_off(project, {"earlier.py": LEAKY})
    project.write({"later.py": LEAKY})
    result = project.run(SINCE, "--output-format", output_format)
    assert result.exit_code == 1
    assert "later.py" in result.stdout
    assert "earlier.py" not in result.stdout


def test_standard_input_is_compared_with_the_file_that_it_stands_for(project):
    branch_off(project, {"a.py": LEAKY, "b.py": CLEAN})
    assert project.places(SINCE, "--stdin-filename=a.py", stdin="# New.\n" + LEAKY) == []
    for name in ("b.py", "unborn/c.py"):
        assert project.places(SINCE, "--stdin-filename", name, stdin=LEAKY) == [(name, "LK103")]
    assert project.run(SINCE, "--stdin-filename=b.py", "--fix", stdin=LEAKY).stdout == CLEAN


@pytest.mark.parametrize("other", ["-", "--show-lineage", "--write-baseline=known.json"])
def test_what_it_cannot_compare_is_refused(project, other):
    result = project.run(SINCE, other, stdin=LEAKY)
    assert result.exit_code == 2
    assert "Error: --since" in result.stderr


def test_the_api_takes_a_revision(project):
    branch_off(project, {"old.py": LEAKY})
    project.write({"new.py": LEAKY})
    assert [finding.path for finding in leaklint.check(since="main")] == ["new.py"]
    with pytest.raises(leaklint.SettingsError, match="unknown revision"):
        leaklint.check(since="trunk")


def test_each_file_with_a_finding_is_checked_once_at_the_merge_base(project, analysed):
    branch_off(project, {"a.py": LEAKY, "b.py": CLEAN, "c.py": CLEAN})
    assert project.paths(SINCE) == []
    assert sorted(analysed).count("a.py") == 2
    analysed.clear()
    project.write({"b.py": LEAKY})
    assert project.paths(SINCE) == project.paths(SINCE) == ["b.py"]
    assert set(analysed) == {"b.py"}
    assert len(analysed) <= 2


def test_the_cache_follows_the_merge_base_and_the_options(project):
    branch_off(project, {"a.py": CLEAN, "b.py": LEAKY + "# leaklint: ignore-file[LK3]\n"})
    commit(project, {"a.py": LEAKY})
    assert project.paths(SINCE, "--select=LK002,LK3") == []
    assert project.paths(SINCE) == ["a.py"]
    git("branch", "--force", "main")
    assert project.paths(SINCE) == []
    shutil.rmtree(".leaklint_cache")
    assert project.paths(SINCE) == []


def test_a_level_is_remembered_for_each_caller_alone(project):
    mild = {"mild/train.py": CALLER, "mild/leaklint.toml": 'severity = {LK103 = "info"}'}
    branch_off(project, {**SHARED, **mild})
    assert_all_old(project)
    project.write({"train.py": "", "mild/leaklint.toml": ""})
    assert project.paths(SINCE) == project.paths(SINCE, "--no-cache") == ["features.py"]


def test_a_failure_at_the_merge_base_is_an_error_and_is_not_remembered(project, monkeypatch):
    branch_off(project, {"a.py": LEAKY})
    run = Job.run
    with monkeypatch.context() as patch:
        patch.setattr(
            Job, "run", lambda j, s: run(j, s) if j.path.parent == project.root else 1 / 0
        )
        result = project.run(SINCE, "--output-format=json")
    assert result.exit_code == 2
    assert "error: a.py: at the merge base: internal error" in result.stderr
    assert len(json.loads(result.stdout)["findings"]) == 1
    assert project.findings(SINCE) == []
