// What a hosted bot was asked in the turn on show and what it answered; and where a rerun first differs.

import { ask, latest, pause, wordsOf } from "pages/page.js";
import { element } from "viewer/dom.js";

/**
 * @typedef {object} Moment
 * @property {number} turn
 * @property {number} seat
 * @property {number | null} unit
 * @property {string} input
 * @property {string | null} answer
 * @property {string[]} log
 * @property {string[]} faults
 */

const MOST_LOG_LINES = 200;

/** @param {Moment} moment */
function who({ seat, unit }) {
  return `${document.querySelectorAll("#names b")[seat].textContent}${unit === null ? "" : `, number ${unit}`}`;
}

/** @type {(title: string, text: string, kind?: string) => HTMLElement[]} */
const field = (title, text, kind = "") => (text ? [element("dt", {}, title), element("dd", { class: kind }, element("pre", {}, text))] : []);

/** @param {Moment} moment */
function describe(moment) {
  const shared = moment.unit === null ? "" : " of the whole entry";
  const more = moment.log.length > MOST_LOG_LINES ? [`… and ${moment.log.length - MOST_LOG_LINES} more lines`] : [];
  return element(
    "dl",
    { class: "moment" },
    ...field(`Input of ${who(moment)}`, moment.input),
    ...field("Answer", moment.answer ?? "none", "answer"),
    ...field(`Log${shared}`, [...moment.log.slice(0, MOST_LOG_LINES), ...more].join("\n")),
    ...field(`Faults${shared}`, moment.faults.join("\n"), "fault"),
  );
}

/**
 * @param {HTMLElement} card
 * @param {Theatre} theatre
 * @param {string} query
 */
export function mountMoments(card, theatre, query) {
  const [title, holder] = [element("h2", {}, "Inputs and answers"), element("div", { id: "moments" })];
  card.append(title, holder);
  /** @param {string} words */
  const say = (words) => holder.replaceChildren(element("p", { class: "note muted" }, words));
  let shown = "";
  const show = latest(async (signal, /** @type {string} */ wanted) => {
    title.textContent = `Inputs and answers${wanted && ` in turn ${theatre.moment.turn}`}`;
    if (!wanted) return say("Pause the replay to see exactly what a bot was asked, and what it answered.");
    await pause(120, signal);
    /** @type {Moment[]} */
    const moments = await (await ask(`moments?${query}&${wanted}`, { signal })).json();
    if (moments.length > 0) holder.replaceChildren(...moments.map(describe));
    else say(theatre.picked?.unit === undefined ? "Nothing to show: pick a piece in the replay's panel, or go to another turn." : "It was asked nothing in this turn.");
  }, say);
  const refresh = () => {
    const { moment, picked } = theatre;
    const wanted = moment.isPlaying ? "" : `turn=${moment.turn}&seat=${picked?.seat ?? ""}&unit=${picked?.unit ?? ""}`;
    if (wanted !== shown || holder.childElementCount === 0) show((shown = wanted));
  };
  for (const type of ["move", "pick"]) theatre.addEventListener(type, refresh);

  if (theatre.picked) theatre.goTo(theatre.moment.turn, theatre.moment.step);

  const rerun = new URLSearchParams(location.search);
  if (rerun.has("was")) showDivergence(theatre, rerun);
}

/**
 * @param {Theatre} theatre
 * @param {URLSearchParams} rerun
 */
async function showDivergence(theatre, rerun) {
  const banner = element("p", { class: "card", id: "divergence" }, "Looking for the first decision that differs…");
  document.querySelector("iframe")?.before(banner);
  try {
    /** @type {(Moment & { step: number, was: string | null }) | null} */
    const found = await (await ask(`divergence?${rerun}`)).json();
    if (!found) return banner.replaceChildren("Every decision is the same as before the edit.");
    const jump = () => {
      if (found.unit !== null) theatre.picked = { seat: found.seat, unit: found.unit };
      // Turn 0 begins with the frame of the opening position.
      theatre.goTo(found.turn, found.unit === null ? found.step + Number(found.turn === 0) : 0);
    };
    const [now, then] = [found.answer, found.was].map((answer) => element("code", {}, answer ?? "nothing"));
    const link = Object.assign(element("button", { class: "link" }, `turn ${found.turn}`), { onclick: jump });
    banner.replaceChildren("The first decision that differs is in ", link, `: ${who(found)} answers `, now, ", where it answered ", then, ".");
    jump();
  } catch (cause) {
    Object.assign(banner, { className: "problem", textContent: wordsOf(cause) });
  }
}
