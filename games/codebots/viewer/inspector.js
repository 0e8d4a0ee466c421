// The panel: one bot's code as it now stands.

import { element, swatch } from "viewer/dom.js";
import { LINES, NOBODY, authorOf, textOf } from "game/position.js";

/**
 * @import { OwnerCounter } from "game/owner-counter.js"
 * @import { Position, Scene } from "game/position.js"
 */

export class Inspector {
  /**
   * @param {Stage<Scene>} stage
   * @param {OwnerCounter} flags
   * @param {OwnerCounter} code
   * @param {() => void} onClose
   */
  constructor(stage, flags, code, onClose) {
    this.stage = stage;
    this.flags = flags;
    this.code = code;
    this.showing = "";
    this.hint = element("p", { class: "muted bot-hint" }, "Click or tap a bot to read its code.");
    this.title = element("h2", { "aria-live": "polite" });
    this.summary = element("dl", { class: "bot-summary" });
    this.listing = element("ol", { class: "bot-listing", start: "0", "aria-label": "Its lines" });
    // The button outlasts each update, so that it can be pressed while the replay plays.
    const close = element("button", { type: "button" }, "Close");
    close.addEventListener("click", onClose);
    const heading = element("div", { class: "bot-heading" }, this.title, close);
    this.details = element("div", { hidden: "" }, heading, this.summary, this.listing);
    stage.panel.append(this.hint, this.details);
  }

  /**
   * @param {Position} position
   * @param {number | null} bot
   * @param {Theme} theme
   */
  show(position, bot, theme) {
    const showing = bot === null ? "" : `${bot} ${position.changedAt[bot]} ${theme.isDark}`;
    if (showing === this.showing) return;
    this.showing = showing;
    this.hint.hidden = bot !== null;
    this.details.hidden = bot === null;
    if (bot === null) return;

    const [origin] = position.scene.bots[bot];
    const code = position.code[bot];
    const title = `Bot ${bot}`;
    if (this.title.textContent !== title) this.title.textContent = title;
    const majority = this.flags.majority(code);
    const changedAt = position.changedAt[bot];
    /** @type {[string, (Node | string)[]][]} */
    const facts = [
      ["Started as", [this.#named(origin)]],
      ["Scores for", [majority === NOBODY ? "nobody" : this.#named(majority)]],
      ["Flags", this.#holdings(this.flags, code)],
      ["Other code", this.#holdings(this.code, code)],
      ["Changed", [changedAt === 0 ? "not yet" : `in turn ${this.stage.film.turns[changedAt]}`]],
    ];
    this.summary.replaceChildren(
      ...facts.flatMap(([term, content]) => [element("dt", {}, term), element("dd", {}, ...content)]),
    );
    this.listing.replaceChildren(...Array.from({ length: LINES }, (_, line) => this.#line(code, line, origin)));
  }

  /**
   * @param {number} seat
   * @param {(Node | string)[]} more
   */
  #named(seat, ...more) {
    const { seats } = this.stage;
    return element("span", { class: "bot-entry" }, swatch(seats[seat]), " ", seats[seat].name, ...more);
  }

  /**
   * @param {OwnerCounter} counter
   * @param {Uint16Array} code
   */
  #holdings(counter, code) {
    const holdings = counter.holdings(code);
    if (holdings.length === 0) return ["none"];
    return holdings.map(({ seat, count }) => this.#named(seat, " ", element("b", {}, String(count))));
  }

  /**
   * @param {Uint16Array} code
   * @param {number} line
   * @param {number} origin
   */
  #line(code, line, origin) {
    const halves = [LINES + line, line].flatMap((half) => this.#half(half, code[half], origin));
    return element("li", {}, element("div", {}, ...halves));
  }

  /**
   * @param {number} half
   * @param {number} source
   * @param {number} origin
   */
  #half(half, source, origin) {
    const { film, seats } = this.stage;
    const [text, author] = [textOf(film.scene, half, source), authorOf(source)];
    if (text === "") return [];
    const made = element(
      "span",
      { class: author === origin ? "half" : "half foreign", title: `From ${seats[author].name}` },
      swatch(seats[author]),
      element("code", {}, half < LINES ? text : `${text}:`),
    );
    made.style.setProperty("--author", seats[author].colour);
    return [made];
  }
}
