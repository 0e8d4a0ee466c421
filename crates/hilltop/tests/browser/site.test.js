// The results site and the viewer, on a phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { addressOf, drawn, film, folder, hilltop, watch, watchedPage, write } from "./support.js";

const LONG = "W".repeat(64);
const phone = (width) => ({ viewport: { width, height: 720 }, hasTouch: true, isMobile: true });
const isLocal = (address) => address.startsWith("file:");

write(`${LONG}.js`, 'onmessage = () => { throw new Error("<b>oops</b>"); };');
const report = JSON.parse(hilltop("run", "workerwars", "example:all", `${LONG}.js`, "--rounds=4", "--seed=1", "--site=site", "--format=json"));

/** The texts that are cut off by the screen's edge. */
const clipped = (page, selector, width) =>
  page.locator(selector).evaluateAll((all, width) => all.filter((one) => one.getBoundingClientRect().right > width || one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent), width);

for (const width of [360, 390]) {
  test(`at ${width} px the site shows every figure whole, and leads to an entry, its replay and back`, async (t) => {
    const page = await watchedPage(t, isLocal, phone(width));
    await page.goto(addressOf("site/index.html"));
    assert.deepEqual(await clipped(page, "html, .standings td, .standings th", width), []);
    const thrower = report.standings.find(({ name }) => name === LONG);
    const row = await page.locator(".standings tbody tr", { hasText: LONG }).innerText();
    for (const figure of [thrower.faults, thrower.high.toFixed(3), thrower.possible_ranks[1]]) assert.ok(row.includes(figure), row);
    assert.ok((await page.locator(".plot svg").first().boundingBox()).width > 280);

    await page.locator(".meetings tbody tr").first().locator("td").last().tap();
    assert.match(await page.locator(".record:visible").innerText(), /^Tracker against .*: won \d/);
    assert.ok((await page.locator(".meetings tbody th").first().boundingBox()).x >= 0);

    await page.locator(".standings").getByRole("link", { name: LONG, exact: true }).click();
    assert.match(await page.locator("main").innerText(), /Worst time[^]*<b>oops<\/b>[^]*Against each rival[^]*Duellist\s+0\s+0\s+8/);
    assert.deepEqual(await clipped(page, "html, td, dd", width), []);
    await page.getByRole("link", { name: /at its worst/ }).click();
    await page.locator("#transport output").filter({ hasText: "Turn" }).waitFor();
    assert.match(await page.locator("#caption").innerText(), / at (its|their) /);
    await page.getByRole("link", { name: "Results" }).click();
    await page.getByText("Tracker leads").waitFor();
  });
}

const melee = film("workerwars", "example:all", "example:Sentry", "example:Avenger", "example:Duellist");

async function swipe(page, from, across, down) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, share) => session.send("Input.dispatchTouchEvent", { type, touchPoints: share === null ? [] : [{ x: from.x + share * across, y: from.y + share * down }] });
  await touch("touchStart", 0);
  for (let step = 1; step <= 8; step++) await touch("touchMove", step / 8).then(() => drawn(page));
  await touch("touchEnd", null);
}

test("a vertical swipe over the chart scrolls, and a sideways one seeks", async (t) => {
  const page = await watch(t, melee.file, "#turn=3", phone(390));
  const centre = async () => {
    await page.locator("#chart").evaluate((chart) => chart.scrollIntoView({ block: "end" }));
    const { x, y, width, height } = await page.locator("#chart").boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  await swipe(page, await centre(), 60, 0);
  const turn = await page.locator("#transport output").innerText();
  assert.doesNotMatch(turn, /^Turn 3 /);
  const [from, scrolled] = [await centre(), await page.evaluate(() => scrollY)];
  await swipe(page, from, 3, -150);
  assert.equal(await page.locator("#transport output").innerText(), turn);
  assert.ok((await page.evaluate(() => scrollY)) > scrolled);
});

test("at the end the winner is in sight, with every entry's score", async (t) => {
  const page = await watch(t, melee.file, "#turn=0", phone(390));
  await page.getByRole("button", { name: "To the end" }).click();
  const [result, box] = [await page.locator("#result").innerText(), await page.locator("#result").boundingBox()];
  melee.seats.forEach((name, seat) => assert.ok(result.includes(`${name} ${Number(melee.scores[seat].toFixed(3))}`), result));
  assert.ok(box.y >= 0 && box.y + box.height <= 720);
});

test("a link keeps the entry, a reload keeps the theme, and no control keeps the keys", async (t) => {
  const page = await watch(t, melee.file, "#turn=3");
  await page.locator("#legend button").nth(2).click();
  await page.getByRole("button", { name: "Light or dark" }).click();
  await page.getByRole("button", { name: "Link to this turn" }).click();
  await page.reload();
  await page.locator("#legend li:nth-child(3) [aria-pressed=true]").waitFor();
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");

  await page.getByLabel("Speed").focus();
  await page.keyboard.press("End");
  await page.waitForURL(new RegExp(`#turn=${melee.figures.turns}`));

  await page.keyboard.press("Home");
  await page.keyboard.press(" ");
  await page.locator(".account button").first().focus();
  for (let presses = 0; presses < 2; presses++) await page.keyboard.press("Tab").then(() => drawn(page));
  assert.equal(await page.locator(".account :focus").count(), 0);
});

test("a fault has the turn that `play` prints, and its list leads there", async (t) => {
  write("Late.js", 'export const species = "squid"; export default class { act(view) { if (view.age === 12) throw new Error("late"); return STAY; } }');
  const { file } = film("deepsea", "Late.js", "--set=turns=20");
  const page = await watch(t, file);
  await page.locator("#legend button").click();
  await page.locator("#faults").getByRole("button", { name: "Turn 12" }).first().click();
  assert.equal(await page.locator("#transport output").innerText(), "Turn 12 of 20");
  assert.match(await page.locator("#remarks").innerText(), /Turn 12\n.*late/);
});

test("a page that was cut short says so", async (t) => {
  const [whole, page] = [readFileSync(join(folder, melee.file), "utf8"), await watchedPage(t, isLocal)];
  for (const share of [0.2, 0.97]) {
    write("cut.html", whole.slice(0, share * whole.length));
    await page.goto(addressOf("cut.html"));
    await page.getByText("is cut short").waitFor();
  }
});
