"""A call of scikit-learn's `train_test_split`, and the variables that take its sides."""

import libcst as cst

from leaklint.domain.values import External
from leaklint.fixes.case import Program
from leaklint.fixes.editing import require
from leaklint.interpret.journal import syntax
from leaklint.interpret.journal.entries import Event


def split_at(program: Program, call: Event) -> Event:
    callee = call.operands[0].value if call.operands else None
    require(isinstance(callee, External) and callee.path.startswith("sklearn"))
    require(call.name == "train_test_split" and call.arguments and not call.is_starred)
    return program.runs_once(call)


def sides(split: Event, argument: Event) -> tuple[str, str]:
    """The variables for the training and held-out rows of one argument."""
    node = split.run.node
    require(isinstance(node, cst.Assign) and node.value is split.node and len(node.targets) == 1)
    targets = syntax.targets(node)
    names = [each.value for each in targets if isinstance(each, cst.Name)]
    require(len(names) == len(targets) == 2 * len(split.arguments) and argument in split.arguments)
    at = 2 * split.arguments.index(argument)
    require(names.count(names[at]) == names.count(names[at + 1]) == 1)
    return names[at], names[at + 1]
