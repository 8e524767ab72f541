import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { chromium, type Locator, type Page } from "playwright-core";

export const program = process.env.XMLMAP ?? "xmlmap";
export const sample = (name: string): string => readFileSync(new URL(`files/${name}`, import.meta.url), "utf8");

/** A running studio, with a working folder of its own. */
export interface Studio {
  address: string;
  path: (name: string) => string;
  read: (name: string) => string;
  write: (name: string, text: string) => void;
  /** Runs a shell command there, in which xmlmap is the program under test, and returns its output. */
  shell: (command: string) => string;
}

export async function withStudio(
  files: Record<string, string>,
  args: string[],
  work: (studio: Studio) => Promise<void>,
) {
  const outer = mkdtempSync(join(tmpdir(), "studio-test-"));
  const cwd = join(outer, "work");
  const path = (name: string) => join(cwd, name);
  const write = (name: string, text: string) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  const env = { ...process.env, PATH: `${dirname(program)}:${process.env.PATH}` };
  const shell = (command: string) => execFileSync("sh", ["-c", command], { cwd, env, encoding: "utf8", stdio: "pipe" });
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) write(name, text);

  const server = spawn(program, ["studio", "--no-open", ...args], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  try {
    const [address] = (await Promise.race([once(createInterface(server.stdout), "line"), ended])) as [string];
    await work({ address, path, write, shell, read: (name) => readFileSync(path(name), "utf8") });
  } finally {
    server.kill("SIGINT");
    await ended;
    rmSync(outer, { recursive: true });
  }
  assert.equal(server.exitCode, 0);
}

/** Tries until `read` gives `expected`, since the page answers a moment after each action. */
export async function eventually<T>(read: () => Promise<T> | T, expected: T): Promise<void> {
  for (let tries = 0; tries < 200 && !isDeepStrictEqual(await read(), expected); ++tries) await setTimeout(50);
  assert.deepEqual(await read(), expected);
}

/** The page, as its user sees it. */
export class User {
  constructor(readonly page: Page) {}

  /** By the end of its path. */
  node = (path: string): Locator =>
    this.page.locator(`[role=treeitem]:is([aria-label$="/${path}"], [aria-label="${path}"])`);
  card = (name: string): Locator => this.page.getByRole("region", { name, exact: true });
  column = (card: string, name: string): Locator => this.card(card).getByRole("listitem", { name, exact: true });
  columns = (card: string): Promise<string[]> => this.card(card).locator(".name").allTextContents();
  click = (name: string): Promise<void> => this.page.getByRole("button", { name, exact: true }).click();
  command = (): Promise<string> => this.page.getByLabel("Command", { exact: true }).innerText();
  yaml = async (): Promise<string> => (await this.page.locator(".mapping .cm-line").allTextContents()).join("\n");

  /** Fills in the open dialog, and confirms it. */
  async answer(values: Record<string, string>): Promise<void> {
    const dialog = this.page.getByRole("dialog");
    for (const [label, value] of Object.entries(values)) {
      const control = dialog.locator(`[aria-label="${label}"]`);
      if (await control.evaluate((element) => element.tagName === "SELECT")) await control.selectOption(value);
      else await control.fill(value);
    }
    await dialog.locator(".primary").dispatchEvent("click");
    await dialog.waitFor({ state: "detached" });
  }

  /** The preview, with commas between the cells and without the line numbers. */
  async rows(table: string): Promise<string[]> {
    await this.page
      .getByRole("tab", { name: new RegExp(`^${table}\\b`) })
      .first()
      .click();
    return this.page.locator(".grid tr").evaluateAll((rows) =>
      rows.map((row) =>
        [...row.children]
          .slice(1)
          .map((cell) => cell.textContent)
          .join()
          .replace(/,$/, ""),
      ),
    );
  }

  async save(): Promise<void> {
    await this.click("Save");
    await this.page.getByText("Saved", { exact: true }).waitFor();
  }
}

/** Also fails if the page throws, or asks any other address for anything. */
export function inBrowser(
  files: Record<string, string>,
  args: string[],
  work: (user: User, studio: Studio) => Promise<void>,
) {
  return withStudio(files, args, async (studio) => {
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    });
    try {
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
      const faults: string[] = [];
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => request.url().startsWith(studio.address) || faults.push(request.url()));
      await page.goto(studio.address);
      await work(new User(page), studio);
      assert.deepEqual(faults, []);
    } finally {
      await browser.close();
    }
  });
}
