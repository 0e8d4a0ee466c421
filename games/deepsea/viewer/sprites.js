// The creatures' shapes, as icons and as small pictures that are quick to draw by the thousand.

import { element } from "viewer/dom.js";
import { Raster, scratchContext } from "game/raster.js";
import { DARK, withOpacity, mix } from "game/drawing.js";

/** @import { Scene } from "game/position.js" */
/** @import { Palette } from "game/drawing.js" */

/** The side of the square, centred on the origin, that holds each shape with its outline. */
const BOX = 26;

const SHAPES = {
  whale:
    "M12 1C12-5 7-7 2-6.5C-3-6-4 0-7-1Q-7.8-2-7-3.5Q-4.5-4.5-4.5-8Q-7-8-8.3-6Q-9.5-8-12-8" +
    "Q-12-4.5-10-3.3C-11 3-6 7 2 7C8 7 12 6 12 1Z",
  shark:
    "M12 1.5Q8-2 3-2.5L-2-9V-2.3Q-5-1.7-7.5-.3L-12-6L-10 1L-12 5.5L-7.5 2.3Q-4 4 0 4.2" +
    "L-1.5 8.5L4 4.2Q9 4 12 1.5Z",
  squid: "M0-12L6.5-5L3.5-4.5V2L7.5 10L5 11L2 5.5L1.5 12H-1.5L-2 5.5L-5 11L-7.5 10L-3.5 2V-4.5L-6.5-5Z",
  jellyfish: "M-9 0C-9-13 9-13 9 0ZM-6 0V9M-2 0V11M2 0V11M6 0V9",
  shrimp: "M8-4C-2-10-11-5-10 2Q-9 8-1 8L3 11V4L-1 5Q-5 4-4 1Q-1-1 3 0ZM7-4L12-9M7-4L12-2M0 0L2 3M3 0L6 2",
  net: "M-9-9H9V9H-9ZM-9-3H9M-9 3H9M-3-9V9M3-9V9",
  bubble: "M-10 4a6 6 0 1 0 12 0a6 6 0 1 0-12 0M2-6a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
};

/** How many steps there are from clear to far away. */
export const HAZES = 6;
const THICKEST_HAZE = 0.55;

/** @param {keyof typeof SHAPES} shape */
export function icon(shape) {
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  picture.setAttribute("viewBox", `${-BOX / 2} ${-BOX / 2} ${BOX} ${BOX}`);
  path.setAttribute("d", SHAPES[shape]);
  picture.append(path);
  return element("span", { class: `sea-icon ${shape}`, "aria-hidden": "true" }, picture);
}

/** Good for one theme, and one density of pixels. */
export class Sprites {
  /** @type {Map<number, { canvas: HTMLCanvasElement, raster: Raster }>} */
  painted = new Map();
  ratio = devicePixelRatio;

  /**
   * @param {Stage<Scene>} stage
   * @param {Palette} palette
   */
  constructor(stage, palette) {
    this.stage = stage;
    this.palette = palette;
  }

  /**
   * @param {number} shoal
   * @param {number} size In CSS pixels.
   */
  get(shoal, size, haze = 0) {
    const pixels = Math.max(2, Math.round(size * this.ratio));
    const key = (pixels * HAZES + haze) * this.stage.film.scene.shoals.length + shoal;
    let sprite = this.painted.get(key);
    if (!sprite) this.painted.set(key, (sprite = this.paint(shoal, pixels, haze)));
    return sprite;
  }

  /**
   * Sprites land on whole pixels, which keeps them sharp.
   * @param {CanvasRenderingContext2D} context
   * @param {number} shoal
   * @param {number} x
   * @param {number} y
   * @param {number} size
   */
  blit(context, shoal, x, y, size) {
    const { ratio } = this;
    const { canvas } = this.get(shoal, size);
    const [left, top] = [x, y].map((centre) => Math.round(centre * ratio - canvas.width / 2) / ratio);
    context.drawImage(canvas, left, top, canvas.width / ratio, canvas.height / ratio);
  }

  /**
   * @param {number} shoal
   * @param {number} pixels
   * @param {number} haze
   */
  paint(shoal, pixels, haze) {
    const { palette, stage } = this;
    const context = scratchContext(pixels, pixels);
    const distance = mix(palette.surface, palette.depths, 0.5);
    const hazy = (/** @type {string} */ colour) => mix(colour, distance, (THICKEST_HAZE * haze) / (HAZES - 1));
    const path = new Path2D(SHAPES[stage.film.scene.shoals[shoal]]);
    const colour = stage.seats[shoal]?.colour;
    context.setTransform(pixels / BOX, 0, 0, pixels / BOX, pixels / 2, pixels / 2);
    Object.assign(context, { lineJoin: "round", lineCap: "round", lineWidth: 1.8 });
    if (colour) {
      // A dark colour needs a pale outline to show in dark water.
      const needsPaleOutline = palette === DARK && stage.seats[shoal].ink.startsWith("#f");
      context.strokeStyle = withOpacity(hazy(needsPaleOutline ? mix(colour, "#ffffff", 0.4) : mix(colour, "#000000", 0.6)), 0.9);
      context.stroke(path);
      Object.assign(context, { fillStyle: hazy(colour) }).fill(path);
    } else {
      Object.assign(context, { fillStyle: hazy(palette.hazardFill) }).fill(path);
      Object.assign(context, { strokeStyle: palette.hazard }).stroke(path);
    }
    return { canvas: context.canvas, raster: new Raster(context) };
  }
}
