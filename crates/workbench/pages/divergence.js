// Tells where a rerun first differs from the match before the edit.

import { who } from "pages/moments.js";
import { ask, wordsOf } from "pages/page.js";
import { element } from "viewer/dom.js";

/**
 * @import { Moment } from "pages/moments.js"
 * @typedef {Moment & { step: number, was: string | null, what: "answer" | "faults" | "question" | "position" }} Divergence
 */

/** @param {string | null} text */
const code = (text) => element("code", {}, text ?? "nothing");

/** @type {(found: Divergence, link: HTMLElement) => (Node | string)[]} */
function words(found, link) {
  switch (found.what) {
    case "answer":
      return ["The first decision that differs is in ", link, `: ${who(found)} answers `, code(found.answer), ", where it answered ", code(found.was), "."];
    case "faults":
      return ["The first difference is in ", link, `: ${who(found)} `, ...(found.faults.length > 0 ? ["now has ", code(found.faults[0].split("\n")[0])] : ["no longer has a fault"]), "."];
    case "question":
      return ["The matches part in ", link, ", before any decision differs. The edit has changed what the bots are asked, as a new species does."];
    default:
      return ["The first move or write that differs is in ", link, "."];
  }
}

/**
 * @param {Theatre} theatre
 * @param {boolean} jumps Whether to go there at once. A link to a certain turn stays at that turn.
 */
export async function showDivergence(theatre, jumps) {
  const rerun = new URLSearchParams(location.search);
  const banner = element("p", { class: "card", id: "divergence" }, "Looking for the first decision that differs…");
  document.querySelector("iframe")?.before(banner);
  if (rerun.has("was_edition")) {
    return banner.replaceChildren(`The rules have changed, from the ${rerun.get("was_edition")} edition to ${rerun.get("edition")}, so the decisions cannot be compared.`);
  }
  try {
    /** @type {Divergence | null} */
    const found = await (await ask(`divergence?${rerun}`)).json();
    if (!found) return banner.replaceChildren("Every decision is the same as before the edit.");
    const jump = () => {
      if (typeof found.unit === "number") theatre.picked = { seat: found.seat, unit: found.unit };
      // Where a turn has a frame for each question, turn 0 begins with that of the opening position.
      theatre.goTo(found.turn, found.unit === null ? found.step + Number(found.turn === 0) : 0);
    };
    banner.replaceChildren(...words(found, Object.assign(element("button", { class: "link" }, `turn ${found.turn}`), { onclick: jump })));
    if (jumps) jump();
  } catch (cause) {
    Object.assign(banner, { className: "problem", textContent: wordsOf(cause) });
  }
}
