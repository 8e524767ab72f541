// What the server refuses, and how it treats large samples.

import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";

import type { Folder, Preview } from "../page/api";
import { answerTo, call, eventually, lines, send, withStudio } from "./support";

const files = { "a.xml": "<a>1</a>", "other.csv": "x\n1\n", ".hidden/key": "secret", "../outside.xml": "<secret/>" };

test("it listens on 127.0.0.1 alone, and shares its port with no other", () =>
  withStudio(files, ["a.xml"], (studio) => {
    const { port } = new URL(studio.address);
    const hex = Number(port).toString(16).toUpperCase().padStart(4, "0");
    const tables = ["/proc/net/tcp", "/proc/net/tcp6"]
      .filter((table) => existsSync(table))
      .map((table) => readFileSync(table, "utf8"));
    assert.deepEqual(tables.join("").match(new RegExp(`\\w+(?=:${hex} \\S+ 0A)`, "g")), ["0100007F"]);
    assert.throws(() => studio.shell(`timeout 120 xmlmap studio --no-open --port ${port}`), /cannot listen/);
    return Promise.resolve();
  }));

test("every request needs the token", () =>
  withStudio(files, ["a.xml"], async ({ address }) => {
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    const { origin } = new URL(address);
    assert.equal((await send(address)).status, 200);
    for (const wrong of [`${origin}/`, `${origin}/${"0".repeat(32)}/`, `${address.slice(0, -2)}/`]) {
      assert.equal((await send(wrong)).status, 403);
      assert.equal((await send(`${wrong}main.js`)).status, 403);
      assert.equal((await send(`${wrong}state`, {}, {})).status, 403);
    }
  }));

test("a foreign Host or Origin is refused, though it has the token", () =>
  withStudio(files, ["a.xml"], async ({ address }) => {
    const { origin, port } = new URL(address);
    assert.equal((await send(`${address}state`, { Origin: origin }, {})).status, 200);
    assert.equal((await send(`${address}state`, { Host: `localhost:${port}` }, {})).status, 200);
    for (const Host of [`other.test:${port}`, "127.0.0.1", `127.0.0.1.other.test:${port}`]) {
      assert.equal((await send(`${address}state`, { Host }, {})).status, 403);
    }
    for (const Origin of ["http://other.test", "null", `${origin}0`]) {
      assert.equal((await send(`${address}state`, { Origin }, {})).status, 403);
    }
  }));

test("the browser is started with an address that works once", () =>
  withStudio({ "bin/xdg-open": '#!/bin/sh\necho "$1" > opened.tmp; mv opened.tmp opened' }, [], async (studio) => {
    const pid = studio.shell("chmod +x bin/*; PATH=$PWD/bin:$PATH xmlmap studio >printed 2>/dev/null & echo $!");
    try {
      await eventually(() => existsSync(studio.path("opened")), true);
      const [opened, printed] = [studio.read("opened").trim(), studio.read("printed").trim()];
      assert.notEqual(opened, printed);
      assert.equal((await send(opened)).headers.location, new URL(printed).pathname);
      assert.equal((await send(opened)).status, 403);
    } finally {
      process.kill(Number(pid));
    }
  }));

test("it reads only files that were given or picked, and picks only from its own folders", () =>
  withStudio(files, ["a.xml"], async (studio) => {
    symlinkSync(studio.path("../outside.xml"), studio.path("link.xml"));
    assert.equal((await call(studio, "lines", { path: "a.xml" })).status, 200);
    assert.equal((await call(studio, "lines", { path: "other.csv" })).status, 400);
    assert.equal((await send(`${studio.address}other.csv`)).status, 404);
    await call(studio, "open", { path: "other.csv" });
    assert.equal((await call(studio, "lines", { path: "other.csv" })).status, 200);

    for (const path of ["../outside.xml", studio.path("../outside.xml"), "link.xml", ".hidden/key"]) {
      assert.equal((await call(studio, "open", { path })).status, 400);
      assert.equal((await call(studio, "lines", { path })).status, 400);
    }
    assert.equal((await call(studio, "browse", { folder: ".." })).status, 400);
    const { entries } = JSON.parse((await call(studio, "browse", { folder: "" })).body) as Folder;
    assert.deepEqual(
      entries.map(({ name }) => name).filter((name) => !name.startsWith("/")),
      ["a.xml", "other.csv"],
    );
  }));

test("it writes only the mapping, or a new one beside it", () =>
  withStudio({ ...files, "mapping.yaml": "mine" }, ["a.xml"], async (studio) => {
    for (const name of [undefined, "mapping.yaml", "a.xml", "../m.yaml", studio.path("../m.yaml"), "run.sh"]) {
      assert.equal((await call(studio, "save", { yaml: "x", revision: "", name })).status, 400);
      if (name) assert.equal((await call(studio, "save", { yaml: "x", revision: "", mapping: name })).status, 400);
    }
    assert.equal(
      studio.shell("ls . ..; cat mapping.yaml"),
      ".:\na.xml\nmapping.yaml\nother.csv\n\n..:\noutside.xml\nwork\nmine",
    );
  }));

test("a preview reads only the start of a large sample and says so, and its second step reads all", async () => {
  const orders = '<order n="é"><line>1</line><line>2</line></order>\n'.repeat(150_000);
  const large = `<?xml version="1.0" encoding="ISO-8859-1"?>\n<all>${orders}<last>z</last></all>`;
  await withStudio({ "large.xml": large }, ["large.xml"], async (studio) => {
    const yaml = 'tree: {all: {order: {$loop: orders, "@n": n}, last: {$loop: ends, $column: last}}}';
    const preview = async (whole: boolean) => {
      const { body } = await call(studio, "preview", { yaml, direction: "flatten", rows: 1, whole });
      const { tables = [], partial, counts, notes } = JSON.parse(body) as Preview;
      return [partial ?? counts, notes, ...tables.map(({ rows }) => rows.map(({ line, cells }) => [line, ...cells]))];
    };
    assert.deepEqual(await preview(false), ["the first 4 MB", [], [[2, "Ã©"]], []]);
    assert.deepEqual(await preview(true), [{ orders: 150_000, ends: 1 }, [], [[2, "Ã©"]], [[150_002, "z"]]]);
  });
});

test("a bad row among the first is given as its file has it", () => {
  const table = `n;note\n"x";"a;b"\n${lines(20_000, (number) => `${number};c`)}`;
  return withStudio({ "t.csv": table }, ["t.csv"], async (studio) => {
    const yaml = "tree: {r/n: {$loop: t, $column: n integer}}";
    const { partial, rejects } = await answerTo<Preview>(studio, "preview", { yaml, direction: "build" });
    assert.deepEqual([partial, rejects.map(({ data }) => data)], ["the first 50 rows", ['"x";"a;b"']]);
  });
});
