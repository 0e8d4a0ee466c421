// Any JSON, laid out to be read.

import { element, swatch } from "viewer/dom.js";

const MOST_ROWS = 200;
const MOST_CELLS = 4000;
const LONGEST_TEXT = 20_000;

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(value: unknown) => boolean} */
const isSimple = (value) => typeof value !== "object" || value === null;

/** @type {(value: unknown) => string} */
function inline(value) {
  if (typeof value === "number") return String(Number(value.toPrecision(Number.isInteger(value) ? 21 : 7)));
  if (Array.isArray(value)) return value.map((item) => (isSimple(item) ? inline(item) : `(${inline(item)})`)).join(", ");
  if (isRecord(value)) return Object.entries(value).map(([key, item]) => `${key}: ${isSimple(item) ? inline(item) : `(${inline(item)})`}`).join(", ");
  return value === null ? "–" : String(value);
}

/** @type {(text: string, most?: number) => string} */
const cut = (text, most = LONGEST_TEXT) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** @type {(value: unknown) => HTMLElement} */
const cell = (value) => element("td", typeof value === "number" ? { class: "number" } : {}, cut(inline(value), 300));

/** @type {(titles: string[] | null, rows: HTMLElement[][]) => HTMLElement} */
function table(titles, rows) {
  const head = titles ? [element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)))] : [];
  return element("table", {}, ...head, ...rows.map((cells) => element("tr", {}, ...cells)));
}

/** @type {(value: unknown) => HTMLElement} */
function block(value) {
  if (typeof value === "string" && value.includes("\n")) return element("pre", {}, cut(value));
  if (Array.isArray(value) && value.length > 1 && value.length <= MOST_ROWS) {
    if (value.every((row) => typeof row === "string" && row.length > 2 && row.length === value[0].length)) return element("pre", {}, cut(value.join("\n")));
    if (value.every(Array.isArray) && value.flat().length <= MOST_CELLS) return table(null, value.map((row) => row.map(cell)));
    const keys = value.every(isRecord) ? [...new Set(value.flatMap(Object.keys))] : [];
    if (keys.length > 0 && keys.length * value.length <= MOST_CELLS) return table(keys, value.map((row) => keys.map((key) => cell(row[key] ?? null))));
  }
  return element("span", {}, cut(inline(value)));
}

/**
 * A list with an item for each seat becomes a column of a table of the seats.
 * @param {unknown} value
 * @param {Seat[]} seats
 * @param {number | null} highlighted
 */
export function describe(value, seats, highlighted) {
  if (!isRecord(value)) return [block(value)];
  /** @type {[string, unknown[]][]} */
  const columns = [];
  const others = [];
  for (const [key, item] of Object.entries(value).slice(0, MOST_ROWS)) {
    const isBySeat = Array.isArray(item) && item.length === seats.length && !/board|grid|map/i.test(key);
    if (!isBySeat) others.push(element("dt", {}, key), element("dd", {}, block(item)));
    else if (item.every(isRecord)) columns.push(...Object.keys(item[0]).slice(0, 20).map((field) => /** @type {[string, unknown[]]} */ ([field, item.map((own) => own[field] ?? null)])));
    else columns.push([key, item]);
  }
  const rows = seats.map((seat, index) => [
    element("th", { scope: "row", class: index === highlighted ? "picked" : "" }, swatch(seat), " ", seat.name),
    ...columns.map(([, items]) => cell(items[index])),
  ]);
  return [...(others.length > 0 ? [element("dl", {}, ...others)] : []), ...(columns.length > 0 ? [table(["", ...columns.map(([key]) => key)], rows)] : [])];
}
