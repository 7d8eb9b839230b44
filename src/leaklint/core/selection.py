"""From what users write (codes, prefixes, names, ALL) to sets of rules."""

from collections.abc import Iterable, Sequence

from leaklint.core.catalogue import RULES

DEFAULT_RULES = frozenset(code for code, rule in RULES.items() if rule.on_by_default)
UNREADABLE_CODE = "LK001"
UNUSED_IGNORE = "LK002"
MODEL_NOT_FOLLOWED = "LK003"

_CODES_BY_NAME = {rule.name: code for code, rule in RULES.items()}


class SettingsError(Exception):
    """A setting or an option is wrong. The message says which, and how to mend it."""


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    """A complaint about `word` that suggests the nearest known one."""
    from difflib import get_close_matches

    spellings = {choice.lower(): choice for choice in known}
    nearest = get_close_matches(word.lower(), spellings, n=1, cutoff=0.5)
    advice = f"; did you mean `{spellings[nearest[0]]}`?" if nearest else ""
    return f"unknown {kind} `{word}`{advice}"


def unknown_rule(selector: str) -> str:
    return unknown("rule", selector, [*RULES, *_CODES_BY_NAME, "ALL"])


def codes_matching(selector: str) -> frozenset[str]:
    """The rules that a code, prefix, name or ALL stands for, in any case. Empty if unknown."""
    word = selector.strip().upper()
    if word == "ALL":
        return frozenset(RULES)
    if word.startswith("LK"):
        return frozenset(code for code in RULES if code.startswith(word))
    code = _CODES_BY_NAME.get(word.lower())
    return frozenset([code] if code else [])


def codes_for(selector: str) -> frozenset[str]:
    codes = codes_matching(selector)
    if not codes:
        raise SettingsError(unknown_rule(selector))
    return codes


def split_commas(values: Iterable[str]) -> list[str]:
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


def choose_rules(
    inherited: frozenset[str],
    select: Sequence[str] | None,
    extend_select: Sequence[str],
    ignore: Sequence[str],
) -> frozenset[str]:
    """Apply one level of choices. The narrower selector wins, and `ignore` wins a tie.

    LK001 outlives a `select`, so that narrowing the rules never makes an unread file pass.
    """
    chosen = inherited if select is None else inherited & {UNREADABLE_CODE}
    choices = [(codes_for(word), True) for word in split_commas([*(select or ()), *extend_select])]
    choices += [(codes_for(word), False) for word in split_commas(ignore)]
    for codes, wanted in sorted(choices, key=lambda choice: -len(choice[0])):
        chosen = chosen | codes if wanted else chosen - codes
    return chosen
