// The views and controls that only Code Bots has.

import assert from "node:assert/strict";
import { test } from "node:test";

import { drawn, film, seek, watch } from "./support.js";

const TURNS = 400;
const { file } = film("codebots", "example:Spore", "example:Wanderer", `--set=turns=${TURNS}`);

async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await drawn(page);
}

async function type(page, key) {
  await page.locator(".bot-grid").press(key);
  await drawn(page);
}

async function picture(page) {
  await drawn(page);
  return page.locator(".bot-grid").evaluate((canvas) => canvas.toDataURL());
}

/** How many of the grid's pixels have an entry's colour. */
async function area(page, name) {
  await drawn(page);
  return page.locator(`#legend [title="${name}"] .swatch`).evaluate((swatch) => {
    const colour = getComputedStyle(swatch).backgroundColor.match(/\d+/g).map(Number);
    const canvas = document.querySelector(".bot-grid");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] === colour[0] && data[at + 1] === colour[1] && data[at + 2] === colour[2]) count++;
    }
    return count;
  });
}

const fact = (page, term) => page.locator(`.bot-summary dt:text-is("${term}") + dd`).textContent();
const title = (page) => page.locator(".bot-heading h2").textContent();

test("an infection shows by flags and by code, but not by origin", async (test) => {
  const page = await watch(test, file, `#turn=${TURNS}`);
  const lead = async (colouring) => {
    await press(page, colouring);
    return (await area(page, "Spore")) / (await area(page, "Wanderer"));
  };
  assert.ok((await lead("Flags")) > 2);
  assert.ok((await lead("Code")) > 2);
  assert.ok(Math.abs((await lead("Origin")) - 1) < 0.25);

  await page.locator('#legend [title="Wanderer"]').click();
  assert.ok((await area(page, "Spore")) < (await area(page, "Wanderer")) / 100);
});

test("the panel follows a picked bot, and marks the code that others wrote", async (test) => {
  const page = await watch(test, file);
  assert.ok(await page.locator(".bot-hint").isVisible());
  await type(page, "Enter");
  for (const key of ["Right", "Right", "Down", "Down", "Left", "Left", "Left", "Up", "Up", "Up"]) {
    if (/Wanderer/.test(await fact(page, "Started as"))) break;
    await type(page, `Shift+Arrow${key}`);
  }
  const picked = await title(page);
  assert.match(await fact(page, "Scores for"), /Wanderer/);
  assert.equal(await page.locator(".bot-listing li").count(), 24);
  assert.equal(await page.locator(".foreign").count(), 0);
  const loaded = await page.locator(".bot-listing").textContent();

  await seek(page, TURNS);
  assert.equal(await title(page), picked);
  assert.match(await fact(page, "Started as"), /Wanderer/);
  const flags = await page.locator('.foreign[title="From Spore"] code:text-is("Flag")').count();
  assert.match(await fact(page, "Flags"), new RegExp(`Spore ${flags}(?!\\d)`));

  await seek(page, 0);
  assert.equal(await page.locator(".bot-listing").textContent(), loaded);
  await type(page, "Escape");
  assert.ok(await page.locator(".bot-hint").isVisible());
});

test("the grid zooms, pans and fits again", async (test) => {
  const page = await watch(test, file);
  const whole = await picture(page);
  await page.locator(".bot-grid").hover();
  await page.mouse.wheel(0, -300);
  await page.locator(".bot-grid.zoomed").waitFor();
  await press(page, "Zoom in");
  const zoomed = await picture(page);
  assert.ok(zoomed !== whole);

  await page.locator(".bot-grid").hover();
  await page.mouse.down();
  await page.mouse.move(300, 200, { steps: 3 });
  await page.mouse.up();
  assert.ok((await picture(page)) !== zoomed);
  assert.ok(await page.locator(".bot-hint").isVisible(), "a drag picks nothing");

  await press(page, "Fit the whole grid");
  assert.ok((await picture(page)) === whole);
});

test("on a phone, a tap picks the nearest bot and rings it", async (test) => {
  const page = await watch(test, file, "#turn=0", { viewport: { width: 360, height: 800 }, hasTouch: true });
  const plain = await picture(page);
  await page.locator(".bot-grid").tap();
  assert.ok((await picture(page)) !== plain);
  assert.match(await title(page), /^Bot \d+$/);
  assert.ok(await page.locator("#panel").evaluate((panel) => panel.scrollWidth <= panel.clientWidth));
  await press(page, "Close");
  assert.ok((await picture(page)) === plain);
});
