// A fight's page: the embedded replay, and under it the game's way of looking inside.

import { mountDebugger } from "pages/debugging.js";
import { mountMoments } from "pages/moments.js";
import { ask, find, wordsOf } from "pages/page.js";

const query = find("main", HTMLElement).dataset.query ?? "";
const [frame, status, probe] = [find("iframe", HTMLIFrameElement), find("#status", HTMLElement), find("#probe", HTMLElement)];
const address = `replay?${query}&embedded`;
const linked = new URLSearchParams(location.hash.slice(1));

/** @type {Theatre} */
const theatre = Object.assign(new EventTarget(), {
  picked: linked.has("unit") ? { seat: Number(linked.get("seat")), unit: Number(linked.get("unit")) } : null,
  moment: { turn: 0, step: 0, isPlaying: true },
  /** @type {Theatre["goTo"]} */
  goTo: (turn, step = 0) => frame.contentWindow?.postMessage({ turn, step, picked: theatre.picked }, "/"),
});

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  if ("height" in data) return frame.style.setProperty("--content-height", `${data.height}px`);
  Object.assign(theatre, data);
  if (probe.hidden && probe.dataset.kind) {
    probe.hidden = false;
    (probe.dataset.kind === "debugger" ? mountDebugger : mountMoments)(probe, theatre, query);
  }
  theatre.dispatchEvent(new Event("picked" in data ? "pick" : "move"));
});

/** The part of an address that leads to what is on show. */
function fragment() {
  const { turn, step, isPlaying } = theatre.moment;
  return `#${Object.entries(isPlaying ? {} : { turn, step, ...theatre.picked }).map((part) => part.join("=")).join("&")}`;
}

// A rerun comes back to the same moment.
for (const link of find("#names", HTMLElement).getElementsByTagName("a")) link.addEventListener("click", () => (link.hash = fragment()));
frame.addEventListener("load", () => frame.focus({ preventScroll: true }));

const copy = find("#copy", HTMLButtonElement);
copy.addEventListener("click", async () => {
  history.replaceState(null, "", fragment());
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
