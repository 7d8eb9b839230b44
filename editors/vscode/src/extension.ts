// Starts the language server, and starts it again when the choice of server changes.
// The manifest keeps VS Code from activating this in an untrusted workspace.

import type { PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findServer, pythonExtension } from "./discovery";

const DOCUMENTS = [
  { scheme: "file", language: "python" },
  { scheme: "file", language: "quarto" },
  { scheme: "untitled", language: "python" },
  { notebook: "jupyter-notebook", language: "python" },
];

let client: LanguageClient | undefined;
let restarts = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("leaklint", { log: true });
  const python = await pythonExtension().catch((error) => void log.warn(String(error)));
  // Restarts wait for each other, so that two servers never run at once.
  const restart = () => {
    restarts = restarts
      .then(stop)
      .then(() => start(python, log))
      .catch((error) => void explain(error, log));
    return restarts;
  };
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("leaklint.restart", restart),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("leaklint.serverPath") && restart(),
    ),
  );
  python?.environments.onDidChangeActiveEnvironmentPath(restart, null, context.subscriptions);
  await restart();
}

export function deactivate(): Promise<void> {
  return restarts.then(stop);
}

async function start(
  python: PythonExtension | undefined,
  outputChannel: vscode.LogOutputChannel,
): Promise<void> {
  const command = await findServer(python);
  outputChannel.info(`Starting ${command}`);
  client = new LanguageClient(
    "leaklint",
    { command },
    { documentSelector: DOCUMENTS, outputChannel },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // The client refuses to stop a server that never started, and kills one that does not answer.
  await stopping?.dispose().catch(() => undefined);
}

async function explain(error: unknown, log: vscode.LogOutputChannel): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  log.error(message);
  const choice = await vscode.window.showErrorMessage(message, "Try Again", "Open Settings");
  if (choice === "Try Again") {
    await vscode.commands.executeCommand("leaklint.restart");
  } else if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "leaklint.serverPath");
  }
}
