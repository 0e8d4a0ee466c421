// The latest actions, newest first, each with what was logged and what went wrong.

import { element, swatch } from "viewer/dom.js";
import { positionAt, resultOf } from "game/position.js";
import { meter } from "game/roster.js";

/** @import { Position, Scene } from "game/position.js" */

const ACTIONS_SHOWN = 24;
/** Earlier actions show only so many lines of their logs. */
const LINES_PREVIEWED = 2;
const LONGEST_PREVIEW = 120;
/** A long log goes in blocks of about so many characters, so that the browser can skip those out of sight. */
const BLOCK_LENGTH = 2000;

export class ActionLog {
  /** @param {Stage<Scene>} stage */
  constructor(stage) {
    this.stage = stage;
    this.element = element("ol", { class: "account", tabindex: "-1", "aria-label": "Latest actions, newest first" });
    this.current = 0;
    // Pauses, or the action under the mouse could be gone before the click ends.
    this.element.addEventListener("mousedown", () => stage.seek(this.current));
  }

  /**
   * @param {number} current
   * @param {number | null} highlighted
   */
  show(current, highlighted) {
    const { film, seats } = this.stage;
    const focused = this.element.contains(document.activeElement) ? document.activeElement : null;
    const items = [];
    for (let frame = current; frame >= 0 && frame > current - ACTIONS_SHOWN; frame--) {
      const position = positionAt(film, frame);
      const { act } = position;
      const fading = act && highlighted !== null && ![act.seat, act.shot?.hit].includes(highlighted) ? " faded" : "";
      if (act && (frame === current || film.turns[frame] !== film.turns[frame + 1])) {
        const who = element("span", { class: "who" }, swatch(seats[act.seat]), element("b", {}, seats[act.seat].name));
        const when = element("span", { class: "muted" }, `turn ${film.turns[frame]}`);
        items.push(element("li", { class: `turn${fading}` }, who, when));
      }
      const item = element("li", { class: `action${fading}` }, ...this.renderAction(frame, position, frame === current));
      item.dataset.frame = String(frame);
      if (frame === current) item.ariaCurrent = "step";
      (frame === current ? item.querySelector("button") : item)?.addEventListener("click", () => this.stage.seek(frame));
      items.push(item);
    }
    this.element.replaceChildren(...items);
    if (current !== this.current) this.element.scrollTop = 0;
    this.current = current;
    const again = (focused?.matches(".said") && this.element.querySelector(".said[tabindex]")) || (focused && this.element.querySelector("button"));
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }

  /**
   * @param {number} frame
   * @param {Position} position
   * @param {boolean} isInFull
   */
  renderAction(frame, position, isInFull) {
    const { film } = this.stage;
    const { act } = position;
    const ownEvent = film.remarks[frame].find(({ kind, seat }) => kind === "event" && seat === act?.seat);
    const otherwise = act ? "gives no valid order" : frame === 0 ? "The match begins" : "The match is over";
    const headline = element("button", { type: "button", tabindex: isInFull ? "0" : "-1" }, element("span", {}, ownEvent?.text ?? otherwise));
    headline.dataset.result = resultOf(position, film.scene) ?? "";
    if (act) headline.append(meter("ap", act.ap[1], film.scene.ap));

    const said = film.remarks[frame].filter((remark) => remark !== ownEvent);
    const lines = (isInFull ? joined(said, BLOCK_LENGTH) : previewed(said)).map(({ kind, seat, text }) => {
      const speaker = seat === null || seat === act?.seat ? [] : [swatch(this.stage.seats[seat])];
      return element("div", { class: `said-${kind}` }, ...speaker, element("span", {}, text));
    });
    if (lines.length === 0) return [headline];
    return [headline, element("div", { class: "said", ...(isInFull && { tabindex: "0" }) }, ...lines)];
  }
}

/**
 * Makes one remark of each run of a bot's logs, which is far quicker to lay out.
 * @param {Remark[]} remarks
 * @param {number} fullLength A run of so many characters takes no more.
 */
function joined(remarks, fullLength) {
  /** @type {Remark[]} */
  const runs = [];
  for (const remark of remarks) {
    const last = runs.at(-1);
    const follows = remark.kind === "log" && last?.kind === "log" && last.seat === remark.seat;
    if (follows && last.text.length < fullLength) last.text += `\n${remark.text}`;
    else runs.push({ ...remark });
  }
  return runs;
}

/**
 * The first lines of each run of logs, and the first line of anything else.
 * @param {Remark[]} remarks
 * @returns {Remark[]}
 */
function previewed(remarks) {
  return joined(remarks, Infinity).flatMap((remark) => {
    const lines = remark.text.split("\n");
    const shown = lines.slice(0, remark.kind === "log" ? LINES_PREVIEWED : 1);
    const preview = shown.map((line) => ({ ...remark, text: line.slice(0, LONGEST_PREVIEW) }));
    const hidden = lines.length - shown.length;
    if (hidden === 0 || remark.kind !== "log") return preview;
    return [...preview, { ...remark, kind: "event", text: `and ${hidden} more ${hidden === 1 ? "line" : "lines"}` }];
  });
}
