// The faults of the entry that is pressed in the legend, each leading to its turn.

import { element } from "viewer/dom.js";

/**
 * Each fault that the film spells out, with its frame.
 * @param {Film} film
 */
export const faultsIn = (film) => film.remarks.flatMap((remarks, frame) => remarks.filter(({ kind }) => kind === "fault").map((fault) => ({ ...fault, frame })));

/**
 * Gives a function that lists one seat's faults.
 * @param {HTMLElement} holder
 * @param {Pick<Stage, "film" | "seats" | "seek">} stage
 * @param {((seat: number, line: number) => void) | null} edit Opens a seat's source, if this page can.
 */
export function mountFaults(holder, { film, seats, seek }, edit) {
  const faults = faultsIn(film);
  /** @type {number | null} */
  let shown = null;
  /** @type {(label: string, onclick: () => void) => HTMLElement} */
  const button = (label, onclick) => Object.assign(element("button", {}, label), { onclick });
  return (/** @type {number | null} */ seat) => {
    if (seat === shown) return;
    shown = seat;
    const own = faults.filter((fault) => fault.seat === seat);
    if (seat === null || own.length === 0) return holder.replaceChildren();
    const items = own.map(({ frame, turn, text }) => {
      const [, place, line] = text.match(/([^\s(]+\.(?:m?js|py):(\d+))/) ?? [];
      const source = edit && place ? [button(place, () => edit(seat, Number(line))), " "] : [];
      return element("li", { class: "fault" }, button(`Turn ${turn}`, () => seek(frame)), " ", ...source, element("span", { class: "words" }, text.split("\n")[0]));
    });
    holder.replaceChildren(element("h2", {}, `Faults of ${seats[seat].name}`), element("ol", { class: "remarks" }, ...items));
  };
}
