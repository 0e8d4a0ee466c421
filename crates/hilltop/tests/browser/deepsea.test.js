// Deep Sea's own views, and following an animal through them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { drawn, film, seek, watch } from "./support.js";

const TURNS = 160;
const { file } = film("deepsea", "example:Grazer", "example:Raider", "example:Hermit", `--set=turns=${TURNS}`);

const sea = (page) => page.locator("canvas.sea");
const slider = (page) => page.getByRole("slider", { name: "Layer" });

async function picture(page) {
  await drawn(page);
  return sea(page).evaluate((canvas) => canvas.toDataURL());
}

async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await drawn(page);
}

/** What the panel says of the followed animal, or null. */
async function followed(page) {
  await drawn(page);
  const [species, id, position, born] = await page.locator(".sea-followed dd").allTextContents();
  return species ? { species, id, position, born } : null;
}

test("the sea turns with the keys and with a drag, while the film stays put", async (context) => {
  const page = await watch(context, file, "#turn=50");
  const before = await picture(page);
  await sea(page).press("ArrowRight");
  const turned = await picture(page);
  assert.ok(turned !== before, "the key turns the sea");
  assert.match(await page.locator("#transport output").textContent(), /Turn 50 /);

  await sea(page).hover();
  assert.ok((await picture(page)) === turned, "hovering does not");
  await page.mouse.down();
  await page.mouse.move(200, 300);
  await page.mouse.up();
  assert.ok((await picture(page)) !== turned, "dragging does");
});

test("a layer is chosen by slider, key or small picture, and its animals by a click", async (context) => {
  const page = await watch(context, file, `#turn=${TURNS}`);
  await press(page, "Layers");
  await slider(page).fill("15");
  await sea(page).press("ArrowUp");
  await drawn(page);
  assert.equal(await slider(page).inputValue(), "16");

  await sea(page).press("Enter");
  const whale = await followed(page);
  assert.equal(whale.species, "whale");
  assert.match(await page.locator(".sea-followed b").textContent(), /Grazer/);
  await sea(page).press("Escape");
  assert.equal(await followed(page), null);

  const [x, y, layer] = whale.position.match(/\d+/g).map(Number);
  assert.equal(layer, 16);
  const [large, ...small] = await sea(page).evaluate(async ({ clientWidth: width, clientHeight: height }) => {
    const { layOut } = await import("game/layer-view.js");
    return layOut({ width, height, scene: { layers: 21 } }, 16);
  });
  const cell = large.side / 35;
  await sea(page).click({ position: { x: large.left + (x + 0.5) * cell, y: large.top + (34.5 - y) * cell } });
  assert.deepEqual(await followed(page), whale);

  await sea(page).click({ position: { x: small[3].left + 5, y: small[3].top + 5 } });
  await drawn(page);
  assert.equal(await slider(page).inputValue(), "3");
});

test("a followed animal is ringed in every view, and takes the layer with it", async (context) => {
  const page = await watch(context, file);
  for (const view of ["3-D", "Depth", "Layers"]) {
    await press(page, view);
    await press(page, "Pick next animal");
    const ringed = await picture(page);
    await press(page, "Stop following");
    assert.ok((await picture(page)) !== ringed, view);
  }
  await press(page, "Pick next animal");
  assert.match((await followed(page)).position, /layer 10$/);
  await seek(page, 6);
  const [, layer] = (await followed(page)).position.match(/layer (\d+)/);
  assert.notEqual(layer, "10");
  assert.equal(await slider(page).inputValue(), layer);
});

test("an animal is not mistaken for a later one with its id", async (context) => {
  const page = await watch(context, file);
  const found = await page.evaluate(async () => {
    const { Position } = await import("game/position.js");
    const position = Position.empty({ size: 20, shoals: ["whale"] });
    const [born, wrapped, replaced] = [[1, 7, 0, 5, 16], [61, 0], [125, 1, 7, 3, 3, 17]];
    return [born, wrapped, replaced].map((shoal) => {
      position.advance(Uint8Array.of(...shoal, 0, 0));
      return [0, 2].map((birthFrame) => position.find({ seat: 0, id: 7, birthFrame }));
    });
  });
  assert.deepEqual(found, [
    [{ x: 0, y: 5, z: 16 }, null],
    [{ x: 19, y: 5, z: 16 }, null],
    [null, { x: 3, y: 3, z: 17 }],
  ]);
});

test("on a phone, a tap near an animal picks it", async (context) => {
  const page = await watch(context, file, `#turn=${TURNS}`, { viewport: { width: 360, height: 800 }, hasTouch: true });
  await press(page, "Layers");
  await slider(page).fill("4");
  await drawn(page);
  await sea(page).tap();
  assert.equal((await followed(page)).species, "squid");
});
