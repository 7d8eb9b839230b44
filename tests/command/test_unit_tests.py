"""Unit tests are known by their content, and are no entry points unless the settings say so."""

from textwrap import indent

import pytest

import leaklint
from tests.command.samples import HELPER, LEAKY, notebook


def inside(header, depth=1, end=""):
    return header + indent(LEAKY + end, "    " * depth)


UNIT_TESTS = {
    "a function that asserts": inside("def test_scaling():\n", end="assert unseen is not None\n"),
    "a function beside pytest": inside("import pytest\ndef test_scaling():\n"),
    "NumPy's assertions": inside("def test_it():\n", end="np.testing.assert_allclose(seen, 0)\n"),
    "a class for pytest": inside("class TestIt:\n    def test_it(self):\n", 2, "assert seen\n"),
    "a class for unittest": inside(
        "import unittest\nclass Scaling(unittest.TestCase):\n    def test_it(self):\n", 2
    )
    + "if __name__ == '__main__':\n    unittest.main()\n",
    "one that is also run by hand": inside("def test_it():\n", end="assert (\n  seen\n)\n")
    + "if __name__ == '__main__':\n    test_it()\n    print('passed')\n",
    "one that is generated": inside("import unittest\ndef make():\n")
    + "if __name__ == '__main__':\n    unittest.main()\n",
    "one that starts pytest": inside("import pytest\ndef make():\n")
    + "if __name__ == '__main__':\n    raise SystemExit(pytest.main([__file__]))\n",
    "one that is inherited": inside("from unittest import TestCase\ndef make():\n")
    + "class Scaling(Shared, TestCase):\n    pass\n",
    "a fixture": inside("import pytest\n@pytest.fixture\ndef rows():\n"),
    "a test's helper": inside("def rows():\n") + "def test_it():\n    assert rows()\n",
    "a test's globals": LEAKY + "def test_it():\n    assert unseen is not None\n",
}
STUDIES = {
    "a script": LEAKY,
    "a script that mentions a runner": "import unittest\n# unittest.main()\n" + LEAKY,
    "a function that scores": inside("def test():\n"),
    "one that asserts, and is called": inside("def test():\n", end="assert seen\n") + "test()\n",
    "one that main calls": inside("def test_model():\n", end="assert seen\n")
    + "def main():\n    test_model()\n",
    "one that asserts on its way": inside("def test_model():\n    assert ready\n")
    + "if __name__ == '__main__':\n    test_model()\n",
    "a study with a test inside": LEAKY + "print(unseen)\ndef test_it():\n    assert seen\n",
    "a program with a test inside": inside("def main():\n")
    + "def test_it():\n    assert True\nif __name__ == '__main__':\n    main()\n",
    "a network's test step": inside("class Net:\n    def test_step(self):\n", 2, "assert seen\n"),
}


@pytest.mark.parametrize("name", UNIT_TESTS)
def test_a_unit_test_is_checked_only_on_request(project, name):
    project.write({"study.py": UNIT_TESTS[name]})
    assert project.places() == []
    assert leaklint.check_source(UNIT_TESTS[name], "study.py") == []
    project.write({"leaklint.toml": "check-tests = true"})
    assert project.places() == [("study.py", "LK103")]
    assert len(leaklint.check_source(UNIT_TESTS[name], "study.py")) == 1


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_is_checked_whatever_its_name(project, name):
    project.write({"tests/test.py": STUDIES[name]})
    assert project.places() == [("tests/test.py", "LK103")]


def test_a_notebook_with_a_test_inside_is_checked(project):
    project.write({"a.ipynb": notebook(LEAKY, "def test_it():\n    assert seen\n")})
    assert project.paths() == ["a.ipynb"]


def test_a_test_does_not_blame_the_code_that_it_calls(project):
    test = (
        "from features import scale\ndef test_it(X_train, X_test):\n    assert 1; scale(X_test)\n"
    )
    project.write({"features.py": HELPER, "check.py": test})
    assert project.places() == []
    project.write({"leaklint.toml": "check-tests = true"})
    assert project.places() == [("features.py", "LK103")]
