from pathlib import Path

import pytest

from leaklint.checking.single import check_document
from leaklint.core.settings import Settings
from leaklint.source.documents import read_document
from leaklint.source.modules import ModuleFinder
from tests.command.samples import CALLER, CLEAN, HELPER, LEAKY


def commented(code, comment):
    return f"{code.rstrip()}  # leaklint: {comment}\n"


@pytest.mark.parametrize(
    "comment",
    [
        "ignore",
        "ignore[LK103] why",
        "ignore[lk301, lk1]",
        "ignore[fit-on-test]",
        "ignore-file[LK1]",
    ],
)
def test_a_comment_silences(project, comment):
    project.write({"a.py": commented(LEAKY, comment)})
    assert project.places() == project.places("--ignore=LK103") == []


def test_a_misspelt_comment_silences_nothing_and_says_so(project):
    project.write({"a.py": commented(LEAKY, "ignore[LK1O3]")})
    leak, unused = project.findings()
    assert (leak["code"], unused["code"]) == ("LK103", "LK002")
    assert "did you mean `LK103`" in unused["help"]


def test_a_comment_is_unused_only_if_its_rule_ran(project):
    project.write({"a.py": commented(CLEAN, "ignore[LK103]"), "b.py": commented("x = 1", "ignore")})
    assert project.places() == [("a.py", "LK002"), ("b.py", "LK002")]
    assert project.paths("--ignore=LK103") == ["b.py"]
    assert project.paths("--ignore=LK002") == []


def test_lk002_can_be_silenced(project):
    project.write({"a.py": commented(CLEAN, "ignore[LK103, LK002]")})
    project.write({"b.py": "# leaklint: ignore-file[LK002]\n" + commented(CLEAN, "ignore")})
    assert project.places() == []


def test_a_comment_in_a_helper_is_used_by_its_caller(project):
    project.write({"features.py": commented(HELPER, "ignore[LK103]"), "train.py": CALLER})
    assert project.places() == project.places("features.py") == project.places("train.py") == []
    document = read_document(Path("features.py").absolute())
    assert check_document(document, Settings(), ModuleFinder()) == []
    (project.root / "train.py").unlink()
    assert project.places() == [("features.py", "LK002")]


@pytest.mark.parametrize("name", ["features.py", "train.py"])
def test_a_file_is_silenced_as_the_place_or_as_the_entry(project, name):
    files = {"features.py": HELPER, "train.py": CALLER}
    project.write({**files, name: "# leaklint: ignore-file[LK103]\n" + files[name]})
    assert project.places() == []
    project.write({**files, "leaklint.toml": f"per-file-ignores = {{'{name}' = ['LK103']}}"})
    assert project.places() == []
    project.write({"other.py": CALLER})
    assert project.paths() == (["features.py"] if name == "train.py" else [])


SCALED = """\
def scale(rows):
    return StandardScaler().fit_transform(rows)
X = scale(pd.read_csv("rows.csv"))
a, b, u, v = train_test_split(X, y)
model = SVC().fit(a, u)
print(model.score(b, v))
"""


def commented_at(code, number, comment):
    lines = code.splitlines(keepends=True)
    lines[number - 1] = commented(lines[number - 1], comment)
    return "".join(lines)


@pytest.mark.parametrize("line", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("comment", ["ignore[LK102]", "ignore[fit-before-split]"])
def test_a_comment_that_names_the_rule_works_anywhere_in_the_trace(project, line, comment):
    project.write({"a.py": commented_at(SCALED, line, comment)})
    assert project.places() == []


@pytest.mark.parametrize("comment", ["ignore", "ignore[LK1]"])
def test_a_broad_comment_works_on_a_call_but_not_on_the_shared_split(project, comment):
    project.write({"a.py": commented_at(SCALED, 3, comment)})
    assert project.places() == []
    project.write({"a.py": commented_at(SCALED, 4, comment)})
    assert project.places() == [("a.py", "LK102"), ("a.py", "LK002")]


def test_a_comment_for_one_finding_spares_another_whose_trace_passes_there(project):
    second = SCALED.replace("split(X, y)", "split(PCA().fit_transform(X), y)")
    project.write({"a.py": commented_at(second, 4, "ignore[LK102]")})
    assert [(each["code"], each["line"]) for each in project.findings()] == [("LK102", 2)]


def test_a_comment_on_a_call_spares_the_other_calls(project):
    twice = commented(CALLER, "ignore[LK103]") + "again = scale(X_test)\n"
    project.write({"features.py": HELPER, "train.py": twice})
    (finding,) = project.findings()
    assert (finding["trace"][0]["path"], finding["trace"][0]["line"]) == ("train.py", 9)
    project.write({"train.py": commented(CALLER, "ignore[LK103]")})
    assert project.places() == project.places("features.py") == []
    project.write({"other.py": CALLER})
    assert [each["trace"][0]["path"] for each in project.findings()] == ["other.py"]
