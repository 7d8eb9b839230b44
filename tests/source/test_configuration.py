"""Configuration files are parsed safely, within limits, and only inside the project."""

import pytest

from leaklint.source.configuration import MAX_DEPTH, MAX_VALUES, OPAQUE, parsed
from leaklint.source.modules import ModuleFinder
from leaklint.source.resources import MAX_RESOURCE_BYTES, Resources


def doubling(line):
    return "a0: &a0 {k: 1}\n" + "".join(line.format(n=n + 1, last=n) for n in range(60))


@pytest.mark.parametrize(
    ("text", "suffix"),
    [("a: {b: [1, x]}", ".yml"), ('a.b = [1, "x"]', ".toml"), ('{"a": {"b": [1, "x"]}}', ".json")],
)
def test_each_format_gives_plain_values(text, suffix):
    assert parsed(text, suffix) == {"a": {"b": [1, "x"]}}


def test_aliases_and_merges_are_followed():
    assert parsed("a: &a {k: 1}\nb: {<<: *a, j: 2}", ".yaml")["b"] == {"k": 1, "j": 2}


def test_a_tag_is_an_unknown_value_and_runs_nothing(tmp_path):
    made = tmp_path / "made"
    text = f"a: !!python/object/apply:os.mkdir ['{made}']\nb: !ENV HOME\nc: 1"
    assert parsed(text, ".yaml") == {"a": OPAQUE, "b": OPAQUE, "c": 1}
    assert not made.exists()


UNUSABLE = {
    "broken YAML": ("a: [1", ".yaml"),
    "broken TOML": ("a = ", ".toml"),
    "broken JSON": ("{", ".json"),
    "impossible date": ("a: 2020-13-45", ".yaml"),
    "wrong tag": ("a: !!bool maybe", ".yaml"),
    "two documents": ("a: 1\n---\nb: 2", ".yaml"),
    "endless alias": ("a: &a [*a]", ".yaml"),
    "doubling aliases": (doubling("a{n}: &a{n} [*a{last}, *a{last}]\n"), ".yaml"),
    "doubling merges": (doubling("a{n}: &a{n} {{<<: [*a{last}, *a{last}]}}\n"), ".yaml"),
    "deep YAML": ("[" * 50_000, ".yaml"),
    "deep JSON": ("[" * 50_000, ".json"),
    "just too deep": ("[" * (MAX_DEPTH + 1) + "1" + "]" * (MAX_DEPTH + 1), ".json"),
    "deep TOML": ("a = " + "[" * 50_000, ".toml"),
    "long dotted key": ("a." * 40_000 + "a = 1", ".toml"),
    "many values": (str([1] * (MAX_VALUES + 1)), ".json"),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_a_broken_or_excessive_file_is_unknown(name):
    assert parsed(*UNUSABLE[name]) is OPAQUE


@pytest.fixture
def read(tmp_path):
    program = tmp_path / "project/src/fit.py"
    program.parent.mkdir(parents=True)
    (tmp_path / "project/pyproject.toml").touch()

    def text_at(written):
        found = Resources(ModuleFinder(), program).read(written, program)
        return found and found.text

    return text_at


def test_the_nearest_file_is_read(read, tmp_path):
    (tmp_path / "project/a.yaml").write_text("far")
    assert read("a.yaml") == "far"
    (tmp_path / "project/src/a.yaml").write_text("near")
    assert (read("a.yaml"), read("../a.yaml")) == ("near", "far")


def test_nothing_outside_the_project_is_read(read, tmp_path):
    outside = tmp_path / "a.yaml"
    outside.write_text("a: 1")
    (tmp_path / "project/link.yaml").symlink_to(outside)
    assert [read(each) for each in ("../../a.yaml", str(outside), "link.yaml")] == [None] * 3


def test_other_kinds_and_large_files_are_not_read(read, tmp_path):
    (tmp_path / "project/a.txt").write_text("a: 1")
    (tmp_path / "project/a.yaml").write_text("#" * (MAX_RESOURCE_BYTES + 1))
    assert [read(each) for each in ("a.txt", "a.yaml", "a\0.yaml", "a" * 5000)] == [None] * 4
