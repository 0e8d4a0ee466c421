// What the viewer does in every game.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { addressOf, drawn, film, folder, hilltop, seek, watch, watchedPage, write } from "./support.js";

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const clock = (page) => page.locator("#transport output").textContent();
const position = async (page) => Number(await page.getByRole("slider", { name: "Position" }).inputValue());
const picture = (page) => page.locator("#board").screenshot();

for (const { name: game, options } of JSON.parse(hilltop("games", "--format=json")).games) {
  test(`${game}: the page seeks both ways, and ends on the engine's scores`, async (t) => {
    const { file, seats, scores } = film(game, "example:all", ...(options.some(({ name }) => name === "turns") ? ["--set=turns=120"] : []));
    const page = await watch(t, file, "#turn=7");
    assert.match(await clock(page), /^Turn 7 of/);
    const [start, seventh] = [await position(page), await picture(page)];

    await page.keyboard.press("End");
    assert.notDeepEqual(await picture(page), seventh);
    const best = Math.max(...scores);
    const result = await page.locator("#result").textContent();
    assert.ok(result.includes(seats[scores.indexOf(best)]) && result.includes(`scoring ${Math.round(best * 1000) / 1000}`), result);
    // The legend has the engine's figures, and the board's label has those counted from the decoded position.
    const legend = await Promise.all(seats.map((name) => page.locator(`#legend [title="${name}"] .score`).textContent()));
    const label = await page.locator("#board").getAttribute("aria-label");
    assert.equal(label.split(": ")[1], seats.map((name, seat) => `${name} ${legend[seat]}`).join(", "));
    if (scores.every(Number.isInteger) && best > 1) assert.deepEqual(legend.map(Number), scores);

    await seek(page, start);
    assert.deepEqual(await picture(page), seventh);
    await page.locator("#legend button").first().click();
    await drawn(page);
    assert.notDeepEqual(await picture(page), seventh);
  });

  const fixtures = fileURLToPath(new URL(`../../../../${game === "auction" ? "examples" : "games"}/${game}/tests/replays`, import.meta.url));
  for (const fixture of readdirSync(fixtures).filter((name) => name.endsWith(".replay"))) {
    test(`${game}: ${fixture} opens, ends as it always has, and fits a phone`, async (t) => {
      hilltop("view", join(fixtures, fixture), `--html=${game}.html`);
      const page = await watch(t, `${game}.html`, "#turn=99999", { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
      const expected = readFileSync(join(fixtures, fixture.replace(".replay", ".txt")), "utf8").trim();
      assert.equal((await page.locator("#board").getAttribute("aria-label")).split(": ")[1], expected);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    });
  }
}

test("the page works in a notebook's sandboxed frame, which has no address", async (t) => {
  const { file } = film("workerwars", "example:Duellist", "example:Avenger");
  const page = await watchedPage(t, () => false);
  await page.setContent('<iframe sandbox="allow-scripts" width="1000" height="720"></iframe>');
  await page.locator("iframe").evaluate((frame, text) => (frame.srcdoc = text), readFileSync(join(folder, file), "utf8"));
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Step forward" }).click();
  // The address would change a moment after a pause.
  await page.waitForTimeout(500);
  assert.equal(await frame.getByRole("button", { name: "Link to this turn" }).count(), 0);
  assert.equal(await frame.getByText("cannot be shown").count(), 0);
});

test("buttons, keys, the chart and links move through the match", async (t) => {
  const { file } = film("codebots", "example:all", "--set=turns=3000", "--set=copies=3");
  const page = await watch(t, file);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await press("Step forward");
  await press("Step forward");
  await press("Step back");
  assert.equal(await clock(page), "Turn 1 of 3000");
  for (const key of ["Shift+ArrowRight", "PageDown", "ArrowLeft"]) await page.keyboard.press(key);
  assert.equal(await position(page), 310);
  await press("Link to this turn");
  assert.ok(page.url().endsWith("#turn=310"));

  await page.keyboard.press("+");
  assert.equal(await page.getByLabel("Speed").inputValue(), "2×");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.querySelector("#transport input").valueAsNumber > 320);
  await press("Pause");
  const paused = await position(page);
  await drawn(page);
  assert.equal(await position(page), paused);

  await page.locator("#chart").click();
  assert.ok(Math.abs((await position(page)) - 1500) < 60);
  const light = await picture(page);
  await press("Light or dark");
  await drawn(page);
  assert.notDeepEqual(await picture(page), light);
});

test("hostile names, logs and sources are text", async (t) => {
  mkdirSync(join(folder, "evil"));
  write("evil/bot.toml", `name = ${JSON.stringify(HOSTILE)}\nrun = ["sh", "-c", "echo ready"]`);
  const log = `console.log(${JSON.stringify(`<!--<script>${HOSTILE}`)});`;
  write("worker.js", `onmessage = () => { ${log} throw new Error(${JSON.stringify(HOSTILE)}); };`);
  write("fish.js", `export const species = "squid"; export default class { act() { ${log} return STAY; } }`);
  const tag = HOSTILE.replace("</script>", "");
  write(`${tag}.bot`, `Start:Move // ${HOSTILE}`);
  const cases = [
    ["workerwars", ["evil", "worker.js"], [HOSTILE, `<!--<script>${HOSTILE}`]],
    ["deepsea", ["fish.js", "--set=animals=1"], [`<!--<script>${HOSTILE}`]],
    ["codebots", [`${tag}.bot`], [tag]],
  ];
  for (const [game, entries, texts] of cases) {
    const { file, replay } = film(game, ...entries, "--set=turns=4");
    hilltop("view", replay, `--html=${file}`, "--sources");
    const page = await watch(t, file, "#turn=99");
    for (const text of texts) assert.ok((await page.locator("aside").innerText()).includes(text), `${game}: ${text}`);
    await page.getByRole("button", { name: "Sources" }).click();
    assert.ok((await page.locator("dialog.sources").textContent()).includes(HOSTILE));
    assert.equal(await page.locator("img").count(), 0);
  }

  hilltop("run", "workerwars", "evil", "worker.js", "example:Duellist", "--rounds=2", "--set=turns=9", "--site=site");
  const page = await watchedPage(t, (address) => address.startsWith(addressOf("site")));
  await page.goto(addressOf("site/index.html"));
  assert.ok((await page.locator(".standings").innerText()).includes(HOSTILE));
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator(".standings .interval").count(), 3);
  await page.locator(".tiles a").first().click();
  await page.locator("#legend button").first().waitFor();
});
