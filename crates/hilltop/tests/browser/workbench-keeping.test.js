// The workbench loses nothing, and shows each thing as what it is.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import { test } from "node:test";

import { serve } from "./server.js";
import { browser, folder, watchedPage } from "./support.js";
import { checked, source, viewer, visit } from "./workbench-support.js";

async function keep(origin, game, name, extension, body) {
  const response = await fetch(`${origin}/${game}/entries?save=yes&name=${name}&extension=${extension}`, { method: "POST", body });
  return response.ok ? (await response.json()).reference : response.text();
}

test("a shorter contest with the same seed leaves the longer one, which can be played on", async (t) => {
  const { page, go, press, origin } = await visit(t, "twice.db");
  for (const body of ["Start: Flag", "Start: Move"]) await keep(origin, "codebots", "Rocket", "bot", body);
  for (const rounds of [6, 3]) {
    await go(`/codebots/battle?kind=contest&entry=example:Spore&seed=42&rounds=${rounds}&set.turns=5`);
    await press("Add all the rest");
    await press("Start the contest");
    await page.getByText(`: ${rounds} rounds, seed 42`).waitFor();
  }
  assert.match(await page.locator(".standings").innerText(), /Rocket, version 2/);
  await page.getByRole("link", { name: "History" }).click();
  assert.match(await page.locator("main").innerText(), /Contest 2\s+20[\d-]+ · finished, 3 rounds[^]*Contest 1\s+20[\d-]+ · finished, 6 rounds/);
  await page.getByRole("link", { name: "Contest 1" }).click();
  await press("Play more rounds");
  await page.getByText(": 12 rounds, seed 42").waitFor();
});

test("a comparison names its versions, and outlasts a restart", async (t) => {
  const { page, go, press, restart, origin } = await visit(t, "compared.db");
  for (const body of ["Start: Flag", "Start: Move"]) await keep(origin, "codebots", "Rocket", "bot", body);
  await go("/codebots/battle?kind=comparison&entry=example:Spore&rounds=2&set.turns=5");
  await press("Start the comparison");
  // While there is a progress bar, the page is still to reload itself.
  const verdict = await page.locator("main:not(:has(progress)) .verdict").innerText();
  await restart();
  await page.reload();
  assert.equal(await page.locator(".verdict").innerText(), verdict);
  assert.match(await page.locator("h1").innerText(), /Rocket, version 2 \(new\) with Rocket, version 1 \(old\)/);
});

test("each of many tabs keeps its draft", async (t) => {
  const server = await serve(folder, "--db=tabs.db", "--port=0");
  const context = await browser.newContext();
  t.after(() => context.close().then(server.stop));
  const open = async () => {
    const page = await context.newPage();
    await page.goto(`${server.origin}/codebots/editor`);
    await page.locator(".cm-content, textarea").filter({ hasText: /./ }).or(page.locator("textarea")).waitFor();
    return page;
  };
  let earlier;
  for (let tab = 0; tab < 10; tab++) {
    const page = await open();
    await source(page).fill(`// tab ${tab}`);
    await page.getByText("Unsaved draft", { exact: true }).waitFor();
    await earlier?.close();
    earlier = page;
  }
  const labels = await earlier.locator("optgroup[label='Unsaved drafts'] option").allTextContents();
  assert.deepEqual(labels.map((label) => label.match(/tab (\d) \(.*\d:\d\d/)?.[1]).join(""), "876543210");
});

test("the editor's menus follow saving and deleting, and Enter begins a line", async (t) => {
  const { page, go, press, origin } = await visit(t, "menus.db");
  assert.match(await keep(origin, "workerwars", "Text", "wasm", "onmessage = () => {};"), /is for a compiled module/);
  await go("/codebots/editor");
  await checked(page, "No problems");
  await source(page).fill("");
  await page.keyboard.type("Start: Move");
  await checked(page, "No problems");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Flag");
  await press("Save version");
  await page.locator("#against option", { hasText: "Mine, version 1" }).waitFor({ state: "attached" });
  assert.match(await page.getByLabel("Against").inputValue(), /^example:/);
  await checked(page, "No problems");
  await page.evaluate(() => (window.confirm = () => true));
  await press("Delete Mine, version 1");
  await page.getByText("None yet").waitFor();
});

test("an animal that has died is not shown the data of the one that has its number now", async (t) => {
  const { page, go } = await visit(t, "dead.db");
  await go("/deepsea/fight?entry=starter:js&entry=example:Grazer&seed=1&set.turns=430#turn=400&seat=0&unit=28");
  await page.locator("#moments .answer").first().waitFor();
  await page.waitForURL(/gone=\d+/);
  const gone = Number(page.url().match(/gone=(\d+)/)[1]);
  await viewer(page).getByRole("slider", { name: "Position" }).fill(String(gone + 1));
  await page.getByText(`It died in turn ${gone - 1}.`).waitFor();
  await page.waitForURL(new RegExp(`turn=${gone + 1}`));
  await page.reload();
  await page.getByText(`It died in turn ${gone - 1}.`).waitFor();
  assert.match(await viewer(page).locator(".sea-deaths").innerText(), /births\s+nets/);
});

test("an animal is shown its own log and exception", async (t) => {
  const { page, go, origin } = await visit(t, "own.db");
  const body = 'export const species = "shark";\nlet made = 0;\nexport default class { n = made++; act() { console.log(`I am ${this.n}`); if (this.n > 3) throw new Error(`from ${this.n}`); return STAY; } }';
  const entry = await keep(origin, "deepsea", "Mine", "js", body);
  const ask = async (unit) => (await (await fetch(`${origin}/deepsea/moments?entry=${entry}&seed=1&set.turns=3&turn=0&seat=0&unit=${unit}`)).json()).at(-1);
  assert.deepEqual(await ask(2).then(({ log, faults, answer }) => [log, faults, answer]), [["I am 2"], [], "STAY"]);
  await go(`/deepsea/fight?entry=${entry}&seed=1&set.turns=3#turn=0&seat=0&unit=9`);
  await page.locator("#moments").filter({ hasText: /No answer\s*Log\s*I am 9\s*Faults\s*exception: Error: from 9/ }).waitFor();
});

test("a rerun blames the bot that changed, and its fault leads to the line", async (t) => {
  const { page, go, origin } = await visit(t, "blame.db");
  const posts = 'onmessage = (e) => {\n  if (JSON.parse(e.data).call !== "callback") return;\n  postMessage({ action: "move", options: { x: 0, y: 0 }, direction: 1 });\n';
  const [was, now] = [await keep(origin, "workerwars", "Mine", "js", `${posts}};`), await keep(origin, "workerwars", "Mine", "js", `${posts}  throw new Error("late");\n};`)];
  await go(`/workerwars/fight?entry=${now}&entry=example:Avenger&seed=9&was=${was}&seat=0#turn=2`);
  await page.locator("#divergence").filter({ hasText: /in turn 0: Mine now has exception.*late/ }).waitFor();
  assert.match(await viewer(page).locator("#transport output").innerText(), /^Turn 2 /);
  await viewer(page).locator("#legend button").first().click();
  await viewer(page).getByRole("button", { name: "Mine.js:4" }).first().click();
  await page.waitForFunction(() => String(getSelection()).includes("late"));
});

test("the Code Bots debugger keeps its place, and a rerun has a first difference", async (t) => {
  const { page, go, press, origin } = await visit(t, "place.db");
  const match = "entry=example:Spore&set.copies=5&set.turns=100&seed=1";
  await go(`/codebots/fight?${match}#turn=7`);
  await press("Debug a bot");
  await page.getByLabel("Break when line 3 fires").check();
  await page.getByRole("spinbutton", { name: "Bot" }).fill("2");
  await page.keyboard.press("Enter");
  await page.waitForURL(/unit=2/);
  await page.reload();
  await page.getByRole("heading", { name: "In turn 7, bot 2" }).waitFor();
  assert.ok(await page.getByLabel("Break when line 3 fires").isChecked());
  await page.evaluate(() => history.back());
  await page.getByRole("heading", { name: "In turn 7, bot 0" }).waitFor();
  await viewer(page).getByRole("button", { name: "To the start" }).click();
  await page.getByText("No turn has been played yet.").waitFor();

  const [was, now] = [await keep(origin, "codebots", "Mine", "bot", "Start: Flag"), await keep(origin, "codebots", "Mine", "bot", "Start: Move")];
  await go(`/codebots/fight?${match}&entry=${now}&was=${was}&seat=1`);
  await page.getByText("The first move or write that differs is in turn 1.").waitFor();
});

test("the workbench works behind a TLS proxy, even one that changes the Host", async (t) => {
  const token = "sixteen-characters";
  const server = await serve(folder, "--db=proxy.db", "--port=0", `--token=${token}`);
  const pem = execFileSync("openssl", ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=localhost", "-keyout", "-"], { stdio: "pipe" });
  const proxy = createServer({ key: pem, cert: pem }, (asked, answer) => {
    const headers = { ...asked.headers, host: `127.0.0.1:${server.port}`, "x-forwarded-proto": "https" };
    asked.pipe(request(server.origin + asked.url, { method: asked.method, headers }, (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers))).on("error", () => answer.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const origin = `https://127.0.0.1:${proxy.address().port}`;
  const page = await watchedPage(t, (address) => address.startsWith(origin), { ignoreHTTPSErrors: true });
  t.after(() => (proxy.closeAllConnections(), proxy.close(), server.stop()));

  await page.goto(`${origin}/workerwars/editor?token=${token}`);
  await checked(page, "No problems");
  assert.deepEqual((await page.context().cookies()).map(({ secure }) => secure), [true]);
  await page.getByRole("button", { name: "Fight" }).click();
  await viewer(page).locator("#transport output").filter({ hasText: "Turn" }).waitFor();
  await page.goto(`${origin}/workerwars/battle?kind=contest&rounds=1`);
  await page.getByRole("button", { name: "Start the contest" }).click();
  await page.locator(".standings").waitFor();
});
