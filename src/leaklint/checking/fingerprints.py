"""Names for findings that do not depend on line or cell numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256

from leaklint.checking.projects import portable_name
from leaklint.core.findings import Cause, Finding
from leaklint.core.spans import Span
from leaklint.source.documents import Document

_DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)")
_TOKEN = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\#.*|\s+|\\$""", re.MULTILINE)
# Parentheses, the escapes before quotes, and the `u` before a string.
_RESPELT = re.compile(r'[()]|\\(?=")|\b[uU](?=")')
_FLOAT = re.compile(r"(?<![\w.])(?:\d+\.\d*|\.\d+|\d+(?=[eE][-+]?\d))(?:[eE][-+]?\d+)?")


class Digests:
    def __init__(self, read: Callable[[str], Document]) -> None:
        self._read = cache(read)
        self._lines = cache(lambda path, cell: self._read(path).lines(cell))
        self._scopes = cache(lambda path, cell: dict(_scopes(self._lines(path, cell))))

    def of_place(self, code: str, span: Span) -> str:
        """Of a rule, and the function and text from a line's start. CI systems track its value."""
        return _digest(code, self.scope(span), bare_code(self._text(span._replace(column=1))))

    def of_operation(self, span: Span, scope: str | None = None) -> str:
        """Of the function and the span's own code, less all that a formatter may change."""
        code = _FLOAT.sub(lambda number: repr(float(number[0])), bare_code(self._text(span)))
        return _digest(scope or self.scope(span), _RESPELT.sub("", code))

    def scope(self, span: Span) -> str:
        return self._scopes(span.path, span.cell).get(span.line, "")

    def defines(self, path: str, scope: str) -> bool:
        return any(name == scope for _, name in _scopes(code_lines(self._read(path))))

    def _text(self, span: Span) -> str:
        return span.text_in(self._lines(span.path, span.cell))


def identified(findings: Iterable[Finding], read: Callable[[str], Document]) -> Iterator[Finding]:
    """The findings with the digests of their causes, and of their places as fingerprints."""
    digests = Digests(read)
    for finding in findings:
        span = finding.span
        place = digests.of_place(finding.code, span)
        causes = tuple(c._replace(digest=digests.of_operation(c.operation)) for c in finding.causes)
        # An unreadable cell or an idle comment has no operation, and is its own cause.
        itself = Cause(span, starts=(span,), digest=place)
        yield replace(finding, fingerprint=place, causes=causes or (itself,))


def fingerprinted(findings: Iterable[Finding]) -> list[Finding]:
    """Identified findings in report order, each made unique by its file and its copy number."""
    name_of = cache(portable_name)
    copies: Counter[tuple[str, str]] = Counter()
    finished = []
    for finding in sorted(findings, key=lambda each: (each.span.order, each.code, each.span[4:])):
        identity = (name_of(finding.path), finding.fingerprint)
        copies[identity] += 1
        finished.append(replace(finding, fingerprint=fingerprint(*identity, copies[identity])))
    return finished


def fingerprint(name: str, place: str, copy: int) -> str:
    return _digest(name, place, str(copy))


def code_lines(document: Document) -> list[str]:
    cells = (None, *range(1, document.data.count(b'"cell_type"') + 1))
    return [line for cell in cells for line in document.lines(cell)]


def bare_code(code: str) -> str:
    """Code less its layout and comments."""
    bare = _TOKEN.sub(lambda token: token[1] or "", code)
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
