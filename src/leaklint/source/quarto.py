"""Finds the fenced Python that runs in a Quarto document, marimo's export included."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from leaklint.source.configuration import entry_at
from leaklint.source.snippets import Snippet

_FENCE = re.compile(r"^[ \t]*+(?P<marks>`{3,}+|~{3,}+)(?P<info>[^`\n]*+)$", re.M)
_PYTHON_FENCE = re.compile(r"[ \t]*+\{[ \t]*+python[ \t,}]")
_MARIMO_FENCE = re.compile(
    r"[ \t]*+(?:python[ \t]*+\{[ \t]*+\.marimo|\{(?:marimo +\.python|\.?python *+\.marimo|marimo"
    r"(?! +\.)))[ \t}]"
)
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(.*?)^(?:---|\.\.\.)[ \t]*+$", re.S | re.M)
_OPTION_PREFIX = re.compile(r"^[ \t]*+#[ \t]*+\| ?", re.M)
_OPTION_LINES = re.compile(r"\s*+(?:[ \t]*+#[ \t]*+\|.*+\n?)*+")
# A quoted value is matched whole, so that an `eval=` inside a caption does not count.
_ATTRIBUTE = re.compile(r"""(?<![\w.-])([\w.-]++)[ \t]*+[=:][ \t]*+("[^"]*+"|'[^']*+'|\w*+)""")
# These are the spellings of YAML 1.1 and of R.
_FALSE = frozenset({"false", "no", "off", "n", "f"})
_PLACES_OF_EVAL = (("execute", "eval"), ("eval",), ("knitr", "opts_chunk", "eval"))


class FencedCell(NamedTuple):
    body: Snippet
    is_marimo: bool


def quarto_cells(document: Snippet) -> Iterator[FencedCell]:
    text = document.text
    front_matter = _FRONT_MATTER.match(text)
    runs_by_default = not front_matter or _document_runs(_yaml(front_matter[1]))
    fences = _FENCE.finditer(text)
    for opening in fences:
        closings = (
            fence.start()
            for fence in fences
            if fence["marks"].startswith(opening["marks"]) and not fence["info"].strip()
        )
        body = document.part(opening.end(), next(closings, len(text)))
        is_marimo = bool(_MARIMO_FENCE.match(opening["info"]))
        if is_marimo or _PYTHON_FENCE.match(opening["info"]):
            attributes = _attributes(opening["info"])
            option = _cell_option(body.text) or attributes.get("eval")
            runs = option.lower() not in _FALSE if option else runs_by_default
            if runs and attributes.get("unparsable") != "true":
                yield FencedCell(body, is_marimo)


def _cell_option(code: str) -> str | None:
    """The value of `eval` in the `#|` lines that open a cell: YAML, or knitr's `name=value`."""
    lines = _OPTION_LINES.match(code)
    written = _OPTION_PREFIX.sub("", lines[0]) if lines else ""
    options = _yaml(written)
    return _eval_in(options if isinstance(options, dict) else _attributes(written))


def _document_runs(options: object) -> bool:
    """Whether cells run for any of the output formats, each of which may have its own `eval`."""
    formats = entry_at(options, "format")
    outputs = formats.values() if isinstance(formats, dict) and formats else [None]
    return any((_eval_in(own) or _eval_in(options) or "").lower() not in _FALSE for own in outputs)


def _eval_in(options: object) -> str | None:
    values = (entry_at(options, *keys) for keys in _PLACES_OF_EVAL)
    return next((value for value in values if isinstance(value, str)), None)


def _attributes(text: str) -> dict[str, str]:
    return {name: value.strip("\"'") for name, value in _ATTRIBUTE.findall(text)}


def _yaml(text: str) -> object:
    """Options that mention `eval`, with every scalar as text. None for others and for bad YAML."""
    if "eval" not in text:
        return None
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
