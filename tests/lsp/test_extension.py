"""What the VS Code extension's manifest promises, checked without Node."""

import json
from pathlib import Path

EXTENSION = Path(__file__).parents[2] / "editors/vscode"


def read(name):
    return json.loads((EXTENSION / name).read_text(encoding="utf-8"))


def test_it_stays_off_in_an_untrusted_workspace():
    assert read("package.json")["capabilities"]["untrustedWorkspaces"]["supported"] is False


def test_the_lock_file_names_no_download_address():
    packages = read("package-lock.json")["packages"]
    assert "node_modules/vscode-languageclient" in packages
    assert [name for name, package in packages.items() if "resolved" in package] == []
