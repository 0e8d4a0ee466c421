// Prints, as JSON, how many milliseconds the workbench takes to show a fight, and to answer a crowd.

import { setTimeout as sleep } from "node:timers/promises";

import { launch } from "../../tests/browser/chromium.js";
import { serve } from "../../tests/browser/server.js";

const [FIGHTS, CLIENTS, PAGES_EACH] = [5, 50, 40];
const PAGES = ["/", "/workerwars", "/workerwars?entry=Sentry&losses=on", "/workerwars/editor", "/codebots/battle"];

const server = await serve(process.cwd(), "--port=0");
const figures = {};

const browser = await launch();
for (const [game, against] of [["codebots", "All the examples"], ["workerwars", "Duellist"]]) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  const times = [];
  for (let fight = 0; fight < FIGHTS; fight++) {
    await page.goto(`${server.origin}/${game}/editor`);
    await page.getByText("No problems").waitFor();
    await page.getByLabel("Against").selectOption(against);
    const started = performance.now();
    await page.getByRole("button", { name: "Fight" }).click();
    await page.frameLocator("iframe").getByRole("button", { name: "Pause" }).waitFor();
    times.push(performance.now() - started);
  }
  figures[`slowest ${game} fight`] = Math.max(...times);
}
await browser.close();

await fetch(`${server.origin}/workerwars/jobs`, { method: "POST", body: "entry=example:all&games=5000" });
await sleep(3000);
for (const clients of [1, CLIENTS]) {
  const times = [];
  const client = async (_, number) => {
    for (let page = 0; page < PAGES_EACH; page++) {
      const started = performance.now();
      const response = await fetch(server.origin + PAGES[(number + page) % PAGES.length]);
      if (!response.ok || !(await response.text())) throw new Error(`${response.url}: ${response.status}`);
      times.push(performance.now() - started);
      await sleep(100);
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  figures[`99th percentile of pages for ${clients}`] = times.sort((a, b) => a - b)[Math.ceil(0.99 * times.length) - 1];
}
const { stage } = await (await fetch(`${server.origin}/workerwars/jobs/1/progress`)).json();
await server.stop();
if (stage !== "Running") throw new Error("the contest did not last");
console.log(JSON.stringify(figures));
