// The questions and answers of one frame.

import { element, swatch } from "viewer/dom.js";

/** @typedef {[seat: number, question: string, answer: string | null, fault: string | null]} Call */

const MOST_SHOWN = 200;

/**
 * @param {HTMLElement} holder
 * @param {Call[]} calls
 * @param {boolean} isCut Whether the replay had no room for more.
 * @param {Seat[]} seats
 * @param {number | null} highlighted
 */
export function showCalls(holder, calls, isCut, seats, highlighted) {
  const wanted = calls.filter(([seat]) => highlighted === null || seat === highlighted);
  const items = wanted.slice(0, MOST_SHOWN).map(([seat, question, answer, fault]) => {
    const outcome = fault ? [" ", element("b", { class: "failed" }, fault)] : answer === null ? [] : [" answers ", element("code", { class: "answer" }, answer)];
    const who = element("div", {}, swatch(seats[seat]), " ", element("b", {}, seats[seat].name), ...outcome);
    return element("li", {}, who, element("code", { class: "muted" }, question));
  });
  const notes = [
    wanted.length > MOST_SHOWN && `… and ${wanted.length - MOST_SHOWN} more. Pick an entry to see only its own.`,
    isCut && "The replay has no room for more calls. The workbench shows them all.",
    !isCut && wanted.length === 0 && "Nothing was asked in this turn.",
  ];
  items.push(...notes.flatMap((note) => (note ? [element("li", { class: "muted" }, note)] : [])));
  holder.replaceChildren(element("h2", {}, "Questions and answers"), element("ol", { class: "calls" }, ...items));
}
