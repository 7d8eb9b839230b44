// Where `leaklint-lsp` is. Nothing is run to find it.

import { homedir } from "node:os";
import * as path from "node:path";
import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";
import which from "which";

const SERVER = "leaklint-lsp";

/** Throws an error that tells the user what to do. */
export async function findServer(python: PythonExtension | undefined): Promise<string> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const configured = vscode.workspace.getConfiguration("leaklint").get<string>("serverPath");
  if (configured) {
    const file = path.resolve(folder?.fsPath ?? homedir(), expandHome(configured));
    const server = await which(file, { nothrow: true });
    if (!server) {
      throw new Error(`The setting leaklint.serverPath names ${file}, which is not a program.`);
    }
    return server;
  }
  // A relative entry of PATH would depend on the folder from which VS Code was started.
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  for (const directory of [...(await scriptFolders(python, folder)), ...onPath]) {
    const server = await which(path.join(directory, SERVER), { nothrow: true });
    if (server) {
      return server;
    }
  }
  throw new Error(
    `${SERVER} is missing: run "pip install ." in a clone of leaklint. It must be in the ` +
      "selected Python environment, on PATH, or at the setting leaklint.serverPath.",
  );
}

/** The API of Microsoft's Python extension, which is optional. */
export async function pythonExtension(): Promise<PythonExtension | undefined> {
  return vscode.extensions.getExtension(PVSC_EXTENSION_ID) ? PythonExtension.api() : undefined;
}

async function scriptFolders(
  python: PythonExtension | undefined,
  folder: vscode.Uri | undefined,
): Promise<string[]> {
  const selected = python?.environments.getActiveEnvironmentPath(folder);
  const environment = selected && (await python?.environments.resolveEnvironment(selected));
  const interpreter = environment?.executable.uri?.fsPath;
  if (!interpreter) {
    return [];
  }
  // On Windows, conda and the system's Python keep their scripts below the interpreter.
  return [path.dirname(interpreter), path.join(path.dirname(interpreter), "Scripts")];
}

function expandHome(file: string): string {
  return file.replace(/^~(?=[\\/])/, homedir);
}
