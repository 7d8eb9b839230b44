"""Rows of one side that go by a name for the other: a mistake, or a split that we lost."""

import re

from leaklint.domain import names
from leaklint.domain.assumptions import Assumption, Basis
from leaklint.domain.facts import Facts
from leaklint.domain.relations import covers
from leaklint.domain.rows import Role, Rows
from leaklint.library.protocol import WHOLE_ATTRIBUTES
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.record import Lineage
from leaklint.source.uses import always_assigned, assigned_code

_WORD = re.compile(r"\w+(?: *= *False)?")
_ATTRIBUTE = re.compile(r"(\w+)\.(\w+)")
_ALIAS = re.compile(r"[\w.]+(?:\[:\]|(?:\.(?:batch|copy|prefetch|shuffle)\([\w.]*\))*)")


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


def named_for_both_sides(facts: Facts, assessment: Assessment) -> Assumption | None:
    """Held-out rows go by a name for training too, and no assignment shows such a mistake."""
    if set(assessment.trained) != set(assessment.seen) or not facts.held_out(assessment.seen):
        return None
    called = (each for rows in assessment.seen for each in facts.role_names.get(rows, {}).items())
    claims = {name: site for name, site in called if names.role_in(name) is Role.TRAIN}
    codes = (always_assigned(site.statement, site.node) or "" for site in claims.values())
    if not claims or any({*map(_role_in, _WORD.findall(e))} - {None} == {Role.TEST} for e in codes):
        return None
    name, site = next(iter(claims.items()))
    return Assumption(Basis.NAMED_FOR_TRAINING, site, name)


def named_as_a_part(facts: Facts, assessment: Assessment, shared: Rows) -> Assumption | None:
    """A table is made for training from the one that the held-out rows are cut from.

    It is meant to lack them. Unless it is plainly that very table, we have lost its cut.
    """
    cuts = (part.split.site for each in shared for part in each.path)
    cut_from = {word for site in cuts for word in _WORD.findall(site.statement.code(site.node))}
    for whole in assessment.trained:
        if not covers((whole,), shared):
            continue
        for name, site in facts.role_names.get(whole, {}).items():
            is_source = name in cut_from or site.statement is whole.origin.site.statement
            if is_source or whole.origin.role or names.role_in(name) is not Role.TRAIN:
                break
            code = assigned_code(site.statement, site.node) or ""
            if _undoes_a_cut(code):
                break
            if not (names.is_loader(name) or _ALIAS.fullmatch(code)):
                return Assumption(Basis.KEEPS_ALL_ROWS, site, name)
    return None


def _undoes_a_cut(code: str) -> bool:
    """`train_set.dataset` is the table that `train_set` was cut from."""
    reads = _ATTRIBUTE.findall(code)
    return any(names.role_in(owner) and name in WHOLE_ATTRIBUTES for owner, name in reads)


def _role_in(word: str) -> Role | None:
    """`train=False` asks for the other side."""
    if names.is_of_held_out_rows(word):
        return Role.TEST
    role = names.role_in(word)
    return Role.TEST if role and word.endswith("False") else role
