"""What other tools read: the hook's manifest and the instructions to install."""

import re
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_hook_uses_only_tags_that_every_identify_knows():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    tags = {tag for key in ("types", "types_or", "exclude_types") for tag in hook.get(key, ())}
    assert tags == {"text"}


def test_nothing_installs_the_unpublished_distribution_by_name():
    by_name = re.compile(r"""(?:install|add|uvx|pipx run)(?: +-\S+)* +['"]?leaklint(?!\S* @ )""")
    patterns = ("README.md", "docs/*.md", "rules/*.md", "examples/*.md", "src/**/*.py")
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    assert [file for file in files if by_name.search(file.read_text(encoding="utf-8"))] == []
    extras = PROJECT["optional-dependencies"]
    assert not [each for extra in extras.values() for each in extra if "leaklint" in each]
    assert set(extras["runtime"]) <= set(extras["dev"])
