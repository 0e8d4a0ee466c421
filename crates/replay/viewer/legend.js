// The entries with their scores. Pointing at one, or pressing it, singles it out.

import { element, swatch } from "viewer/dom.js";

const MOST_IN_ONE_COLUMN = 4;


/** @param {number} score */
const figure = (score) => String(Number(Math.abs(score) < 0.01 ? score.toPrecision(3) : score.toFixed(3)));

export class Legend {
  /** @type {number | null} */
  pressed = null;
  /** @type {number | null} */
  #pointed = null;

  /**
   * @param {HTMLElement} holder
   * @param {Facts["seats"]} finals
   * @param {Pick<Renderer, "measure" | "lowestWins">} renderer
   * @param {() => void} onChange
   */
  constructor(holder, finals, { measure, lowestWins }, onChange) {
    const order = [...finals.keys()].sort((a, b) => (finals[b].score - finals[a].score) * (lowestWins ? -1 : 1));
    this.rows = finals.map(({ name, faults }, seat) => {
      const [colour, score] = [element("span"), element("span", { class: "score" })];
      const warning = faults > 0 ? [element("span", { class: "faults" }, `${faults} fault${faults > 1 ? "s" : ""}`)] : [];
      const button = element("button", { title: name }, colour, element("span", { class: "name" }, name), ...warning, score);
      button.addEventListener("click", () => {
        [this.pressed, this.#pointed] = [this.pressed === seat ? null : seat, null];
        onChange();
      });
      for (const type of /** @type {const} */ (["pointerenter", "pointerleave"])) {
        button.addEventListener(type, (event) => {
          this.#pointed = type === "pointerenter" && event.pointerType === "mouse" ? seat : null;
          onChange();
        });
      }
      return { button, colour, score };
    });
    const items = this.rows.map(({ button }) => element("li", {}, button));
    const best = finals[order[0]].score;
    const winners = finals.filter(({ score }) => score === best).map(({ name }) => name);
    const verdict = winners.length === 1 ? `${winners[0]} wins` : winners.length === finals.length ? "A draw" : `${winners.join(", ")} tie`;
    const scores = order.map((seat) => `${finals[seat].name} ${figure(finals[seat].score)}`);
    this.result = element("p", { id: "result", class: "card" }, element("b", {}, verdict), `, scoring ${figure(best)}. `, element("span", { class: "muted" }, scores.join(" · ")));
    holder.append(
      element("h2", {}, "Entries", element("span", { class: "muted" }, measure)),
      element("ol", finals.length > MOST_IN_ONE_COLUMN ? { class: "crowded" } : {}, ...items),
    );
  }

  get highlighted() {
    return this.#pointed ?? this.pressed;
  }

  /** @param {Seat[]} seats */
  paint(seats) {
    this.rows.forEach(({ colour }, seat) => colour.replaceChildren(swatch(seats[seat])));
  }

  /**
   * @param {number[] | null} scores
   * @param {boolean} isOver
   */
  show(scores, isOver) {
    this.rows.forEach(({ button, score }, seat) => {
      button.ariaPressed = String(this.pressed === seat);
      const text = scores ? figure(scores[seat]) : "";
      if (score.textContent !== text) score.textContent = text;
    });
    this.result.hidden = !isOver;
  }
}
