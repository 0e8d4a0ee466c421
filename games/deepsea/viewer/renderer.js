// Deep Sea's renderer: its controls, and the animal that the spectator follows from view to view.

import { chooser, element, freshCanvas } from "viewer/dom.js";
import { Timeline } from "viewer/timeline.js";
import { LayerView } from "game/layer-view.js";
import { Panel } from "game/panel.js";
import { Position } from "game/position.js";
import { ProfileView } from "game/profile-view.js";
import { SeaView } from "game/sea-view.js";
import { Sprites, icon } from "game/sprites.js";
import { LIGHT, DARK } from "game/drawing.js";

/** @import { Animal, Scene } from "game/position.js" */

const SYMBOLS = /** @type {const} */ (["whale", "shark", "squid", "net", "jellyfish", "shrimp", "bubble"]);

/**
 * @param {Stage<Scene>} stage
 * @returns {Renderer}
 */
export function mount(stage) {
  return new SeaRenderer(stage);
}

class SeaRenderer {
  pace = 20;
  measure = "Animals alive";
  canvas = element("canvas", { class: "sea", tabindex: "0", role: "application" });
  /** @type {"3-D" | "Layers" | "Depth"} */
  chosen = "3-D";
  /** @type {Animal | null} */
  picked = null;
  /** The first frame after the picked animal's death. @type {number | undefined} */
  gone;
  /** @type {Sprites | null} */
  sprites = null;

  /** @param {Stage<Scene>} stage */
  constructor(stage) {
    const { film } = stage;
    this.stage = stage;
    this.timeline = new Timeline(film, Position.empty(film.scene));
    this.position = this.timeline.at(0);
    this.views = { "3-D": new SeaView(), Layers: new LayerView(stage), Depth: new ProfileView() };
    this.panel = new Panel(stage, { pickNext: () => this.pickNext(), clear: () => this.pick(null) });

    this.slider = element("input", { type: "range", min: "0", max: String(film.scene.layers - 1) });
    this.layerControl = element("label", { class: "sea-layer" }, "Layer", this.slider);
    const viewChooser = chooser("View", ["3-D", "Layers", "Depth"], (choice) => {
      this.chosen = choice;
      stage.redraw();
    });
    const captions = SYMBOLS.map((symbol) => element("span", {}, icon(symbol), symbol));
    this.key = element("div", { class: "key sea-key" }, ...captions);
    stage.tools.append(viewChooser, this.layerControl, this.key);
    stage.board.append(this.canvas);
    this.listen();
  }

  listen() {
    const { canvas, slider, stage, views } = this;
    slider.addEventListener("input", () => this.showLayer(slider.valueAsNumber));
    canvas.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || !this.press(event.key)) return;
      event.preventDefault();
      stage.redraw();
    });
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      if (this.chosen !== "Layers") return;
      const layer = views.Layers.layerAt(offsetX, offsetY);
      if (layer === undefined) this.pick(views.Layers.animalAt(this.position, offsetX, offsetY));
      else this.showLayer(layer);
    });

    let last = { clientX: 0, clientY: 0 };
    canvas.addEventListener("pointerdown", (event) => {
      if (this.chosen !== "3-D" || !event.isPrimary || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      last = event;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.chosen !== "3-D" || !event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
      views["3-D"].drag(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
      stage.redraw();
    });
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key means anything in the chosen view.
   */
  press(key) {
    if (key === "Escape" && this.picked) this.pick(null);
    else if (key === "Enter" && this.chosen === "Layers") this.pickNext();
    else return this.chosen !== "Depth" && this.views[this.chosen].press(key);
    return true;
  }

  /** @param {number} layer */
  showLayer(layer) {
    this.views.Layers.layer = layer;
    this.stage.redraw();
  }

  /** @param {Animal | null} animal */
  pick(animal) {
    this.picked = animal;
    this.gone = animal ? this.firstFrameWithout(animal) : undefined;
    this.stage.pick(animal && { seat: animal.seat, unit: animal.id, born: animal.birthFrame, gone: this.gone });
    this.stage.redraw();
  }

  /** @param {Animal} animal */
  firstFrameWithout(animal) {
    const [shown, frames] = [this.position.frame, this.stage.film.turns.length];
    let [alive, gone] = [animal.birthFrame, frames];
    while (gone - alive > 1) {
      const middle = (alive + gone) >> 1;
      if (this.timeline.at(middle).find(animal)) alive = middle;
      else gone = middle;
    }
    this.position = this.timeline.at(shown);
    return gone < frames ? gone : undefined;
  }

  /** @param {{ seat: number, unit: number, born?: number }} subject */
  select({ seat, unit, born }) {
    const shoal = this.position.shoals[seat];
    const birthFrame = born ?? shoal?.birthFrames[shoal.ids.subarray(0, shoal.count).indexOf(unit)];
    if (shoal && birthFrame in this.stage.film.turns) this.pick({ seat, id: unit, birthFrame });
  }

  /** Goes round the animals of the chosen layer, or of the next one down that has any. */
  pickNext() {
    const { picked, position, views } = this;
    const { layers } = this.stage.film.scene;
    for (let descent = 0; descent < layers; descent++) {
      const layer = (views.Layers.layer - descent + layers) % layers;
      const animals = Array.from(views.Layers.animalsInLayer(position, layer), ({ animal }) => animal);
      if (animals.length === 0) continue;
      const index = animals.findIndex(({ seat, id }) => seat === picked?.seat && id === picked.id);
      views.Layers.layer = layer;
      return this.pick(animals[(index + 1) % animals.length]);
    }
  }

  /** @param {View} view */
  draw(view) {
    const { canvas, chosen, picked, stage, views } = this;
    const hasMoved = view.frame !== this.position.frame;
    const position = (this.position = this.timeline.at(view.frame));
    const palette = view.theme.isDark ? DARK : LIGHT;
    if (this.sprites?.palette !== palette || this.sprites.ratio !== devicePixelRatio) {
      this.sprites = new Sprites(stage, palette);
      const keyColours = { "--hazard": palette.hazard, "--hazard-fill": palette.hazardFill, "--bubble": palette.bubble };
      for (const [name, colour] of Object.entries(keyColours)) this.key.style.setProperty(name, colour);
    }

    const place = picked && position.find(picked);
    // While the replay is paused, the spectator is free to look at other layers.
    if (place && hasMoved) views.Layers.layer = place.z;
    const interpolated = picked && position.find(picked, view.blend);
    const followed = place && interpolated && { ...interpolated, seat: picked.seat, layer: place.z };

    this.layerControl.hidden = chosen !== "Layers";
    this.slider.valueAsNumber = views.Layers.layer;
    canvas.dataset.view = chosen;
    canvas.ariaLabel = views[chosen].description;
    const { seats, film } = stage;
    const { sprites } = this;
    const state = { ...freshCanvas(canvas), scene: film.scene, seats, view, position, palette, sprites, followed };
    // A board that is not laid out, as in a hidden frame, has no pixels to read.
    if (canvas.width > 0 && canvas.height > 0) views[chosen].draw(state);
    this.panel.show(position, picked, this.gone);
  }

  tally() {
    return this.stage.seats.map((_, seat) => this.position.shoals[seat].count);
  }
}
