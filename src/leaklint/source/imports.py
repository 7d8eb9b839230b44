"""What a file may import, found without scanning or parsing it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_IMPORT = re.compile(r"import\b(?=[ \t]*+(\((?:[^()#]++|#.*+)*\)?|[\w.,* \t]*+))")
_FROM = re.compile(r"\bfrom\b(?P<module>[\w. \t]*)\Z")
_COMMENT = re.compile(r"#.*")
_NAME = re.compile(r"(?:^|[,(])\s*+(\*|\w++(?: *+\. *+\w++)*)(?:\s+as\s+(\w+))?")
_LONGEST_FROM = 500
_RUN = re.compile(
    r"""^[ \t]*%run +(?:-\w +)*["']?(?:\./)?((?:\.\./)*)((?:[^\W\d]\w*/)*[^\W\d]\w*)\.py\b.*""",
    re.M,
)
_PATH_EDIT = re.compile(r"\bsys\.path\.(?:append|insert)\((.*)")
_PATH_PART = re.compile(r"""["']([^"']+)["']""")


class Import(NamedTuple):
    """`from module import name as alias`. A relative module starts with its dots."""

    module: str
    name: str = ""
    alias: str = ""

    @property
    def variable(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]


def imported_modules(text: str) -> list[str]:
    """A superset of the modules that some code imports.

    `from a import b` gives both `a` and `a.b`, and `import a.b` does too.
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "# MAGIC" in text or "get_ipython" in text:
        text = text.replace("# MAGIC", "").replace("\\n", "\n")
    text = with_runs_as_imports(text) if "%run" in text else text
    return list(dict.fromkeys(name for each in take_imports(text)[0] for name in _modules(each)))


def with_runs_as_imports(text: str) -> str:
    """`%run ../lib/a.py` leaves the script's names behind, as `from ..lib.a import *` does."""
    return _RUN.sub(
        lambda run: f"from .{'.' * run[1].count('/')}{run[2].replace('/', '.')} import *", text
    )


def folders_added_to_path(text: str) -> list[str]:
    """Each `sys.path.append` or `insert`, as its strings joined, without what they start from."""
    edits = _PATH_EDIT.findall(text) if "sys.path" in text else ()
    spelt = (edit if _PATH_PART.search(edit) else _assigned(edit, text) for edit in edits)
    parts = ([part.strip("/") for part in _PATH_PART.findall(edit)] for edit in spelt)
    return ["/".join(each).replace("\\", "/") for each in parts if each]


def _assigned(edit: str, text: str) -> str:
    """The code that gives its value to the last variable in an edit."""
    names = re.findall(r"[^\W\d]\w*", edit.partition("#")[0])
    found = names and re.search(rf"\b{names[-1]} = (.*)", text)
    return found[1] if found else ""


def _modules(found: Import) -> Iterator[str]:
    package = found.module.lstrip(".")
    dots = found.module.removesuffix(package)
    if dots:
        yield dots
    parts = [part for part in (*package.split("."), found.name) if part not in ("", "*")]
    for length in range(1, len(parts) + 1):
        yield dots + ".".join(parts[:length])


def take_imports(code: str) -> tuple[list[Import], str]:
    """All that looks like an import, at any depth, and the rest of the code."""
    if "import" not in code:
        return [], code
    code = code.replace("\\\n", " ")
    imports, rest, position = [], [], 0
    for statement in _IMPORT.finditer(code):
        start = statement.start()
        if code[start - 1 : start].isalnum():
            continue
        reach = max(start - _LONGEST_FROM, 0)
        source = _FROM.search(code, max(code.rfind("\n", reach, start), reach), start)
        module = "".join(source["module"].split()) if source else ""
        for spaced, alias in _NAME.findall(_COMMENT.sub("", statement[1])):
            name = spaced.replace(" ", "")
            imports.append(Import(module, name, alias) if module else Import(name, "", alias))
        rest.append(code[position : source.start() if source else start])
        position = max(position, statement.end(1))
    return imports, "".join([*rest, code[position:]])
