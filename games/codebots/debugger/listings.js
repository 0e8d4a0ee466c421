// The bot's own 24 lines, and its opponent's.

import { codeAt } from "game/history.js";
import { element } from "viewer/dom.js";

/** @type {Record<string, string>} */
const VALUES = { t: "true", f: "false", x: "fails" };

/** @type {(trace: BotTrace, bot: number) => string} */
export const botName = (trace, bot) => `bot ${bot} (${trace.names[trace.entries[bot]]})`;

/** @param {number[]} values */
export function variables(values) {
  return element("p", { class: "variables" }, ...values.map((value, index) => element("span", {}, `${"ABCDE"[index]} `, element("b", {}, String(value)))));
}

/** @type {(trace: BotTrace, code: Lines, line: number) => HTMLElement} */
function source({ texts }, code, line) {
  const condition = texts[1][code[1][line]];
  return element("code", {}, element("span", { class: "condition" }, condition && `${condition}: `), texts[0][code[0][line]]);
}

/** @type {(titles: string[], rows: HTMLElement[], kind: string) => HTMLElement} */
function table(titles, rows, kind) {
  const head = element("thead", {}, element("tr", {}, ...titles.map((title) => element("th", {}, title))));
  return element("table", { class: `listing ${kind}` }, head, element("tbody", {}, ...rows));
}

/**
 * @param {BotTrace} trace
 * @param {number} index It is -1 before the first turn.
 * @param {Record<"fires" | "overwritten", HTMLInputElement>[]} breakBoxes For each line.
 * @param {Probe["follow"]} follow
 */
export function ownListing(trace, index, breakBoxes, follow) {
  const [step, { code, writes }] = [trace.steps[index], codeAt(trace, index)];
  /** @param {Write} write */
  const describeWrite = ({ part, turn, writer, writerLine, origin }) => {
    const link = element("button", { class: "link" }, writer === trace.bot ? "itself" : botName(trace, writer));
    link.addEventListener("click", () => follow(writer, turn));
    const rest = ` in turn ${turn}, at its line ${writerLine}; ${trace.names[origin]}'s code`;
    return element("div", { class: "credit" }, `${part} by `, link, rest);
  };
  const rows = breakBoxes.map(({ fires, overwritten }, line) => {
    const changes = [writes[1][line], writes[0][line]].filter((write) => write !== undefined);
    const value = trace.texts[1][code[1][line]] ? (VALUES[step?.values[line]] ?? "") : "";
    const kinds = [line === step?.line && "running", changes.length > 0 && "changed", changes.some(({ seen }) => seen === index) && "fresh"];
    return element(
      "tr",
      { class: kinds.filter(Boolean).join(" ") },
      element("th", { scope: "row" }, `${line === step?.line ? "▶ " : ""}${line}`),
      element("td", { class: `value ${value}` }, value),
      element("td", { class: "source" }, source(trace, code, line), ...changes.map(describeWrite)),
      element("td", { class: "box" }, fires),
      element("td", { class: "box" }, overwritten),
    );
  });
  return table(["Line", "Value", "Code", "Break: fires", "Break: written"], rows, "own");
}

/**
 * @param {BotTrace} trace
 * @param {Step["opponent"]} opponent
 * @param {() => void} onclick
 */
export function opponentListing(trace, opponent, onclick) {
  if (!opponent) return [element("h3", {}, "No opponent"), element("p", { class: "muted" }, "The cell ahead is empty.")];
  const rows = opponent.code[0].map((_, line) =>
    element("tr", {}, element("th", { scope: "row" }, String(line)), element("td", { class: "source" }, source(trace, opponent.code, line))),
  );
  return [
    element("h3", {}, "It faces ", Object.assign(element("button", { class: "link" }, botName(trace, opponent.bot)), { onclick })),
    variables(opponent.variables),
    table(["OLine", `As seen through its offset of ${opponent.offset}`], rows, "opponent"),
  ];
}
