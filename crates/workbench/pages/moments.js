// What a hosted bot was asked in the turn on show and what it answered; and where a rerun first differs.

import { ask, latest, pause } from "pages/page.js";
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
 * @property {boolean} [is_own] Whether the log and the faults are its unit's alone.
 */

const MOST_LOG_LINES = 200;

/** @param {Moment} moment */
export function who({ seat, unit }) {
  return `${document.querySelectorAll("#names b")[seat].textContent}${unit === null ? "" : `, number ${unit}`}`;
}

/** @type {(title: string, text: string, kind?: string) => HTMLElement[]} */
const field = (title, text, kind = "") => (text ? [element("dt", {}, title), element("dd", { class: kind }, element("pre", {}, text))] : []);

/** @type {(value: unknown) => string} */
function inWords(value) {
  if (typeof value !== "object" || value === null) return String(value);
  const items = Array.isArray(value) ? value.map(inWords) : Object.entries(value).map(([key, item]) => `${key} ${inWords(item)}`);
  return items.length > 0 ? `(${items.join(", ")})` : "none";
}

/**
 * Messages that are JSON calls, with each argument on a line. Any other input has no such form.
 * @param {string} input
 */
function readable(input) {
  try {
    const calls = input.split("\n").map((line) => JSON.parse(line));
    return calls.flatMap(({ call, arguments: values }) => [call.trim(), ...Object.entries(values).map(([key, value]) => `  ${key}: ${inWords(value)}`)]).join("\n");
  } catch {
    return "";
  }
}

/** @param {Moment} moment */
function describe(moment) {
  const shared = moment.unit === null || moment.is_own ? "" : " of the whole entry";
  const more = moment.log.length > MOST_LOG_LINES ? [`… and ${moment.log.length - MOST_LOG_LINES} more lines`] : [];
  return element(
    "dl",
    { class: "moment" },
    ...field(`Input of ${who(moment)}`, readable(moment.input) || moment.input, moment.unit === null ? "" : "grid"),
    ...field("As it was sent", readable(moment.input) && moment.input, "muted"),
    ...field("Answer", moment.answer ?? "No answer", "answer"),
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
    const [{ turn }, { born = 0, gone = Infinity } = {}] = [theatre.moment, theatre.picked ?? undefined];
    if (turn >= gone) return say(`It died in turn ${gone - 1}.`);
    if (turn < born) return say(`It is born in turn ${born - 1}.`);
    holder.style.minHeight = `${holder.offsetHeight}px`;
    say("Loading…");
    await pause(120, signal);
    /** @type {Moment[]} */
    const moments = await (await ask(`moments?${query}&${wanted}`, { signal })).json();
    if (moments.length > 0) holder.replaceChildren(...moments.map(describe));
    else say(theatre.picked?.unit === undefined ? "Nothing to show: pick a piece in the replay's panel, or go to another turn." : "It was asked nothing in this turn.");
  }, say);
  const refresh = () => {
    const { moment, picked } = theatre;
    const wanted = moment.isPlaying ? "" : `turn=${moment.turn}&seat=${picked?.seat ?? ""}&unit=${picked?.unit ?? ""}&born=${picked?.born ?? ""}`;
    if (wanted !== shown || holder.childElementCount === 0) show((shown = wanted));
  };
  for (const type of ["move", "pick"]) theatre.addEventListener(type, refresh);

  if (theatre.picked) theatre.goTo(theatre.moment.turn, theatre.moment.step);

}
