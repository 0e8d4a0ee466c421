// The controls above the board, and the key to the symbols.

import { chooser, element } from "viewer/dom.js";

/** @import { Viewport } from "game/viewport.js" */

/** What a bot's colour means in each colouring. */
const MEANINGS = {
  Flags: "Colour: whose flags it holds most of",
  Origin: "Colour: the entry that it started as",
  Code: "Colour: who wrote most of its non-flag code",
};
const SYMBOLS = { neutral: "nobody", origin: "dot: its origin", changed: "code changed" };
const ZOOM_STEP = 1.8;

/** @typedef {keyof typeof MEANINGS} Colouring */

/** @type {(symbol: string, words: string) => HTMLElement} */
const caption = (symbol, words) => element("span", {}, element("span", { class: `bot-symbol ${symbol}` }), words);

export class Toolbar {
  /**
   * @param {Stage} stage
   * @param {Viewport} viewport
   */
  constructor(stage, viewport) {
    this.viewport = viewport;
    /** @type {Colouring} */
    this.colouring = "Flags";
    const colourings = chooser("Colour by", /** @type {Colouring[]} */ (Object.keys(MEANINGS)), (choice) => {
      this.colouring = choice;
      this.meaning.textContent = MEANINGS[choice];
      stage.redraw();
    });

    /** @type {(text: string, label: string, factor: number) => HTMLButtonElement} */
    const zoomButton = (text, label, factor) => {
      const button = element("button", { type: "button", "aria-label": label, title: label }, text);
      button.addEventListener("click", () => {
        viewport.zoomBy(factor);
        stage.redraw();
      });
      return button;
    };
    this.zoomOut = zoomButton("−", "Zoom out", 1 / ZOOM_STEP);
    this.zoomIn = zoomButton("+", "Zoom in", ZOOM_STEP);
    this.fit = zoomButton("Fit", "Fit the whole grid", 0);
    const zooms = [this.zoomOut, this.zoomIn, this.fit];

    this.meaning = element("span", {}, MEANINGS[this.colouring]);
    const captions = Object.entries(SYMBOLS).map(([symbol, words]) => caption(symbol, words));
    stage.tools.append(
      colourings,
      element("div", { class: "bot-zoom", role: "group", "aria-label": "Zoom" }, ...zooms),
      element("div", { class: "key" }, this.meaning, ...captions),
    );
  }

  /** A button that was `disabled` would lose the keyboard's focus. */
  update() {
    const { zoom, greatestZoom } = this.viewport;
    this.zoomIn.ariaDisabled = String(zoom >= greatestZoom);
    this.zoomOut.ariaDisabled = this.fit.ariaDisabled = String(zoom === 1);
  }
}
