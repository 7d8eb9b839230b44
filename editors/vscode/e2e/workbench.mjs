// What a user does and sees in VS Code's window.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 45_000;

/** Repeats `attempt` until it no longer throws. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(250);
    }
  }
}

export class Workbench {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
  }

  text(text) {
    return this.page.getByText(text).filter({ visible: true }).first();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A line of code in the editor. Its spaces are non-breaking, which Playwright allows for. */
  line(code) {
    return this.page.locator(
      ".editor-instance .view-line:visible, .notebookOverlay .view-line:visible",
      { hasText: code },
    );
  }

  command(title) {
    return this.#pick(`>${title}`, title);
  }

  async openOnly(name, code) {
    await this.command("View: Close All Editors");
    await this.#pick(name, name);
    await this.line(code).waitFor();
  }

  /** Puts the cursor on `word` in the line that holds `code`. */
  async click(code, word) {
    await this.line(code).getByText(word).first().click();
  }

  async chooseAction(title) {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    // Just after a notebook is saved, the first request sometimes shows no actions.
    await eventually(async () => {
      await this.page.keyboard.press("ControlOrMeta+Period");
      await row.waitFor({ timeout: 5_000 });
    });
    // The menu ignores a click until the pointer has moved over it.
    await row.hover({ force: true });
    await row.click({ force: true });
  }

  /** Waits until the Problems panel lists exactly these codes, and gives all of its text. */
  seesProblems(...codes) {
    return eventually(async () => {
      const panel = await this.page.locator(".markers-panel").innerText();
      assert.deepEqual(panel.match(/^LK\d+$/gm) ?? [], codes, panel);
      return panel;
    });
  }

  async #pick(typed, label) {
    const picker = this.page.locator(".quick-input-widget");
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await picker.locator("input").fill(typed, { timeout: 2000 });
      await picker.locator(".label-name", { hasText: label }).first().click({ timeout: 5000 });
    });
  }
}
