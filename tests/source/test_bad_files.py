import json
from pathlib import Path

import pytest

from leaklint.source import limits
from leaklint.source.documents import document_from_bytes, read_document
from tests.source.reading import INPUTS, calls, notebook, problems, script

PLAIN = (INPUTS / "plain.ipynb").read_bytes()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.ipynb", PLAIN[:300], "truncated"),
        ("a.ipynb", PLAIN[:-3], "truncated"),
        ("a.ipynb", PLAIN.replace(b'   "id"', b'<<<<<<< HEAD\n   "id"', 1), "merge conflict"),
        ("a.ipynb", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.ipynb", b'{"cells": [,]}\n', "not valid JSON"),
        ("a.ipynb", b"[1]", "not a notebook"),
        ("a.ipynb", b'{"cells": [{"cell_type": "code", "source": [1]}]}', "not text"),
        ("a.ipynb", b"[" * 100_000, "too deep"),
        ("a.py", b"\x7fELF\0\0", "binary"),
        ("a.py", "f()".encode("utf-16"), "UTF-16"),
        ("a.py", b"\n\n# caf\xe9\n", "not valid utf-8 text (line 3)"),
        ("a.py", b"# coding: nope\n", "unknown encoding"),
        ("a.py", b"# coding: hex\n", "encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_its_cause(name, data, cause):
    document = document_from_bytes(data, Path(name))
    (problem,) = document.problems
    assert cause in problem.cause
    assert not document.statements


def test_a_file_that_cannot_be_opened_names_its_cause(tmp_path):
    (tmp_path / "loop.py").symlink_to("loop.py")
    assert "symbolic links" in read_document(tmp_path / "loop.py").problems[0].cause
    assert "No such file" in read_document(tmp_path / "gone.py").problems[0].cause
    assert "not a regular file" in read_document(tmp_path).problems[0].cause


def test_a_script_needs_no_extension():
    assert list(calls(script("#!/usr/bin/env python\nf()", "train"))) == ["f()"]


def test_a_merge_conflict_in_code_is_reported_and_its_first_side_read():
    document = script("<<<<<<< a\nours()\n||||||| b\nbase()\n=======\ntheirs()\n>>>>>>> c\nf()")
    assert "merge conflict" in document.problems[0].cause
    assert list(calls(document)) == ["ours()", "f()"]
    assert problems(script("a = '''\n<<<<<<< a\n'''")) == []


def test_outputs_do_not_count_as_code():
    cell = {"cell_type": "code", "outputs": ["x" * 20_000_000], "source": ["a\n", "f()"]}
    document = document_from_bytes(
        json.dumps({"cells": [cell]}, indent=1).encode(), Path("a.ipynb")
    )
    assert document.raw_line(calls(document)["f()"]) == 10
    assert problems(document) == []


def test_notebook_3_may_list_lines_without_their_ends():
    data = json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": ["a", "f()"]}]}]})
    assert calls(script(data, "a.ipynb"))["f()"].line == 2


CHAIN, BRACKETS = limits.MAX_CHAIN_LENGTH, limits.MAX_BRACKET_DEPTH
SHAPES = {
    "sum": (lambda n: "x = " + "a + " * n + "a", CHAIN, limits.CHAIN_TOO_LONG),
    "calls": (lambda n: "x = a" + ".f()" * n, CHAIN // 2, limits.CHAIN_TOO_LONG),
    "strings": (lambda n: "x = " + "'a' " * n, CHAIN, limits.CHAIN_TOO_LONG),
    "lambdas": (lambda n: "x = " + "lambda a, b: " * n + "a", CHAIN - 1, limits.CHAIN_TOO_LONG),
    "field": (lambda n: "x = f'{" + "a or " * n + "a}'", CHAIN - 1, limits.CHAIN_TOO_LONG),
    "lists": (lambda n: "x = " + "[" * n + "]" * n, BRACKETS, limits.BRACKETS_TOO_DEEP),
    "elif": (
        lambda n: "if a: b\n" + "elif a: b\n" * n,
        limits.MAX_ELIF_BRANCHES,
        limits.TOO_MANY_BRANCHES,
    ),
    "blocks": (
        lambda n: "".join(" " * depth + "if a:\n" for depth in range(n)) + " " * n + "b",
        limits.MAX_BLOCK_DEPTH,
        limits.BLOCKS_TOO_DEEP,
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_code_at_a_limit_is_read_and_code_past_it_names_it(shape):
    make, limit, cause = SHAPES[shape]
    (statement,) = script(make(limit)).statements
    assert statement.span(statement.parse()[0]).line == 1
    for size in (limit + 1, limit * 10):
        document = script(make(size) + "\nf()")
        assert (problems(document), list(calls(document))) == ([(1, cause)], ["f()"])


def test_flat_data_is_limited_only_by_its_count():
    assert problems(script("x = [" + "(-1.5, 'a'), " * 2000 + "]")) == []
    too_many = script("x = [" + "1," * (limits.MAX_ITEMS + 1) + "]")
    assert problems(too_many) == [(1, limits.TOO_MANY_ITEMS)]


def test_an_overlong_cell_costs_only_itself():
    document = notebook("a = 1\n" * limits.MAX_CODE_CHARACTERS, "f()")
    assert (problems(document), list(calls(document))) == ([(1, limits.CODE_TOO_LONG)], ["f()"])
