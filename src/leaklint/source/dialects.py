"""Lines that LibCST rejects: Python in another spelling, and what was never meant as Python."""

import keyword
import re
from collections.abc import Iterator

from leaklint.source.snippets import Rewrite

_STRING_OR_COMMENT = (
    r"""(?s:'''.*?'''|\"\"\".*?\"\"\")|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|#.*"""
)
_OPAQUE = re.compile(_STRING_OR_COMMENT)
_OLD_STATEMENT = re.compile(
    r"(?:^|[:;])[ \t]*+(?:print|exec)\b(?![ \t]*+(?:[=;]|\Z))(?P<gap>[ \t]*+(?:>>)?)[^;]*+"
)
_RESPELLINGS = [
    (re.compile(pattern), text)
    for pattern, text in [
        (r"(<>)", "!="),
        (r"(?<![\w.])\d++([lL])\b", ""),
        (r"(?<![\w.])(?<![eE][-+])(0+)(?=[1-9]\d*+(?![.eEjJ]))", ""),
        (r"\b([uU])(?=[rR]['\"])", ""),
        (r"^raise [\w.]++(,)", " from "),
        (r"\b(async)(?= *+[=,)])", "async_"),
        # IPython's automagic, and a target in brackets, which LibCST alone rejects.
        (r"^(time +)(?=\w)", ""),
        (r"^(\()\w+\) *:", ""),
        (r"^\(\w+(\)) *:", ""),
        # Spaces pasted from a web page.
        ("([\u00a0\u200b\ufeff]+)", " "),
    ]
]

_SHELL = re.compile(
    r"(?:pip3?|conda|mamba|uv|apt|apt-get|brew|sudo|python3?|jupyter|git|wget|curl|unzip|tar|cd"
    r"|ls|cat|cp|mv|rm|mkdir|echo|export|env|set_env|run|load|config|matplotlib|pylab|timeit)"
    r"[ \t]++[^=(\s]"
)
_PROSE = re.compile(r"(?:[-*>] |\d+[.)] )?([^\W\d]\w*+)(?:[,:]? +(?!if )\w++| +\w++,) +\w")
_CALL_OR_ASSIGNMENT = re.compile(r"[\w\])]\(|\.\w++ +\(|[\w\])][ \t]*+[-+*/|&]?=(?!=)")


def _masked(code: str) -> str:
    """The code with the insides of its strings and comments blotted out."""
    return _OPAQUE.sub(lambda found: '"' * len(found[0]), code)


def respell(code: str) -> list[Rewrite]:
    """Rewrites that may make a logical line readable, chiefly from Python 2."""
    rewrites: list[Rewrite] = []
    for rewrite in sorted(_respellings(_masked(code))):
        if not rewrites or rewrites[-1].end <= rewrite.start:
            rewrites.append(rewrite)
    return rewrites


def _respellings(code: str) -> Iterator[Rewrite]:
    for statement in _OLD_STATEMENT.finditer(code):
        yield Rewrite(*statement.span("gap"), "(")
        yield Rewrite(statement.end(), statement.end(), ")")
    for pattern, text in _RESPELLINGS:
        for found in pattern.finditer(code):
            yield Rewrite(*found.span(1), text)


def could_hold_a_leak(code: str) -> bool:
    """Whether an unreadable line calls or assigns, and is neither a shell command nor prose."""
    prose = _PROSE.match(code)
    if prose and not keyword.iskeyword(prose[1]) and prose[1] != "print":
        return False
    if _SHELL.match(code) or code.endswith("?"):
        return False
    return _CALL_OR_ASSIGNMENT.search(_masked(code)) is not None
