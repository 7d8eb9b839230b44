// code-server and Chromium, with their state in one folder and no address but loopback.

import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import which from "which";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.refactoring.autoSave": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export class CodeServer {
  /** `searchPath` is the PATH that extensions see. */
  constructor(home, searchPath) {
    this.program = which.sync(process.env.CODE_SERVER ?? "code-server");
    this.chromium = which.sync(process.env.CHROMIUM ?? "chromium");
    const data = path.join(home, "data");
    this.arguments = ["--user-data-dir", data, "--extensions-dir", path.join(home, "extensions")];
    this.logs = path.join(data, "logs");
    this.environment = {
      HOME: home,
      // conda-forge's launcher runs the first `node` on PATH, and needs the one beside it.
      PATH: path.dirname(this.program) + path.delimiter + process.env.PATH,
      SHELL: "/bin/sh",
      PASSWORD: randomUUID(),
      EXTENSIONS_GALLERY: "{}",
    };
    // Extensions get the environment of a login shell.
    writeFileSync(path.join(home, ".profile"), `export PATH='${searchPath}'\n`);
    mkdirSync(path.join(data, "User"), { recursive: true });
    writeFileSync(path.join(data, "User/settings.json"), JSON.stringify(SETTINGS));
  }

  async install(vsix) {
    const options = { env: this.environment };
    await promisify(execFile)(
      this.program,
      [...this.arguments, "--install-extension", vsix],
      options,
    );
  }

  /** Gives the browser's page, with `folder` open in it. */
  async open(folder) {
    const address = await this.#listen();
    this.browser = await chromium.launch({ executablePath: this.chromium, args: CHROMIUM_FLAGS });
    const page = await this.browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.request.post(`${address}login`, { form: { password: this.environment.PASSWORD } });
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    return page;
  }

  async close() {
    await this.browser?.close();
    if (this.process?.exitCode === null) {
      this.#kill();
      await once(this.process, "exit");
    }
  }

  async #listen() {
    const flags = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    this.process = spawn(this.program, [...this.arguments, ...flags, "--bind-addr=127.0.0.1:0"], {
      env: this.environment,
      stdio: ["ignore", "pipe", "inherit"],
      // In a process group of its own, it can be ended together with all that it has started.
      detached: true,
    });
    process.once("exit", () => this.#kill());
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => process.exit(1));
    }
    for await (const line of createInterface(this.process.stdout)) {
      const address = line.match(/HTTP server listening on (\S+)/)?.[1];
      if (address) {
        setImmediate(() => this.process?.stdout.resume());
        return address;
      }
    }
    throw new Error("code-server ended before it listened");
  }

  #kill() {
    if (this.process?.pid && this.process.exitCode === null && !this.process.signalCode) {
      process.kill(-this.process.pid, "SIGKILL");
    }
  }
}
