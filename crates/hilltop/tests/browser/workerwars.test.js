// The views and controls that only Web Worker Wars has.

import assert from "node:assert/strict";
import { test } from "node:test";

import { drawn, film, seek, watch, write } from "./support.js";

const SIZE = 10;

// Its frames are: 1 a shot far off the board, 2 a shot at itself, and, after Sentry's turn, an exception.
write(
  "Clumsy.js",
  `onmessage = ({ data }) => {
    const { call, arguments: { player, turn } } = JSON.parse(data);
    if (call !== "callback") return;
    if (turn > 0) throw new Error("butterfingers");
    console.log("one\\ntwo\\nthree");
    console.log("<i>four</i>");
    postMessage({ action: "shoot", options: player.ap === 4 ? { x: 2e9, y: 1 } : { x: 1, y: 1 } });
  };`,
);
const clumsy = film("workerwars", "Clumsy.js", "example:Sentry", "--set=turns=3");
const duel = film("workerwars", "example:Duellist", "example:Avenger");

/** Where a point of the field is in the canvas. Whole numbers are the middles of cells. */
async function placeOf(page, x, y) {
  const { width, height } = await page.locator("canvas.field").boundingBox();
  const cell = Math.floor(Math.min(width, height) / SIZE);
  return { x: width / 2 + (x + 0.5 - SIZE / 2) * cell, y: height / 2 + (y + 0.5 - SIZE / 2) * cell };
}

async function colourAt(page, x, y) {
  await drawn(page);
  const read = (canvas, { x, y }) => String(canvas.getContext("2d").getImageData(x, y, 1, 1).data);
  return page.locator("canvas.field").evaluate(read, await placeOf(page, x, y));
}

test("the field of view is that of the acting bot, the chosen one or all", async (t) => {
  const page = await watch(t, clumsy.file);
  const choose = (name) => page.getByRole("button", { name, exact: true }).click();
  const bare = await colourAt(page, 7, 3);
  const tinted = async () => [(await colourAt(page, 2, 4)) !== bare, (await colourAt(page, 7, 5)) !== bare];
  assert.deepEqual(await tinted(), [false, false]);
  await seek(page, 1);
  assert.deepEqual(await tinted(), [true, false]);
  await choose("All");
  assert.deepEqual(await tinted(), [true, true]);
  await choose("Highlighted");
  assert.deepEqual(await tinted(), [false, false]);
  assert.ok(await page.getByText("Click a bot").isVisible());

  await page.locator("canvas.field").click({ position: await placeOf(page, 8, 8) });
  assert.deepEqual(await tinted(), [false, true]);
  assert.match(await page.locator(".fighter[aria-pressed=true]").innerText(), /Sentry/);
  await page.locator("#legend button", { hasText: "Clumsy" }).click();
  assert.deepEqual(await tinted(), [true, false]);
});

test("the account has each action's shot, logs and faults, and leads back to it", async (t) => {
  const page = await watch(t, clumsy.file);
  const [current, first] = [page.locator(".account [aria-current]"), page.locator(".action[data-frame='1']")];
  const beforeShot = await colourAt(page, 4, 1);
  await page.keyboard.press("End");
  assert.match(await page.locator(".said-fault").innerText(), /butterfingers/);
  assert.equal(await page.locator(".action[data-frame='2'] button").getAttribute("data-result"), "hit");
  assert.equal(await first.locator(".said").innerText(), "one\ntwo\nand 2 more lines");

  await first.getByRole("button").press("Enter");
  assert.equal(await page.getByRole("slider", { name: "Position" }).inputValue(), "1");
  assert.equal(await current.locator(".said").innerText(), "one\ntwo\nthree\n<i>four</i>");
  assert.equal(await current.locator("button:focus").getAttribute("data-result"), "out of range");
  assert.notEqual(await colourAt(page, 4, 1), beforeShot);
  assert.equal(
    await page.locator(".fighter.acting").getAttribute("aria-label"),
    "Clumsy: life 10, shield 2, on (1, 1), facing down, action points 2",
  );
});

test("the loser is shown to have fallen from the kill on", async (t) => {
  const page = await watch(t, duel.file, "#turn=500");
  await page.locator("[data-result=kill]").click();
  const turn = await page.locator(".account .turn .muted").first().innerText();
  assert.match(await page.locator(".fighter.fallen").getAttribute("aria-label"), new RegExp(`: fell in ${turn}$`));
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(".fighter.fallen").count(), 0);
});
