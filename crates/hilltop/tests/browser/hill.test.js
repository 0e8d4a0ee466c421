// An entrant's first hour on a hill, and the host's tools.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { start } from "./server.js";
import { browser, folder, hilltop, watchedPage, write } from "./support.js";

const PASSWORD = "correct horse";
const PHONE = { viewport: { width: 360, height: 740 } };
process.env.HILLTOP_PASSWORD = PASSWORD;
process.env.XDG_CONFIG_HOME = join(folder, "config");

const IDLER = `onmessage = ({ data }) => JSON.parse(data).call === "callback" && postMessage({ action: "move", options: { x: 0, y: 0 } });`;

hilltop("init", "throws");
mkdirSync(join(folder, "house"));
for (const name of ["Stone", "Pebble"]) write(`house/${name}.js`, `export const choose = () => "rock"; // ${name}`);
mkdirSync(join(folder, "fighters"));
for (const name of ["First", "Second"]) hilltop("new", "workerwars", `fighters/${name}`);
hilltop("new", "workerwars", "Duellist", "--from=Duellist");

const GAMES = [
  { game: "workerwars", house: "fighters", weak: IDLER, strong: readFileSync(join(folder, "Duellist.js"), "utf8") },
  { game: "throws", house: "house", weak: `export const choose = () => "scissors";`, strong: `export const choose = () => "paper";`, options: PHONE },
];

async function open(t, game, house, ...flags) {
  const database = `${t.name.replaceAll(/\W/g, "")}.db`;
  const hill = await start(folder, "hill", game, `--db=${database}`, `--follow=${house}`, "--port=0", "--rounds=6", "--max-rounds=6", "--seed=1", ...flags);
  t.after(() => hill.stop());
  return { ...hill, database };
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
const shows = (page, selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();

async function enter(page, form, name, button) {
  await page.locator(form).getByLabel("Name").fill(name);
  await page.locator(form).getByLabel("Password").fill(PASSWORD);
  await press(page, button);
}

async function assertFits(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0, page.url());
}

for (const { game, house, weak, strong, options } of GAMES) {
  test(`${game}: join, mend a broken bot, see it placed, watch a loss, and climb`, async (t) => {
    const { origin } = await open(t, game, house, "--invite=pelican");
    const page = await watchedPage(t, (address) => address.startsWith(origin), options, /status of 422/);
    await page.goto(origin);
    await follow(page, "Submit a bot");
    await page.getByLabel("Invite code").fill("pelican");
    await enter(page, "#join", "Ada", "Join");
    await page.waitForURL("**/submit");

    await page.getByLabel("Name").fill("Moth");
    await page.getByLabel("Source").fill(`${weak}\nconst = 1;`);
    await press(page, "Submit");
    await shows(page, "#problem", "Moth has errors");
    await shows(page, "#diagnostics .error", `line ${weak.split("\n").length + 1}`);
    await page.reload();
    await shows(page, "#diagnostics .error", "line");
    await page.getByLabel("Source").fill(weak);
    await shows(page, "#diagnostics", "No problems");
    await assertFits(page);
    await press(page, "Submit");
    await shows(page, "#status", "It has had its rounds");
    assert.equal(await page.locator("#place").textContent(), "3 of 3");

    await page.locator("#losses a").first().click();
    await shows(page, "#transport output", "Turn");
    assert.match(await page.locator("#legend").textContent(), /Moth/);
    await follow(page, "← Results");
    await follow(page, "Moth");
    await follow(page, "Submit a new version");
    await shows(page, "#code", weak.slice(0, 20));
    await page.getByLabel("Source").fill(strong);
    await press(page, "Try it");
    await shows(page, "#outcome", "about place 1 of 3");

    // A spectator's page follows by itself.
    const spectator = await watchedPage(t, (address) => address.startsWith(origin), PHONE);
    await spectator.goto(origin);
    await shows(spectator, ".standings tbody tr:last-child", "Moth v1");
    await press(page, "Submit");
    await shows(page, "#status", "It has had its rounds");
    assert.deepEqual(await page.locator("#place, #moved").allTextContents(), ["1 of 3", "up 2"]);
    assert.deepEqual(await page.locator(".chart text").allTextContents(), ["v1", "v2"]);
    await shows(spectator, ".standings tbody tr:first-child", /up 2\s*Moth v2 by Ada/);
    for (const path of ["/", "/head-to-head", "/rules", "/login", "/entries/Moth", "/history"]) {
      await spectator.goto(origin + path);
      await assertFits(spectator);
    }
    await shows(spectator, "#kings tbody tr:first-child", "Moth");
  });
}

test("a private Code Bots replay plays, and names no code but its flags", async (t) => {
  mkdirSync(join(folder, "bots"));
  write("bots/Idle.bot", "Start: Move");
  hilltop("new", "codebots", "bots/Spore", "--from=Spore");
  const { origin } = await open(t, "codebots", "bots", "--set=turns=1000");
  const page = await watchedPage(t, (address) => address.startsWith(origin));
  await page.goto(`${origin}/entries/Idle`);
  await page.locator("#losses a").first().click();
  await page.getByRole("application").press("Enter");
  await shows(page, ".bot-listing", "Flag");
  assert.doesNotMatch(await page.locator(".bot-listing").textContent(), /Move|Copy|Start/);
});

test("an entrant uploads a file and keeps tokens, and the host pins, resets and disqualifies", async (t) => {
  const { origin, database } = await open(t, "throws", "house");
  hilltop("join", origin, "Ada");
  hilltop("hill-admin", database, "admin", "Boss");
  const [page, host] = await Promise.all([0, 1].map(() => browser.newPage(PHONE)));
  t.after(() => Promise.all([page.close(), host.close()]));
  for (const [one, name] of [[page, "Ada"], [host, "Boss"]]) {
    one.on("dialog", (dialog) => dialog.accept());
    await one.goto(`${origin}/login`);
    await enter(one, "#login", name, "Log in");
    await one.waitForURL("**/account");
  }
  await page.getByLabel("Label").fill("laptop");
  await press(page, "Make a token");
  const token = await page.locator(".answer code").textContent();
  await follow(page, "Submit");
  await page.getByLabel("Upload a file").setInputFiles(join(folder, "throws/bots/Rocky.js"));
  await press(page, "Submit");
  await shows(page, "h1", "Rocky v1 by Ada");
  await press(page, "Withdraw");
  await shows(page, "#status", "It is withdrawn");
  hilltop("submit", origin, "example:Rocky", `--token=${token}`);
  await follow(page, "Ada");
  await assertFits(page);
  await page.getByRole("row", { name: "laptop" }).getByRole("button").click();
  await page.getByRole("row", { name: "laptop" }).waitFor({ state: "detached" });
  assert.throws(() => hilltop("withdraw", origin, "Rocky", `--token=${token}`), /revoked/);

  await host.goto(`${origin}/entries/Rocky`);
  await press(host, "Pin as a house bot");
  await shows(host, "#status", "It is a house bot");
  await press(host, "Disqualify");
  await shows(host, "#status", "It is disqualified");
  await follow(host, "Admin");
  await host.getByLabel("Name").fill("Ada");
  await press(host, "Do it");
  await shows(host, ".answer", "Copy this now");
  await assertFits(host);
  await page.reload();
  await shows(page, ".problem", "log in first");
});
