// Steps through one bot's trace.

import { nextBreak } from "game/history.js";
import { botName, opponentListing, ownListing, variables } from "game/listings.js";
import { element } from "viewer/dom.js";

const EVENTS = /** @type {const} */ (["fires", "overwritten"]);

/**
 * @param {Probe<BotTrace>} probe
 */
export function mount({ holder, trace, goTo, follow, breaks }) {
  /** It is -1 before the first turn. */
  let index = 0;
  const boxes = trace.code[0].map((_, line) => {
    const [fires, overwritten] = ["fires", "is overwritten"].map((event, kind) => {
      const [box, name] = [element("input", { type: "checkbox", "aria-label": `Break when line ${line} ${event}` }), `${EVENTS[kind]}:${line}`];
      box.addEventListener("change", () => (box.checked ? breaks.add(name) : breaks.delete(name)));
      return Object.assign(box, { checked: breaks.has(name) });
    });
    return { fires, overwritten };
  });
  const status = element("span", { class: "muted", role: "status" });
  /** @param {1 | -1} way */
  const run = (way) => {
    const [fires, overwritten] = EVENTS.map((event) => new Set([...boxes.keys()].filter((line) => boxes[line][event].checked)));
    const found = nextBreak(trace, index, way, { fires, overwritten });
    if (found !== null) return goTo(found + 1);
    status.textContent = fires.size + overwritten.size > 0 ? "No break is hit that way." : "Tick a box beside a line first.";
  };
  /** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, onclick) => Object.assign(element("button", {}, label), { onclick });
  const [back, forward] = [button("◂ Step", () => goTo(index)), button("Step ▸", () => goTo(index + 2))];
  const turnField = element("input", { type: "number", min: "0", max: String(trace.steps.length) });
  turnField.addEventListener("change", () => goTo(Math.round(turnField.valueAsNumber) || 0));
  const botField = element("input", { type: "number", min: "0", max: String(trace.entries.length - 1), value: String(trace.bot) });
  botField.addEventListener("change", () => botField.value && botField.reportValidity() && follow(botField.valueAsNumber, index + 1));
  const controls = [button("◂◂ Last break", () => run(-1)), back, forward, button("Next break ▸▸", () => run(1))];
  const [summary, own, opponent] = [element("p", { class: "story" }), element("div"), element("div")];
  holder.replaceChildren(
    element("div", { class: "row" }, ...controls, element("label", {}, "Turn", turnField), element("label", {}, "Bot", botField), status),
    summary,
    element("div", { class: "listings" }, own, opponent),
  );

  /** @param {number} turn */
  const show = (turn) => {
    index = Math.max(0, Math.min(trace.steps.length, turn)) - 1;
    const step = trace.steps[index];
    [turnField.valueAsNumber, status.textContent] = [index + 1, ""];
    [back.disabled, forward.disabled] = [index < 0, index === trace.steps.length - 1];
    if (index < 0) {
      summary.replaceChildren("No turn has been played yet.");
      own.replaceChildren(element("h3", {}, `Before turn 1, ${botName(trace, trace.bot)} has its own code`), ownListing(trace, index, boxes, follow));
      return opponent.replaceChildren();
    }
    const why = step.values[step.line] === "t" ? `Line ${step.line} fires` : `No condition is true, so C picks line ${step.line}`;
    summary.replaceChildren(...step.suffered.map((event) => `Before this, ${event}. `), element("b", {}, why), `: ${step.did.replaceAll("`", "")}.`);
    own.replaceChildren(
      element("h3", {}, `In turn ${index + 1}, ${botName(trace, trace.bot)} is at (${step.at.join(", ")})`),
      element("p", { class: "note muted" }, `As it begins its move, and scans from line ${trace.start}. The replay shows the end of the turn.`),
      variables(step.variables),
      ownListing(trace, index, boxes, follow),
    );
    opponent.replaceChildren(...opponentListing(trace, step.opponent, () => follow(step.opponent?.bot ?? trace.bot, index + 1)));
  };
  return { unit: trace.bot, show };
}
