// Prints the milliseconds that a replay's page takes to open, and at worst to seek, each until it is on the screen.

import { pathToFileURL } from "node:url";

import { launch } from "../../tests/browser/chromium.js";

const SEEKS = 60;

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
await page.goto(`${pathToFileURL(process.argv[2])}#turn=0`);
await page.locator("#board[aria-label]").waitFor();
const times = await page.evaluate(async (seeks) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await painted();
  const opened = performance.now();
  const scrubber = document.querySelector("#transport input");
  let slowest = 0;
  for (let seek = 1; seek <= seeks; seek++) {
    const started = performance.now();
    // Steps of the golden ratio go back and forth over the whole film.
    scrubber.valueAsNumber = Math.round(((seek * 0.618034) % 1) * scrubber.max);
    scrubber.dispatchEvent(new Event("input"));
    await painted();
    slowest = Math.max(slowest, performance.now() - started);
  }
  return [opened, slowest];
}, SEEKS);
console.log(JSON.stringify(times));
await browser.close();
