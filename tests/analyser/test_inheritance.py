"""Classes follow Python's method resolution order, however many there are."""

import random

import pytest

from leaklint import check_source
from leaklint.interpret.inheritance import linearised

BASE = "class C0:\n    def prepare(self, rows):\n        return scaler.fit_transform(rows)\n"
USE = "scaler.fit(X_train)\n{}().prepare(X_test)\n"


def lines(text):
    return [(each.code, each.line) for each in check_source(text, fixes=False)]


@pytest.mark.parametrize("seed", range(20))
def test_the_order_is_pythons(seed):
    rng, orders = random.Random(seed), {}
    for number in range(40):
        bases = rng.sample(list(orders), min(len(orders), rng.randrange(4)))
        try:
            made = type(f"C{number}", tuple(bases), {})
        except TypeError:
            continue
        orders[made] = linearised(made, [orders[base] for base in bases])
        assert [link.first for link in orders[made].links()] == list(made.__mro__[:-1])


@pytest.mark.parametrize(
    ("body", "found"), [("rows", []), ("super().prepare(rows)", [("LK103", 3)])]
)
def test_the_second_side_of_a_diamond_goes_before_its_top(body, found):
    sides = (
        f"class L(C0): pass\nclass R(C0):\n    def prepare(self, rows):\n        return {body}\n"
    )
    assert lines(f"{BASE}{sides}class D(L, R): pass\n{USE.format('D')}") == found


def test_stacked_diamonds():
    diamond = "class L{0}(C{0}): pass\nclass R{0}(C{0}): pass\nclass C{1}(L{0}, R{0}): pass\n"
    classes = "".join(diamond.format(n, n + 1) for n in range(60))
    assert lines(BASE + classes + USE.format("C60")) == [("LK103", 3)]


def test_a_long_chain_of_subclasses():
    link = "class C{1}(C{0}):\n    def m{1}(self):\n        return self.a{1}\n"
    classes = "".join(link.format(n, n + 1) for n in range(1500))
    assert lines(BASE + classes + USE.format("C1500")) == [("LK103", 3)]
