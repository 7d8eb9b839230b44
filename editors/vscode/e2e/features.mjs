// Drives the packed extension through one session. Each step starts where the last one ended.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createVSIX } from "@vscode/vsce";
import which from "which";
import { CodeServer } from "./code-server.mjs";
import { caller, codeCell, FILES, HELPER_LEAK, LEAK, notebook } from "./project.mjs";
import { eventually, Workbench } from "./workbench.mjs";

const SERVER = which.sync("leaklint-lsp");
const RESULTS = path.resolve("out/e2e");
const home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "leaklint-e2e-")));
const project = path.join(home, "project");
const startLog = path.join(home, "started");
const onPath = path.join(home, "bin");
const withoutServer = (process.env.PATH ?? "")
  .split(path.delimiter)
  .filter((folder) => !fs.existsSync(path.join(folder, "leaklint-lsp")));
const codeServer = new CodeServer(home, [onPath, ...withoutServer].join(path.delimiter));
/** @type {Workbench} */
let window;

function write(name, text, mode = 0o644) {
  const file = path.resolve(project, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
}

/** Puts the real server in `folder`, behind a script that logs `label` whenever it starts. */
function installServer(folder, label) {
  const sources = `PYTHONPATH='${process.env.PYTHONPATH ?? ""}'`;
  const script = `#!/bin/sh\necho ${label} >> '${startLog}'\n${sources} exec '${SERVER}' "$@"\n`;
  write(path.join(folder, "leaklint-lsp"), script, 0o755);
}

function setServerPath(serverPath) {
  write(".vscode/settings.json", JSON.stringify({ "leaklint.serverPath": serverPath }));
}

function started() {
  return fs.readFileSync(startLog, "utf8").split("\n").slice(0, -1);
}

async function runsServer(label) {
  await eventually(() => assert.equal(started().at(-1), label));
  await window.seesProblems("LK103");
}

async function undo() {
  await window.page.keyboard.press("ControlOrMeta+z");
  await window.seesProblems("LK103");
  await window.page.keyboard.press("ControlOrMeta+s");
}

let failed = false;

function step(name, body) {
  test(name, async (context) => {
    if (failed) {
      return context.skip("an earlier step failed");
    }
    failed = true;
    try {
      await body();
      failed = false;
    } finally {
      const file = `${name.replace(/\W+/g, "-")}.png`;
      await window.page.screenshot({ path: path.join(RESULTS, file) });
    }
  });
}

before(async () => {
  fs.rmSync(RESULTS, { recursive: true, force: true });
  for (const [name, text] of Object.entries({ ...FILES, [startLog]: "" })) {
    write(name, text);
  }
  installServer("tools", "setting");
  installServer(".venv/bin", "environment");
  installServer(onPath, "path");
  setServerPath("tools/leaklint-lsp");
  await codeServer.install(path.resolve("leaklint.vsix"));
  window = new Workbench(await codeServer.open(project));
});

after(async () => {
  await codeServer.close();
  fs.cpSync(codeServer.logs, path.join(RESULTS, "logs"), { recursive: true });
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

step("an untrusted workspace starts nothing", async () => {
  await window.text("Restricted Mode").waitFor();
  await window.openOnly("train.py", LEAK);
  await window.command("View: Focus Problems");
  await setTimeout(10_000);
  assert.deepEqual(started(), []);
  await window.seesProblems();
});

step("once trusted, it starts the server in the setting", async () => {
  await window.command("Workspaces: Manage Workspace Trust");
  await window.page
    .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
    .first()
    .click();
  await window.text("You trust this folder").waitFor();
  await window.page.keyboard.press("Escape");
  await window.openOnly("train.py", LEAK);
  await runsServer("setting");
});

step("a wrong setting is named, and no other server is taken", async () => {
  setServerPath("~/missing");
  await window.text(`leaklint.serverPath names ${home}/missing`).waitFor();
  await window.seesProblems();
  assert.deepEqual(started(), ["setting"]);
  await window.command("Notifications: Clear All Notifications");
});

step("without a server it says how to install one", async () => {
  fs.rmSync(onPath, { recursive: true });
  setServerPath("");
  await window.text('run "pip install ." in a clone').waitFor();
});

step("it finds the server on PATH", async () => {
  installServer(onPath, "path");
  await window.button("Try Again").click();
  await runsServer("path");
});

step("it prefers the selected Python environment", async () => {
  const packagePath = path.join(home, "python.vsix");
  const cwd = path.resolve("e2e/python-extension");
  await createVSIX({
    cwd,
    packagePath,
    allowMissingRepository: true,
    skipLicense: true,
    dependencies: false,
  });
  await codeServer.install(packagePath);
  await window.page.reload();
  // A reload may forget an editor that was opened a moment ago.
  await window.page.locator(".explorer-item", { hasText: "train.py" }).waitFor();
  await window.openOnly("train.py", LEAK);
  await eventually(() => assert.deepEqual(started(), ["setting", "path", "path"]));
  await window.command("Select .venv");
  await runsServer("environment");
});

for (const [kind, name, splitLine] of [
  ["script", "train.py", 5],
  ["notebook", "study.ipynb", 4],
]) {
  step(`${kind}: a diagnostic with its trace`, async () => {
    await window.openOnly(name, LEAK);
    await window.page.locator(".squiggly-error").filter({ visible: true }).waitFor();
    const problems = await window.seesProblems("LK103");
    assert.match(problems, new RegExp(`${name}\\s*\\[Ln ${splitLine}, Col 19\\]`));
  });

  step(`${kind}: hover shows the rule's page`, async () => {
    await window.click(LEAK, "fit_transform");
    await window.command("Show or Focus Hover");
    await window.page.locator(".monaco-hover h1", { hasText: "LK103" }).waitFor();
  });

  step(`${kind}: the quick fix`, async () => {
    await window.click(LEAK, "fit_transform");
    await window.chooseAction(/leaklint: (?!Ignore)/);
    await window.line("test = scaler.transform(X_test)").waitFor();
    await window.seesProblems();
  });

  step(`${kind}: the ignore action`, async () => {
    await undo();
    await window.click(LEAK, "fit_transform");
    await window.chooseAction("Ignore LK103");
    await window.line(`${LEAK} # leaklint: ignore[LK103]`).waitFor();
    await window.seesProblems();
    await undo();
  });
}

step("notebook: the trace leads to its cell, and a deleted cell's leak goes", async () => {
  await window.page.locator(".markers-panel").getByText("split here").click();
  await window.text("Cell 1 of 4").waitFor();
  await window.click(LEAK, "fit_transform");
  await window.command("Notebook: Delete Cell");
  await window.seesProblems();
  await undo();
});

step("a helper module alone shows its caller's leak", async () => {
  await window.command("View: Close All Editors");
  await window.seesProblems();
  await window.openOnly("prep.py", HELPER_LEAK);
  assert.match(await window.seesProblems("LK103"), /^prep\.py.*main\.py/s);
});

step("the helper module keeps up with edits to itself and to its caller", async () => {
  write("main.py", caller("X_train"));
  await window.seesProblems();
  write("main.py", caller("X_test"));
  await window.seesProblems("LK103");
  await window.click(HELPER_LEAK, "fit_transform");
  await window.page.keyboard.press("Home");
  await window.page.keyboard.type("return rows  # ");
  await window.seesProblems();
  await window.page.keyboard.press("Shift+Home");
  await window.page.keyboard.press("Backspace");
  await window.seesProblems("LK103");
});

step("a new notebook is found as a caller, and the trace opens it", async () => {
  fs.rmSync(path.join(project, "main.py"));
  await window.seesProblems();
  write("report.ipynb", notebook(codeCell("import os"), codeCell(caller("X_test"))));
  await window.seesProblems("LK103");
  await window.page.locator(".markers-panel").getByText("split here, in cell 2").click();
  await window.text(/Cell \d of 2/).waitFor();
});
