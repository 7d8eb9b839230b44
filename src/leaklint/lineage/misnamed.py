"""Training rows that the code itself assigns to a variable for held-out rows."""

import re

from leaklint.domain import names
from leaklint.domain.assumptions import Assumption, Basis
from leaklint.domain.rows import Role
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.record import Lineage
from leaklint.source.uses import always_assigned

_WORD = re.compile(r"\w+(?: *= *False)?")


def mistaken_for_held_out(lineage: Lineage, assessment: Assessment) -> Assumption | None:
    """As in `test_loader = DataLoader(train_set)`, where no other rows give a score.

    The same rows under both names mostly mean a split that we lost. That split would show in an
    assignment, as a word for its side.
    """
    if not (assessment.supervised and assessment.scores and len(assessment.seen) == 1):
        return None
    if any(each.held_out and each.scores for each in lineage.assessments):
        return None
    called = lineage.facts.role_names.get(assessment.seen[0], {})
    claims = {name: site for name, site in called.items() if names.role_in(name) is not Role.TRAIN}
    roles: list[set[Role]] = []
    for name, site in claims.items():
        code = always_assigned(site.statement, site.node)
        if code is None or not names.is_surely_held_out(name):
            return None
        roles.append({r for w in _WORD.findall(code) if w not in claims and (r := _role_in(w))})
    if roles[:1] == [{Role.TRAIN}] and all(each <= {Role.TRAIN} for each in roles):
        name, site = next(iter(claims.items()))
        return Assumption(Basis.MEANT_TO_BE_HELD_OUT, site, name)
    return None


def _role_in(word: str) -> Role | None:
    """`train=False` asks for the other side."""
    if names.is_of_held_out_rows(word):
        return Role.TEST
    role = names.role_in(word)
    return Role.TEST if role and word.endswith("False") else role
