// How each fighter stands, a line each.

import { element, swatch } from "viewer/dom.js";
import { FACINGS } from "game/position.js";

/** @import { Position, Scene } from "game/position.js" */

/**
 * A row of pips.
 * @param {"life" | "shield" | "ap"} kind
 * @param {number} points
 * @param {number} most
 */
export function meter(kind, points, most) {
  const pips = Array.from({ length: most }, (_, index) => element("i", index < points ? { class: "full" } : {}));
  return element("span", { class: `pips ${kind}` }, ...pips);
}

export class Roster {
  /**
   * @param {Stage<Scene>} stage
   * @param {(seat: number) => void} onPick
   */
  constructor(stage, onPick) {
    this.stage = stage;
    this.rows = stage.seats.map((_, seat) => {
      const row = element("button", { type: "button", class: "fighter" });
      row.addEventListener("click", () => onPick(seat));
      return row;
    });
    const headings = ["Bot", "Life", "Shield", "AP"].map((heading) => element("span", {}, heading));
    const head = element("div", { class: "headings muted", "aria-hidden": "true" }, ...headings);
    this.element = element("div", { class: "roster", role: "group", "aria-label": "Fighters" }, head, ...this.rows);
  }

  /**
   * @param {Position} position
   * @param {number | null} highlighted
   * @param {number | null} picked
   */
  show({ fighters, act }, highlighted, picked) {
    const { seats, film } = this.stage;
    fighters.forEach(({ x, y, direction, life, shield }, seat) => {
      const [row, { name }] = [this.rows[seat], seats[seat]];
      const points = act?.seat === seat ? act.ap[1] : null;
      row.replaceChildren(element("span", { class: "who" }, swatch(seats[seat]), element("b", {}, name)));
      if (life > 0) {
        row.append(
          element("span", { class: "health" }, meter("life", life, film.scene.life), String(life)),
          meter("shield", shield, film.scene.shield),
          points === null ? "" : meter("ap", points, film.scene.ap),
        );
        row.title = `${name}: life ${life}, shield ${shield}, on (${x}, ${y}), facing ${FACINGS[direction]}`;
        if (points !== null) row.title += `, action points ${points}`;
      } else {
        const deathText = `fell in turn ${film.turns[film.scores.findIndex((scores) => scores[seat] === 0)]}`;
        row.append(element("span", { class: "fate muted" }, deathText));
        row.title = `${name}: ${deathText}`;
      }
      row.ariaLabel = row.title;
      row.ariaPressed = String(seat === picked);
      row.classList.toggle("acting", points !== null);
      row.classList.toggle("fallen", life === 0);
      row.classList.toggle("faded", highlighted !== null && highlighted !== seat);
    });
  }
}
