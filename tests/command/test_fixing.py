"""The driver of --fix and --diff. The fixes are made here, so that each can be good or bad."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from leaklint.checking import outcomes
from leaklint.checking.fixing import Fixer
from leaklint.core.findings import Fix
from leaklint.core.spans import Edit, Span
from tests.command.samples import CALLER, CLEAN, HELPER, LEAK_LINE, LEAKY, PREAMBLE, notebook


def transforming(finding):
    return [Edit(finding.span, "scaler.transform(X_test)")]


def heading(path, text):
    return Edit(Span(str(Path(path).absolute()), None, 1, 1, 1, 1), text)


@pytest.fixture(autouse=True)
def offer(monkeypatch):
    review_document = outcomes.review_document

    def install(edits_for):
        def review(document, settings, finder, *, starts, fixes):
            found = review_document(document, settings, finder, starts=starts)
            offers = [replace(f, fix=Fix("Mend", tuple(edits_for(f)))) for f in found.findings]
            return found._replace(findings=offers) if fixes else found

        monkeypatch.setattr(outcomes, "review_document", review)

    install(transforming)
    return install


def test_nothing_is_fixed_unasked(project):
    project.write({"a.py": LEAKY})
    assert project.findings()[0]["fixable"]
    assert project.run().exit_code == project.run("--diff").exit_code == 1
    assert project.read("a.py") == LEAKY


def test_a_fix_keeps_bytes_permissions_and_links(project):
    def saved(code):
        return f"# coding: latin-1\n# é\n{code}".replace("\n", "\r\n").encode("latin-1")

    project.write({"real.py": saved(LEAKY)})
    real, link = project.root / "real.py", project.root / "link.py"
    real.chmod(0o750)
    link.symlink_to("real.py")
    result = project.run("--fix", "link.py")
    assert (result.exit_code, result.stderr) == (0, "Fixed 1 finding in 1 file.\n")
    assert real.read_bytes() == saved(CLEAN)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o750


def test_overlapping_fixes_take_turns_and_a_second_run_changes_nothing(project, offer):
    offer(lambda finding: [heading("a.py", "# mended\n"), *transforming(finding)])
    project.write({"a.py": LEAKY + LEAK_LINE * 2})
    assert "Fixed 3 findings" in project.run("--fix").stderr
    fixed = project.read("a.py")
    assert fixed == "# mended\n" * 3 + CLEAN + CLEAN.removeprefix(PREAMBLE) * 2
    assert "Nothing to fix" in project.run("--fix").stderr
    assert project.read("a.py") == fixed


@pytest.mark.parametrize(("option", "verb"), [("--fix", "Fixed"), ("--diff", "Would fix")])
def test_the_count_is_of_findings_and_not_of_fixes(project, offer, option, verb):
    def one_for_both(finding):
        both = [finding.span._replace(line=line, end_line=line) for line in (8, 9)]
        return [Edit(span, "scaler.transform(X_test)") for span in both] * (finding.line == 8)

    offer(one_for_both)
    project.write({"a.py": LEAKY + LEAK_LINE * 2})
    assert f"{verb} 2 findings in 1 file." in project.run(option).stderr


def test_a_finding_that_takes_two_fixes_counts_once(project, offer):
    def by_way_of_another(finding):
        is_first = finding.span.column == len("unseen = ") + 1
        detour = [Edit(finding.span, "0; again = scaler.fit_transform(X_test)")]
        return detour if is_first else transforming(finding)

    offer(by_way_of_another)
    project.write({"a.py": LEAKY})
    assert project.run("--fix").stderr == "Fixed 1 finding in 1 file.\n"


@pytest.mark.parametrize("text", ["scaler.fit_transform(X_test", "scaler.fit_transform( X_test)"])
def test_a_fix_that_breaks_or_mends_nothing_is_dropped_alone(project, offer, text):
    offer(lambda f: [Edit(f.span, text)] if f.path.endswith("bad.py") else transforming(f))
    project.write({"a.py": LEAKY, "bad.py": LEAKY, "c.py": LEAKY})
    assert project.places("--fix") == [("bad.py", "LK103")]
    assert [project.read(name) for name in ("a.py", "bad.py", "c.py")] == [CLEAN, LEAKY, CLEAN]


def test_only_named_files_and_new_findings_are_fixed(project):
    project.write({"features.py": HELPER, "train.py": CALLER, "old.py": LEAKY})
    assert project.run("--fix", "train.py").exit_code == 1
    project.run("--write-baseline=known.json")
    assert project.run("--fix", "--baseline=known.json").exit_code == 0
    assert (project.read("features.py"), project.read("old.py")) == (HELPER, LEAKY)


@pytest.mark.parametrize("moment", ["fix", "write"])
def test_a_file_that_changed_is_left_alone_with_its_partner(project, offer, monkeypatch, moment):
    def edits_for(finding):
        partner = [heading("partner.py", "# mended\n")] if finding.path.endswith("a.py") else []
        return [*transforming(finding), *partner]

    def interfering(fixer, *arguments):
        project.write({"a.py": edited})
        return step(fixer, *arguments)

    offer(edits_for)
    step, edited = getattr(Fixer, moment), "# edited\n" + LEAKY
    monkeypatch.setattr(Fixer, moment, interfering)
    project.write({"a.py": LEAKY, "b.py": LEAKY, "partner.py": CLEAN})
    result = project.run("--fix")
    assert result.exit_code == 2
    assert "a.py: not fixed: it changed" in result.stderr
    assert "Fixed 1 finding in 1 file." in result.stderr
    assert [project.read(name) for name in ("a.py", "b.py", "partner.py")] == [edited, CLEAN, CLEAN]


def test_a_failed_write_leaves_the_file_whole(project, monkeypatch):
    def full_disk(self, target):
        raise OSError(28, "No space left on device")

    project.write({"a.py": LEAKY})
    monkeypatch.setattr(Path, "replace", full_disk)
    result = project.run("--fix", "--no-cache")
    assert (result.exit_code, project.read("a.py")) == (2, LEAKY)
    assert "LK103" in result.stdout
    assert "No space left" in result.stderr
    assert [path.name for path in project.root.iterdir()] == ["a.py"]


def test_a_notebook_is_diffed_by_cell_and_fixed_in_place(project):
    project.write({"a.ipynb": notebook(PREAMBLE, LEAK_LINE)})
    fixed = CLEAN.removeprefix(PREAMBLE)
    assert project.run("--diff").stdout == (
        f"--- a.ipynb:cell 2\n+++ a.ipynb:cell 2\n@@ -1 +1 @@\n-{LEAK_LINE}+{fixed}"
    )
    project.run("--fix")
    assert project.read("a.ipynb") == notebook(PREAMBLE, fixed)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("name", ["my code/a.py", "\x1b[2J é\n\t\x9b\u202e.py", '"a\\".py'])
def test_a_diff_can_be_applied(project, name):
    def saved(code):
        return f"# \x1b[2J\n{code}# \x1b[2J".replace("\n", "\r\n")

    project.write({name: saved(LEAKY)})
    patch = project.run("--diff").stdout_bytes
    assert all(line.rstrip("\t").isprintable() for line in patch.decode().split("\n")[:2])
    subprocess.run(["git", "apply", "-p0"], input=patch, check=True, capture_output=True)
    assert project.read(name) == saved(CLEAN)


def test_a_diff_cannot_drive_a_terminal(project):
    hidden = "# \x1b[2J\x9b\u202e\n"
    project.write({"\x1b\n.py": LEAKY + hidden, "\x1b\n.ipynb": notebook(LEAKY + hidden)})
    screen, terminal = os.openpty()
    project.start("--diff", "-q", stdout=terminal).communicate()
    os.close(terminal)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    assert shown.replace("\r\n", "").isprintable()
    assert shown.count(r"# \x1b[2J\x9b\u202e") == shown.count(r'--- "\033\012.') == 2


@pytest.mark.parametrize("source", [LEAKY, CLEAN])
def test_fixed_standard_input_goes_to_standard_output(project, source):
    project.write({"a.py": LEAKY})
    result = project.run("--fix", "-", "--stdin-filename=a.py", stdin=source)
    assert (result.exit_code, result.stdout, project.read("a.py")) == (0, CLEAN, LEAKY)
