"""The rules' Markdown pages."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_IN_WHEEL = _PACKAGE / "pages"
_IN_CHECKOUT = _PACKAGE.parent.parent / "rules"


def rule_page(code: str) -> str:
    folder = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT
    return (folder / f"{code}.md").read_text(encoding="utf-8")
