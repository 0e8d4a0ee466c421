// A fight's page: the embedded replay, and under it the game's way of looking inside.

import { mountDebugger } from "pages/debugging.js";
import { showDivergence } from "pages/divergence.js";
import { mountMoments } from "pages/moments.js";
import { ask, find, wordsOf } from "pages/page.js";

const query = find("main", HTMLElement).dataset.query ?? "";
const [frame, status, probe] = [find("iframe", HTMLIFrameElement), find("#status", HTMLElement), find("#probe", HTMLElement)];
const address = `replay?${query}&embedded`;
const linked = () => new URLSearchParams(location.hash.slice(1));
const isFreshRerun = linked().has("rerun") || !linked().has("turn");

/** @returns {Theatre["picked"]} */
function linkedUnit() {
  const parts = [...linked()].filter(([name]) => ["seat", "unit", "born", "gone"].includes(name));
  return linked().has("unit") ? { seat: 0, ...Object.fromEntries(parts.map(([name, value]) => [name, Number(value)])) } : null;
}

/** @type {Theatre} */
const theatre = Object.assign(new EventTarget(), {
  picked: linkedUnit(),
  breaks: new Set(linked().getAll("break")),
  mark: () => (record(), history.pushState(null, "", fragment())),
  moment: { turn: 0, step: 0, isPlaying: true },
  /** @type {Theatre["goTo"]} */
  goTo: (turn, step = 0) => frame.contentWindow?.postMessage({ turn, step, picked: theatre.picked }, "/"),
});

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  if ("height" in data) return frame.style.setProperty("--content-height", `${data.height}px`);
  if ("edit" in data) return edit(data.edit);
  Object.assign(theatre, data);
  if (probe.hidden && probe.dataset.kind) {
    probe.hidden = false;
    (probe.dataset.kind === "debugger" ? mountDebugger : mountMoments)(probe, theatre, query);
    if (new URLSearchParams(location.search).has("was")) showDivergence(theatre, isFreshRerun);
  }
  theatre.dispatchEvent(new Event("picked" in data ? "pick" : "move"));
});

/** The part of an address that leads to what is on show. */
function fragment() {
  const { turn, step, isPlaying } = theatre.moment;
  const parts = Object.entries(isPlaying ? {} : { turn, step, ...theatre.picked }).filter(([, value]) => value !== undefined);
  return `#${[...parts, ...[...theatre.breaks].map((one) => ["break", one])].map((part) => part.join("=")).join("&")}`;
}

let timer = 0;
function record() {
  clearTimeout(timer);
  if (fragment() !== (location.hash || "#")) history.replaceState(null, "", fragment());
}
/** Browsers limit how often the address may change. */
function recordSoon() {
  clearTimeout(timer);
  timer = setTimeout(record, 200);
}
for (const type of ["move", "pick"]) theatre.addEventListener(type, recordSoon);
probe.addEventListener("change", record);
addEventListener("popstate", () => {
  clearTimeout(timer);
  [theatre.picked, theatre.moment] = [linkedUnit(), { turn: Number(linked().get("turn")), step: Number(linked().get("step")), isPlaying: false }];
  theatre.dispatchEvent(new Event("pick"));
  theatre.goTo(theatre.moment.turn, theatre.moment.step);
});

/** @param {{ seat: number, line: number }} place */
function edit({ seat, line }) {
  const link = find("#names", HTMLElement).children[seat]?.querySelector("a");
  if (link) location.assign(`${link.pathname}${link.search}&line=${line}${fragment()}`);
}

// A rerun comes back to the same moment.
for (const link of find("#names", HTMLElement).getElementsByTagName("a")) link.addEventListener("click", () => (link.hash = fragment()));
frame.addEventListener("load", () => frame.focus({ preventScroll: true }));

const copy = find("#copy", HTMLButtonElement);
copy.addEventListener("click", async () => {
  record();
  const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  copy.textContent = isCopied ? "Copied" : "It is in the address bar";
  setTimeout(() => (copy.textContent = "Copy link"), 2000);
});

// Asked for first, so that a refusal is shown here. The server keeps the film for the frame.
ask(address).then(
  (response) => {
    response.body?.cancel();
    Object.assign(frame, { src: address + location.hash, hidden: false });
    status.hidden = true;
  },
  (cause) => Object.assign(status, { className: "problem", textContent: wordsOf(cause) }),
);
