// The workbench, from the first visit to the bot that is found again after a restart.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { hilltop } from "./support.js";
import { checked, source, viewer, visit } from "./workbench-support.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const WAIT = 'postMessage({ action: "move", options: { x: 0, y: 0 }, direction: FACING });';
const BOTS = {
  codebots: { broken: "Start: Mvoe", error: /unknown name `Mvoe`/, fixed: "Start: Move" },
  workerwars: {
    broken: "onmessage = (",
    error: /SyntaxError/,
    fixed: `onmessage = (e) => { const m = JSON.parse(e.data); if (m.call !== "callback") return; console.log("${HOSTILE}"); ${WAIT.replace("FACING", "1")} };`,
    edit: (source) => source.replace("direction: 1", "direction: m.arguments.turn < 2 ? 1 : 3"),
    differs: /turn 2: .*"direction":3.*"direction":1/,
  },
  deepsea: {
    broken: 'export const species = "cod"; export default class { act() { return STAY; } }',
    error: /cod/,
    fixed: 'export const species = "squid"; export default class { act(view) { return STAY; } }',
    edit: (source) => source.replace("STAY", "view.age < 7 ? STAY : move(1, 0, 0)"),
    differs: /turn 7: .*number \d+ answers move\(1, 0, 0, ROCK\), where it answered STAY/,
  },
};

for (const [game, bot] of Object.entries(BOTS)) {
  test(`${game}: open, edit, see an error, fix it, fight, watch, save, restart, find it again`, async (t) => {
    hilltop("run", game, "--rounds=1", "--set=turns=5", `--db=${game}.db`);
    const { page, go, press, restart } = await visit(t, `${game}.db`);
    await go(`/${game}`);
    await page.getByRole("link", { name: "Write a bot" }).click();
    await checked(page, "No problems");
    await source(page).fill(bot.broken);
    await checked(page, bot.error);
    await page.getByLabel("Name").fill(HOSTILE);
    await source(page).fill(bot.fixed);
    await checked(page, "No problems");
    await page.reload();
    await checked(page, "No problems");
    assert.equal(await page.getByLabel("Name").inputValue(), HOSTILE);

    await press("Fight");
    await viewer(page).locator("#transport output").filter({ hasText: /Turn [1-9]/ }).waitFor();
    assert.ok((await viewer(page).locator("#legend").innerText()).includes(HOSTILE));
    await page.getByRole("link", { name: `Edit ${HOSTILE}` }).click();
    await checked(page, "No problems");
    await press("Save version");
    await page.locator("#versions li").waitFor();

    if (bot.edit) {
      await source(page).fill(bot.edit(bot.fixed));
      await press("Rerun the match");
      await page.locator("#divergence").filter({ hasText: bot.differs }).waitFor();
      await page.locator("#moments .answer").filter({ hasText: /"direction":3|move\(1/ }).first().waitFor();
      assert.match(await page.locator("#moments").innerText(), /"turn":2[^]*<img|age 7[^]*\. Q \./);
    }
    assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);

    await page.evaluate(() => localStorage.clear());
    await restart();
    await go(`/${game}/editor`);
    await page.getByRole("link", { name: `${HOSTILE}, version 1`, exact: true }).click();
    await page.waitForFunction((name) => document.querySelector("#name").value === name, HOSTILE);
    const [download] = await Promise.all([page.waitForEvent("download"), press("Download")]);
    assert.equal(readFileSync(await download.path(), "utf8"), bot.fixed);
  });
}

test("an infection is debugged back to the bot that wrote the line", async (t) => {
  const { page, go, press } = await visit(t, "debug.db");
  await go("/codebots/fight?entry=example:Pebble&entry=example:Spore&set.copies=5&set.turns=400&seed=1#turn=0");
  await press("Debug a bot");
  await page.getByLabel("Break when line 0 is overwritten").check();
  await press("Next break ▸▸");
  const credit = page.locator(".own tr.fresh .credit").first();
  const [, writer, turn, line] = (await credit.innerText()).match(/by (bot \d+ \(\w+\)) in turn (\d+), at its line (\d+); Spore's code/);
  const victim = await page.getByRole("spinbutton", { name: "Bot" }).inputValue();

  await press("◂ Step");
  await page.locator(".own tbody tr:first-child:not(.changed)").waitFor();
  await press("Step ▸");
  await credit.getByRole("button").click();
  await page.getByRole("heading", { name: `In turn ${turn}, ${writer}` }).waitFor();
  assert.match(await page.locator(".story").innerText(), new RegExp(`Line ${line} fires: it writes .* 0 of bot ${victim} `));
  assert.equal(await page.locator(".own .running .value").innerText(), "true");
  assert.equal(await page.locator(".opponent tbody tr").count(), 24);
  await viewer(page).locator("#transport output").filter({ hasText: `Turn ${turn} of` }).waitFor();
});

test("the editor completes, marks errors, and reads files as people save them", async (t) => {
  const { page, go } = await visit(t, "editor.db");
  await go("/codebots/editor");
  await checked(page, "No problems");
  const buffer = Buffer.from("\ufeffStart: Move\r\n", "utf16le");
  await page.getByLabel("Upload a file").setInputFiles({ name: "Wide.BOT", mimeType: "text/plain", buffer });
  await page.waitForFunction(() => document.querySelector("#name").value === "Wide");
  await checked(page, "No problems");
  if ((await page.locator("textarea").count()) > 0 && !process.env.CI) return t.skip("this build has no CodeMirror");
  await source(page).press("Control+End");
  await page.keyboard.type("BotA");
  await page.getByRole("option", { name: "BotAt" }).click();
  assert.match(await source(page).innerText(), /^Start: Move\s+BotAt\(direction\)$/);
  await page.locator(".cm-lintRange-error").first().waitFor();
});

test("contests and comparisons run in the background, and a loss opens as a replay", async (t) => {
  const { page, go, press } = await visit(t, "jobs.db");
  await go("/workerwars/battle");
  await page.getByLabel("Contest").check();
  await press("Add all the rest");
  await page.getByLabel("rounds").fill("5000");
  await press("Start the contest");
  await page.waitForFunction(() => document.querySelector("progress")?.value > 0.001);
  await press("Cancel");
  await page.getByText(/unfinished, \d+ of 5000 rounds/).waitFor();

  await page.getByRole("combobox").selectOption("Sentry");
  await page.getByLabel("only its losses").check();
  await press("Show");
  await page.waitForURL(/losses/);
  const rows = await page.locator(".matches span").allInnerTexts();
  assert.ok(rows.length > 0 && rows.every((row) => row.endsWith("Sentry 0")), String(rows));
  await page.locator(".matches a").first().click();
  await viewer(page).getByRole("button", { name: "To the end" }).click();
  assert.ok((await viewer(page).locator("#result").innerText()).startsWith(`${rows[0].split(" ")[0]} wins`));

  await go("/workerwars/battle?entry=example:Sentry");
  await page.getByLabel("Comparison").check();
  await page.getByLabel("Old version").selectOption("Drunkard");
  await page.getByLabel("New version").selectOption("Duellist");
  await press("Start the comparison");
  await page.getByText("The new version is better").waitFor();
});

test("the same entry several times makes a link that reproduces the battle", async (t) => {
  const { page, go, press } = await visit(t, "link.db");
  await go("/workerwars/battle?entry=example:Avenger&entry=example:Avenger");
  await press("Add an entry");
  await press("Fight");
  await viewer(page).getByRole("button", { name: "To the end" }).click();
  const seed = new URL(page.url()).searchParams.get("seed");
  const entries = ["example:Avenger", "example:Avenger", "example:Drunkard"];
  const { figures } = JSON.parse(hilltop("play", "workerwars", ...entries, `--seed=${seed}`, "--format=json"));
  assert.equal(await viewer(page).locator("#transport output").innerText(), `Turn ${figures.turns} of ${figures.turns}`);
  assert.match(await page.locator("#names").innerText(), /Avenger#2/);
});

test("a draft that is replaced can be had back, and a broken one stays in the editor", async (t) => {
  const { page, go, press } = await visit(t, "drafts.db");
  await go("/codebots/editor");
  await checked(page, "No problems");
  await source(page).fill("Start: Mvoe");
  await press("Fight");
  await page.getByRole("alert").filter({ hasText: "has errors" }).waitFor();
  await page.getByLabel("Start from").selectOption("Spore");
  await checked(page, "No problems");
  await page.reload();
  await page.getByLabel("Start from").selectOption(await page.locator("option", { hasText: "Mine: Start: Mvoe" }).getAttribute("value"));
  await checked(page, "Mvoe");
});
