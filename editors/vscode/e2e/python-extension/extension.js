// The part of the Python extension's API that leaklint uses.

const vscode = require("vscode");

exports.activate = () => {
  const venv = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, ".venv/bin/python");
  const changes = new vscode.EventEmitter();
  let selected = { id: "DEFAULT_PYTHON", path: "python" };
  vscode.commands.registerCommand("python.select", () => {
    selected = { id: venv.fsPath, path: venv.fsPath };
    changes.fire(selected);
  });
  return {
    environments: {
      onDidChangeActiveEnvironmentPath: changes.event,
      getActiveEnvironmentPath: () => selected,
      resolveEnvironment: async ({ path }) =>
        path === venv.fsPath ? { executable: { uri: venv } } : undefined,
    },
  };
};
