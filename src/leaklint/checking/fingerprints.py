"""Names for findings that do not depend on line or cell numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256

from leaklint.checking.projects import portable_name
from leaklint.core.findings import Finding
from leaklint.core.spans import Span
from leaklint.source.documents import Document

_DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)")
_TOKEN = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\#.*|\s+|\\$""", re.MULTILINE)


def identified(findings: Iterable[Finding], read: Callable[[str], Document]) -> Iterator[Finding]:
    """The findings with provisional fingerprints: of the rule, the function and the code."""
    scopes = cache(lambda path, cell: dict(_scopes(read(path).lines(cell))))
    for finding in findings:
        span = finding.span
        scope = scopes(span.path, span.cell).get(span.line, "")
        code = _code(read(span.path).lines(span.cell), span)
        yield replace(finding, fingerprint=_digest(finding.code, scope, code))


def fingerprinted(findings: Iterable[Finding]) -> list[Finding]:
    """Identified findings in report order, each made unique by its file and its copy number."""
    name_of = cache(portable_name)
    copies: Counter[tuple[str, str]] = Counter()
    finished = []
    for finding in sorted(findings, key=lambda each: (each.span.order, each.code, each.span[4:])):
        identity = (name_of(finding.path), finding.fingerprint)
        copies[identity] += 1
        finished.append(replace(finding, fingerprint=_digest(*identity, str(copies[identity]))))
    return finished


def _code(lines: Sequence[str], span: Span) -> str:
    """The text from the start of the span's line to its end, less layout and comments."""
    spanned = list(lines[span.line - 1 : span.end_line])
    if spanned:
        spanned[-1] = spanned[-1][: span.end_column - 1]
    bare = _TOKEN.sub(lambda token: token[1] or "", "\n".join(spanned))
    return re.sub(r",(?=[)\]}])", "", bare).replace("'", '"')


def _scopes(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The number of each line within a function or class, and that one's dotted name."""
    enclosing: list[tuple[int, str]] = []
    for number, line in enumerate(lines, start=1):
        text = line.lstrip()
        if text and not text.startswith(("#", ")", "]", "}")):
            indent = len(line) - len(text)
            while enclosing and enclosing[-1][0] >= indent:
                enclosing.pop()
            if definition := _DEFINITION.match(text):
                outer = enclosing[-1][1] if enclosing else ""
                enclosing.append((indent, f"{outer}.{definition[1]}"))
        if enclosing:
            yield number, enclosing[-1][1]


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]
