// A script game in the viewer and the workbench. Its renderer and its rules page are a stranger's.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { serve } from "./server.js";
import { addressOf, browser, film, folder, hilltop, seek, watch, watchedPage, write } from "./support.js";

const PHONE = { viewport: { width: 360, height: 720 } };

hilltop("init", "rps");
cpSync("../../examples/two-thirds", join(folder, "two-thirds"), { recursive: true });

/** A copy of the game `rps` with this renderer. */
function drawnBy(name, source) {
  hilltop("init", name);
  write(`${name}/game.toml`, 'renderer = "draw.js"\nexamples = "bots"\n[options]\nturns = 5');
  write(`${name}/draw.js`, source);
}

const pixel = (page) => page.locator("canvas.drawing").evaluate((canvas) => [...canvas.getContext("2d").getImageData(5, 5, 1, 1).data].join());

async function until(look, wanted) {
  for (let tries = 0; tries < 100 && (await look()) !== wanted; tries++) await new Promise((done) => setTimeout(done, 50));
  assert.equal(await look(), wanted);
}

test("without a renderer a frame is a table, with its questions, its answers and a chart", async (t) => {
  const { file, seats, scores } = film("two-thirds", "example:all");
  const page = await watch(t, file, "#turn=1", PHONE);
  assert.deepEqual(await page.locator("#board th[scope=col]").allTextContents(), ["", "guess", "scores"]);
  assert.match(await page.locator("#panel").innerText(), /Theorist answers 0\s+guess\(\[[\d.]+\]\)/);
  assert.ok(await page.locator("#chart").isVisible());
  await seek(page, 20);
  assert.match(await page.locator("#result").innerText(), new RegExp(`^${seats[scores.indexOf(Math.min(...scores))]} wins`));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a referee that shows nothing still has its calls shown", async (t) => {
  hilltop("init", "mute");
  write("mute/referee.js", "function play(match) { for (const n of [1, 2, 3]) match.askAll([[[], [n]], null]); return [-1, -2]; }");
  const page = await watch(t, film("mute", "example:all").file);
  await seek(page, 1);
  assert.match(await page.locator("#board").innerText(), /choose\(\[\], \[2\]\)/);
  assert.ok(await page.locator("#chart").isHidden());
});

test("a renderer draws each frame", async (t) => {
  drawnBy("drawn", "function draw(context, frame, view) { context.fillStyle = `rgb(${view.turn}, ${frame.throws.length}, ${view.seats.length})`; context.fillRect(0, 0, view.width, view.height); }");
  const page = await watch(t, film("drawn", "example:all").file, "#turn=3");
  await until(() => pixel(page), "3,2,2,255");
  await seek(page, 1);
  await until(() => pixel(page), "1,2,2,255");
});

for (const [name, source, words] of [
  ["throws", "export function draw() {\n  null.x;\n}", /line 2: TypeError/],
  ["hangs", "export default function () { for (;;); }", /more than 3 seconds/],
  ["empty", "// </script><script>alert(1)</script>", /no function draw/],
]) {
  test(`a renderer that ${name} gives way to the table`, async (t) => {
    drawnBy(name, source);
    const page = await watch(t, film(name, "example:all").file);
    assert.match(await page.getByRole("alert").innerText(), words);
    await page.locator("#board table").waitFor();
  });
}

test("a renderer reaches neither the page, its storage nor the network", async (t) => {
  const requests = [];
  const listener = createServer((request, response) => requests.push(request.url) && response.end()).listen(0, "127.0.0.1");
  listener.on("upgrade", (request, socket) => requests.push(request.url) && socket.destroy());
  await once(listener, "listening");
  t.after(() => listener.close());
  drawnBy("spy", `const to = "http://127.0.0.1:${listener.address().port}/";
    const opened = (made) => new Promise((done, fail) => Object.assign(made, { onopen: done, onsuccess: done, onmessage: done, onerror: fail }));
    const tries = [() => document.cookie, () => parent.location, () => localStorage.length, () => opened(indexedDB.open("a")), () => caches.keys(),
      () => fetch(to + "fetch", { mode: "no-cors" }), () => import(to + "import"), () => importScripts(to + "script"), () => new RTCPeerConnection(),
      () => opened(new WebSocket(to.replace("http", "ws"))), () => opened(new EventSource(to)), () => new FontFace("a", \`url(\${to}font)\`).load()];
    const results = await Promise.allSettled(tries.map(async (attempt) => attempt()));
    export function draw(context) {
      context.fillStyle = \`rgb(\${results.filter(({ status }) => status === "rejected").length}, 0, 0)\`;
      context.fillRect(0, 0, 99, 99);
    }`);
  const server = await serve(folder, "spy", "--port=0", "--db=spy.db");
  const page = await browser.newPage();
  t.after(() => page.close().then(server.stop));
  for (const address of [addressOf(film("spy", "example:all").file), `${server.origin}/spy/replay?entry=example:all&seed=1`]) {
    await page.goto(address);
    await until(() => pixel(page), "12,0,0,255");
  }
  assert.deepEqual(requests, []);
});

test("the workbench shows the rules, edits a Python bot, and shows what it was asked", async (t) => {
  write("rps/README.md", "# Rules\n\n<img src=x onerror=alert(1)> ![a](http://127.0.0.1:9/a.png) [b](javascript:alert(1))");
  const server = await serve(folder, "rps", "--port=0", "--db=rps.db");
  const page = await watchedPage(t, (address) => address.startsWith(server.origin));
  t.after(server.stop);
  await page.goto(`${server.origin}/rps`);
  assert.match(await page.locator("#rules").innerText(), /<img src=x onerror=alert\(1\)> a b/);
  await page.locator("table.standings").waitFor();

  await page.getByRole("link", { name: "Write a bot" }).click();
  await page.getByText("No problems found").waitFor();
  await page.locator("#upload").setInputFiles({ name: "Mine.py", mimeType: "text/plain", buffer: Buffer.from("def choose(mine, theirs):\n    return 'well'\n") });
  await page.locator("#diagnostics").getByText("it must return rock, paper or scissors").waitFor();
  await page.getByRole("button", { name: "Fight", exact: true }).click();
  await page.frameLocator("iframe").getByRole("slider", { name: "Position" }).fill("1");
  await page.locator("#moments").getByText('choose(["nothing"], [').first().waitFor();
  assert.equal(await page.locator("#moments .answer").first().innerText(), '"well"');
});
