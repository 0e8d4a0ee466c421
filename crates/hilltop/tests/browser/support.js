// Runs the binary in a scratch folder, and opens its pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "./chromium.js";

export const folder = mkdtempSync(join(tmpdir(), "hilltop-"));
export const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Gives the standard output. */
export function hilltop(...words) {
  return execFileSync(process.env.HILLTOP, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

export function write(name, text) {
  writeFileSync(join(folder, name), text);
}

let films = 0;

/** Plays a match, and gives the name of its page and the engine's result. */
export function film(game, ...words) {
  const name = `film-${++films}`;
  const report = JSON.parse(hilltop("play", game, ...words, "--seed=1", "--format=json", `--replay=${name}.replay`));
  hilltop("view", `${name}.replay`, `--html=${name}.html`);
  return { file: `${name}.html`, replay: `${name}.replay`, ...report.matches[0] };
}

/** A page that fails `test` if it logs an unexpected error, opens a dialog, or asks for an address that is not allowed. */
export async function watchedPage(test, isAllowed, options = {}, expected = undefined) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, ...options });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("console", (message) => message.type() === "error" && !expected?.test(message.text()) && troubles.push(message.text()));
  page.on("dialog", (dialog) => troubles.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => isAllowed(request.url()) || troubles.push(`request: ${request.url()}`));
  test.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  return page;
}

export function addressOf(file) {
  return pathToFileURL(join(folder, file)).href;
}

/** Opens a replay's page from disk, paused at the start unless `fragment` says otherwise. */
export async function watch(test, file, fragment = "#turn=0", options = {}) {
  const page = await watchedPage(test, (address) => address.split("#")[0] === addressOf(file), options);
  await page.goto(addressOf(file) + fragment);
  await page.locator("#transport output").filter({ hasText: "Turn" }).waitFor();
  return page;
}

export async function seek(page, frame) {
  await page.getByRole("slider", { name: "Position" }).fill(String(frame));
}

/** Waits until whatever was asked for has been drawn. */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
