"""Names for findings that do not depend on line or cell numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256

from leaklint.checking.projects import portable_name
from leaklint.core.findings import Finding
from leaklint.core.spans import Span
from leaklint.source.documents import Document

_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_TOKEN = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\#.*|\s+|\\$""", re.MULTILINE)


def identified(finding: Finding, document: Document) -> Finding:
    """The finding with a provisional fingerprint: its rule, its code and its function."""
    span = finding.span
    lines = document.lines(span.cell)
    identity = _digest(finding.code, *_enclosing_names(lines, span.line), _code(lines, span))
    return replace(finding, fingerprint=identity)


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


def _enclosing_names(lines: Sequence[str], line: int) -> list[str]:
    names: list[str] = []
    depth = None
    for index in reversed(range(min(line, len(lines)))):
        text = lines[index].lstrip()
        indent = len(lines[index]) - len(text)
        if not text or text.startswith(("#", ")", "]", "}")):
            continue
        if depth is None or indent < depth:
            depth = indent
            if definition := _DEFINITION.match(text):
                names.append(definition[1])
        if depth == 0:
            break
    return names


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]
