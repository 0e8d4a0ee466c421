// Fetches a unit's trace, and keeps the game's debugger and the replay at the same turn.

import { ask, latest } from "pages/page.js";
import { element } from "viewer/dom.js";

/** While the replay plays. */
const MILLISECONDS_BETWEEN_UPDATES = 250;

/**
 * @param {HTMLElement} card
 * @param {Theatre} theatre
 * @param {string} query
 */
export function mountDebugger(card, theatre, query) {
  /** @type {((turn: number) => void) | null} */
  let show = null;
  const start = element("button", { class: "primary" }, "Debug a bot");
  const holder = element("div", {}, element("p", { class: "row" }, start, "or click one in the replay, to step through its code."));
  card.append(element("h2", {}, "Debugger"), holder);

  const open = latest(
    async (signal, /** @type {number | undefined} */ unit, /** @type {number} */ turn) => {
      holder.ariaBusy = "true";
      // A variable, as only the page's import map knows the game.
      const module = "game/debugger.js";
      const [{ mount }, trace] = await Promise.all([import(module), (await ask(`trace?${query}&unit=${unit ?? ""}`, { signal })).json()]);
      signal.throwIfAborted();
      /** @type {Probe} */
      const probe = { holder, trace, goTo: theatre.goTo, follow: (next, turn) => (theatre.mark(), open(next, turn)), breaks: theatre.breaks };
      holder.ariaBusy = "false";
      const shown = mount(probe);
      show = shown.show;
      shown.show(turn);
      theatre.picked = { seat: 0, unit: shown.unit };
      theatre.goTo(turn);
    },
    (words) => {
      [theatre.picked, holder.ariaBusy] = [null, "false"];
      holder.replaceChildren(element("pre", { class: "problem" }, words), element("p", { class: "row" }, start));
    },
  );
  const openPicked = () => open(theatre.picked?.unit, theatre.moment.turn);
  start.addEventListener("click", () => open(theatre.picked?.unit, Math.max(1, theatre.moment.turn)));
  theatre.addEventListener("pick", () => theatre.picked && openPicked());
  let shownAt = 0;
  theatre.addEventListener("move", () => {
    if (theatre.moment.isPlaying && performance.now() - shownAt < MILLISECONDS_BETWEEN_UPDATES) return;
    shownAt = performance.now();
    show?.(theatre.moment.turn);
  });
  if (theatre.picked) openPicked();
}
