"""Saves what it can of a statement that does not parse, one logical line at a time."""

from dataclasses import dataclass

from leaklint.source.blocks import CLAUSES, keyword_of
from leaklint.source.dialects import could_hold_a_leak, respell
from leaklint.source.problems import Fault
from leaklint.source.scanner import Line, Scan
from leaklint.source.snippets import Rewrite, Snippet
from leaklint.source.syntax import parse_unscanned

# What must surround a line for it to parse alone.
_CONTEXT = {
    "@": ("", "\ndef _(): pass"),
    "try": ("", "\nfinally: pass"),
    "match": ("", "\n case _: pass"),
    "case": ("match _:\n ", ""),
    "elif": ("if _: pass\n", ""),
    "else": ("if _: pass\n", ""),
    "except": ("try: pass\n", ""),
    "finally": ("try: pass\n", ""),
}
# Headers that keep a block when its own is unreadable.
_UNKNOWN = "_unreadable"
_STAND_IN = {
    **dict.fromkeys(("if", "for", "while", "with"), f"if {_UNKNOWN}:"),
    "elif": f"elif {_UNKNOWN}:",
    "else": "else:",
    "try": "try:",
    "except": f"except {_UNKNOWN}:",
    "finally": "finally:",
    "case": f"case {_UNKNOWN}.value:",
}
_LOSES_ITS_BLOCK = ("def", "class", "match")
_FOLLOWS = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}


@dataclass(slots=True)
class _Block:
    indent: int
    last_keyword: str = ""


def syntax_fault(start: int, end: int, error: str) -> Fault:
    return Fault(start, end, f"syntax error: {error}")


class Recovery:
    """Rewrites that make a statement parse, and the faults that they paper over.

    Indentation is written afresh, which also mends mixed tabs, stray indents and empty blocks.
    """

    def __init__(self, scan: Scan) -> None:
        self.rewrites: list[Rewrite] = []
        self.faults: list[Fault] = []
        self.saved_anything = False
        self._text = scan.text
        self._blocks = [_Block(0)]
        self._awaits_body = False
        self._position = 0
        lost_indent = None
        for line in scan.lines:
            if lost_indent is None or line.indent <= lost_indent:
                lost_indent = None if self._add(line) else line.indent
        self.rewrites.append(Rewrite(self._position, len(scan.text), self._close(-1, "")))

    def _add(self, line: Line) -> bool:
        """Rewrite one line, and say whether the block below it can be kept."""
        keyword = written = keyword_of(self._text, line)
        gap = self._close(line.indent, keyword)
        block, margin = self._blocks[-1], self._margin()
        rewrites = self._mend(line, keyword)
        self._awaits_body = bool(keyword) and self._text[line.end - 1] == ":"
        if rewrites is None:
            rewrites = [Rewrite(line.first, line.end, _STAND_IN.get(keyword, "pass"))]
            written = rewrites[0].text.split()[0].rstrip(":") if keyword in _STAND_IN else ""
            self._awaits_body = bool(written)
        else:
            self.saved_anything = True
        if keyword in CLAUSES and block.last_keyword not in _FOLLOWS[keyword]:
            gap += margin + _CONTEXT[keyword][0].rstrip()
        elif block.last_keyword == "@" and written not in ("@", "def", "class"):
            gap += f"{margin}def {_UNKNOWN}(): pass"
        block.last_keyword = written
        self.rewrites += [Rewrite(self._position, line.first, gap + margin), *rewrites]
        self._position = line.end
        return bool(written) or keyword not in _LOSES_ITS_BLOCK

    def _margin(self) -> str:
        return "\n" + " " * (len(self._blocks) - 1)

    def _close(self, indent: int, keyword: str) -> str:
        """Move to the block of the next line, and give the code that those left behind lack."""
        if self._awaits_body and indent > self._blocks[-1].indent:
            self._blocks.append(_Block(indent))
            return ""
        missing = ""
        if self._awaits_body:
            is_match = self._blocks[-1].last_keyword == "match"
            missing = self._margin() + (" case _: pass" if is_match else " pass")
        while True:
            leaving = len(self._blocks) > 1 and indent <= self._blocks[-2].indent
            block = self._blocks[-1]
            if block.last_keyword == "try" and (leaving or keyword not in ("except", "finally")):
                missing += self._margin() + "finally: pass"
                block.last_keyword = "finally"
            if block.last_keyword == "@" and (leaving or indent < 0):
                missing += f"{self._margin()}def {_UNKNOWN}(): pass"
            if not leaving:
                return missing
            self._blocks.pop()

    def _mend(self, line: Line, keyword: str) -> list[Rewrite] | None:
        """The rewrites, if any, under which a line parses. None if it is lost."""
        if line.excess:
            self.faults.append(Fault(line.first, line.end, line.excess))
            return None
        code = self._text[line.first : line.end]
        error = line.syntax_error or _error_in(code, keyword)
        if error is None:
            return []
        rewrites = respell(code)
        if rewrites and _error_in(Snippet(code).rewritten(rewrites).text, keyword) is None:
            return [Rewrite(line.first + start, line.first + end, t) for start, end, t in rewrites]
        if keyword in _LOSES_ITS_BLOCK or could_hold_a_leak(code):
            self.faults.append(syntax_fault(line.first, line.end, error))
        return None


def _error_in(code: str, keyword: str) -> str | None:
    before, after = _CONTEXT.get(keyword, ("", ""))
    body = " pass" if keyword not in ("", "@", "match") and code.endswith(":") else ""
    tree = parse_unscanned(before + code + body + after)
    return tree if isinstance(tree, str) else None
