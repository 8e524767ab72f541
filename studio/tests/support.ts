import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { chromium, firefox, type Browser, type Locator, type Page } from "playwright-core";

/** No test waits for this long unless it fails. */
const patience = Number(process.env.PATIENCE ?? 120_000);

const isFirefox = process.env.STUDIO_BROWSER === "firefox";
const program = process.env.XMLMAP ?? "xmlmap";
export const sample = (name: string): string => readFileSync(new URL(`files/${name}`, import.meta.url), "utf8");

/** A running studio, with a working folder of its own. */
export interface Studio {
  address: string;
  path: (name: string) => string;
  read: (name: string) => string;
  write: (name: string, text: string) => void;
  /** Runs a shell command there, in which xmlmap is the program under test, and returns its output. */
  shell: (command: string) => string;
  stop: () => Promise<void>;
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
  const stop = async () => {
    server.kill("SIGINT");
    await ended;
  };
  try {
    const [address] = (await Promise.race([once(createInterface(server.stdout), "line"), ended])) as [string];
    await work({ address, path, write, shell, stop, read: (name) => readFileSync(path(name), "utf8") });
  } finally {
    await stop();
    rmSync(outer, { recursive: true });
  }
  assert.equal(server.exitCode, 0);
}

export async function send(address: string, headers: Record<string, string> = {}, body?: object) {
  const sent = request(address, { method: body ? "POST" : "GET", headers, agent: false }).end(JSON.stringify(body));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** Makes one of the page's calls. */
export const call = (studio: Studio, name: string, body: object) => send(studio.address + name, {}, body);

export async function answerTo<Answer>(studio: Studio, name: string, body: object): Promise<Answer> {
  const response = await call(studio, name, { yaml: "", direction: "flatten", rows: 50, ...body });
  assert.equal(response.status, 200, response.body);
  return JSON.parse(response.body) as Answer;
}

/** Tries until `read` gives `expected`, since the page answers a moment after each action. */
export async function eventually<T>(read: () => Promise<T> | T, expected: T): Promise<void> {
  const end = Date.now() + patience;
  while (Date.now() < end && !isDeepStrictEqual(await read(), expected)) await setTimeout(50);
  assert.deepEqual(await read(), expected);
}

/** Under WebDriver BiDi, Firefox starts a drag and never drops, whatever the page. */
async function dragByEvents(from: Locator, to: Locator): Promise<void> {
  await from.dispatchEvent("dragstart");
  for (const type of ["dragenter", "dragover", "drop"]) await to.dispatchEvent(type);
}

/** Nor does it take two clicks for a double one. */
const doubleClickByEvents = (target: Locator): Promise<void> =>
  target.click().then(() => target.dispatchEvent("dblclick"));

/** The page, as its user sees it. Each action waits for the page's whole answer, so the next one finds it at rest. */
export class User {
  constructor(readonly page: Page) {}

  /** By the end of its path. */
  node = (path: string): Locator =>
    this.page.locator(`[role=treeitem]:is([aria-label$="/${path}"], [aria-label="${path}"])`);
  card = (name: string): Locator => this.page.getByRole("region", { name, exact: true });
  column = (card: string, name: string): Locator => this.card(card).getByRole("listitem", { name, exact: true });
  columns = (card: string): Promise<string[]> => this.card(card).locator(".name").allTextContents();
  click = (name: string): Promise<void> =>
    this.page.getByRole("button", { name, exact: true }).click().then(this.settled);
  drag = (from: Locator, to: Locator): Promise<void> =>
    (isFirefox ? dragByEvents(from, to) : from.dragTo(to)).then(this.settled);
  doubleClick = (target: Locator): Promise<void> =>
    (isFirefox ? doubleClickByEvents(target) : target.dblclick()).then(this.settled);
  type = (text: string): Promise<void> => this.page.keyboard.type(text).then(this.settled);
  command = (): Promise<string> => this.page.getByLabel("Command", { exact: true }).innerText();
  extent = (): Promise<string> => this.page.getByLabel("What was read").innerText();
  heading = (card: string): Locator => this.card(card).getByRole("heading");
  tab = (name: RegExp | string): Promise<void> =>
    this.page.getByRole("tab", { name }).first().click().then(this.settled);
  steps = (): Promise<string[]> => this.page.locator(".step").allTextContents();
  focused = (): Promise<string | null | undefined> =>
    this.page.evaluate(() => document.activeElement?.getAttribute("aria-label"));
  yaml = async (): Promise<string> => (await this.page.locator(".mapping .cm-line").allTextContents()).join("\n");

  /** Effects, such as scrolling, follow the frame that shows a change. */
  settled = async (): Promise<void> => {
    await this.page.locator("main[aria-busy=false]").waitFor();
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  };

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key).then(this.settled);
  }

  async select(path: string, modifiers: "Control"[] = []): Promise<void> {
    await this.node(path).click({ modifiers });
    await this.settled();
  }

  async open(file: string): Promise<void> {
    await this.click("Open…");
    await this.page.getByRole("dialog").getByRole("button", { name: file }).click();
    await this.settled();
  }

  /** Gives the node a value that is no column. */
  async write(path: string, values: Record<string, string>): Promise<void> {
    await this.select(path);
    await this.click("Value");
    await this.answer(values);
  }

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
    await this.settled();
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

  /** Saves, runs the command that the page shows, and returns the document that it builds, on one line. */
  async built(studio: Studio): Promise<string | undefined> {
    await this.save();
    studio.shell(await this.command());
    return studio.shell("xmllint --noblanks out.xml").split("\n")[1];
  }
}

let launched: Promise<Browser> | undefined;
after(async () => (await launched)?.close());

/** The tests of one file share it. Firefox is driven by WebDriver BiDi, so it needs no build of its own. */
function browser(): Promise<Browser> {
  const { CHROMIUM, FIREFOX } = process.env;
  return (launched ??= isFirefox
    ? firefox.launch({ timeout: patience, executablePath: FIREFOX, channel: "moz-firefox" })
    : chromium.launch({ timeout: patience, executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] }));
}

/** In a tab of its own. Also fails if the page throws, or asks any other address for anything. */
export async function inTab(studio: Studio, work: (user: User) => Promise<void>): Promise<void> {
  const page = await (await browser()).newPage({ viewport: { width: 1280, height: 720 } });
  try {
    const faults: string[] = [];
    page.setDefaultTimeout(patience);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (!request.url().startsWith(studio.address) && !request.url().startsWith("data:")) faults.push(request.url());
    });
    await page.goto(studio.address);
    const user = new User(page);
    await user.settled();
    await work(user);
    assert.deepEqual(faults, []);
  } finally {
    await page.context().close();
  }
}

export const inBrowser = (
  files: Record<string, string>,
  args: string[],
  work: (user: User, studio: Studio) => Promise<void>,
) => withStudio(files, args, (studio) => inTab(studio, (user) => work(user, studio)));

/** `line` for each number from 1 to `count`. */
export const lines = (count: number, line: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

/** A DTD's elements that hold text. */
export const leaves = (...names: string[]): string => names.map((name) => `<!ELEMENT ${name} (#PCDATA)>`).join("");
