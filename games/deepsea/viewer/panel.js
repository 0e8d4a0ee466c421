// The card beside the board: the followed animal, and the population of each species.

import { element, swatch } from "viewer/dom.js";
import { icon } from "game/sprites.js";
import { SPECIES } from "game/drawing.js";

/** @import { Animal, Position, Scene } from "game/position.js" */

export class Panel {
  details = element("div", { class: "sea-followed" });
  populations = element("ul", { class: "sea-census" });
  hazards = element("p", { class: "muted sea-hazards" });
  deaths = element("table", { class: "sea-deaths" });

  /**
   * @param {Stage<Scene>} stage
   * @param {{ pickNext(): void, clear(): void }} actions
   */
  constructor(stage, { pickNext, clear }) {
    this.stage = stage;
    const next = element("button", { type: "button" }, "Pick next animal");
    this.clear = element("button", { type: "button" }, "Stop following");
    next.addEventListener("click", pickNext);
    this.clear.addEventListener("click", () => {
      clear();
      next.focus();
    });
    const buttons = element("div", { class: "sea-actions" }, next, this.clear);
    stage.panel.append(element("h2", {}, "Follow an animal"), this.details, buttons, this.populations, this.hazards, this.deaths);
  }

  /**
   * @param {Position} position
      * @param {Animal | null} picked
   * @param {number | undefined} gone The first frame after its death.
   */
  show(position, picked, gone) {
    const hint = element("p", { class: "muted" }, "In Layers, click or tap an animal to follow it through every view.");
    this.details.replaceChildren(...(picked ? this.describe(position, picked, gone) : [hint]));
    this.clear.hidden = picked === null;
    this.populations.replaceChildren(...this.count(position));
    const [jellyfish, shrimp] = position.shoals.slice(-2).map(({ count }) => count);
    this.hazards.textContent = `Hazards left: nets ${position.nets.length}, jellyfish ${jellyfish}, shrimp ${shrimp}`;
    this.showDeaths(position);
  }

  /** @param {Position} position */
  showDeaths({ counts }) {
    const { seats, film } = this.stage;
    if (!film.scene.figures) return;
    const titles = film.scene.figures.map((name) => element("th", {}, name.replace("lost_to_", "")));
    const rows = seats.map((seat, index) => element("tr", {}, element("th", { title: seat.name, "aria-label": seat.name }, swatch(seat)), ...counts[index].map((count) => element("td", {}, String(count)))));
    this.deaths.replaceChildren(element("caption", {}, "Births so far, and deaths by cause"), element("tr", {}, element("td"), ...titles), ...rows);
  }

  /**
   * @param {Position} position
      * @param {Animal} animal
   * @param {number | undefined} gone
   */
  describe(position, animal, gone) {
    const { seats, film } = this.stage;
    const [seat, place] = [seats[animal.seat], position.find(animal)];
    const absence = position.frame < animal.birthFrame ? "not yet born" : `dead since turn ${(gone ?? 0) - 1}`;
    const facts = {
      Species: film.scene.shoals[animal.seat],
      Id: String(animal.id),
      Position: place ? `x ${place.x}, y ${place.y}, layer ${place.z}` : absence,
      Born: animal.birthFrame > 0 ? `turn ${animal.birthFrame - 1}` : "before the match",
    };
    const rows = Object.entries(facts).flatMap(([term, fact]) => [element("dt", {}, term), element("dd", {}, fact)]);
    return [element("p", {}, swatch(seat), " ", element("b", {}, seat.name)), element("dl", {}, ...rows)];
  }

  /** @param {Position} position */
  count(position) {
    const { seats, film } = this.stage;
    return SPECIES.flatMap(([kind, name]) => {
      const members = [...seats.keys()].filter((seat) => film.scene.shoals[seat] === kind);
      if (members.length === 0) return [];
      const alive = members.reduce((sum, seat) => sum + position.shoals[seat].count, 0);
      const swatches = element("span", { class: "sea-members" }, ...members.map((seat) => swatch(seats[seat])));
      const total = element("span", { class: "muted" }, `${alive.toLocaleString("en")} alive`);
      return [element("li", {}, icon(kind), element("span", {}, name), swatches, total)];
    });
  }
}
