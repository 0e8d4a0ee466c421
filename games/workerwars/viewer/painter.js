import { freshCanvas } from "viewer/dom.js";

/** @import { Point } from "game/position.js" */

/** How much is left of the seats that are not highlighted. */
const FADED = 0.4;
/** In pixels. */
const SMALLEST_TEXT = 10;

const LIGHT = { floor: "#fbfaf6", tile: "#f1efe8", wall: "#d5d7dc", life: "#23884a", shield: "#1479c9", ap: "#b86e00" };
const DARK = { floor: "#191d24", tile: "#1e232c", wall: "#363d4a", life: "#56cf83", shield: "#62b8ff", ap: "#ffc247" };

/**
 * Where the field lies in a canvas, in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} size
 */
export function layoutOf({ clientWidth, clientHeight }, size) {
  const cell = Math.max(1, Math.floor(Math.min(clientWidth, clientHeight) / size));
  return { cell, left: Math.floor((clientWidth - cell * size) / 2), top: Math.floor((clientHeight - cell * size) / 2) };
}

/** Draws one picture. Lengths are in cells, and whole numbers are the middles of cells. */
export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} size
   * @param {View} view
   */
  constructor(canvas, size, { theme, highlighted }) {
    const { cell, left, top } = layoutOf(canvas, size);
    this.context = freshCanvas(canvas).context;
    this.cell = cell;
    this.highlighted = highlighted;
    this.colours = { ...theme, ...(theme.isDark ? DARK : LIGHT) };
    this.context.transform(cell, 0, 0, cell, left + cell / 2, top + cell / 2);
    Object.assign(this.context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  }

  /** @param {number} seat */
  opacityOf(seat) {
    return this.highlighted === null || this.highlighted === seat ? 1 : FADED;
  }

  /**
   * Paints with the origin moved, and with less opacity.
   * @param {Point} origin
   * @param {number} opacity
   * @param {() => void} paint
   */
  at({ x, y }, opacity, paint) {
    if (opacity <= 0) return;
    this.context.save();
    this.context.translate(x, y);
    this.context.globalAlpha *= opacity;
    paint();
    this.context.restore();
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   */
  fill(path, colour) {
    this.context.fillStyle = colour;
    this.context.fill(path);
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   * @param {number} width
   * @param {number[]} [dashes]
   */
  stroke(path, colour, width, dashes = []) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    this.context.setLineDash(dashes);
    this.context.stroke(path);
  }

  /**
   * @param {string} words
   * @param {Point} middle
   * @param {{ height: number, colour: string, background?: string }} style `background` is the colour behind the words.
   */
  drawText(words, middle, { height, colour, background }) {
    const { context, cell } = this;
    const pixels = Math.max(SMALLEST_TEXT, Math.round(height * cell));
    this.at(middle, 1, () => {
      // Browsers lay out fonts of less than a pixel badly.
      context.scale(1 / cell, 1 / cell);
      context.font = `600 ${pixels}px system-ui, sans-serif`;
      if (background) {
        const width = context.measureText(words).width + pixels;
        this.fill(box(-width / 2, -0.75 * pixels, width, 1.5 * pixels, pixels), background);
      }
      context.fillStyle = colour;
      context.fillText(words, 0, 0.06 * pixels);
    });
  }
}

export const ORIGIN = { x: 0, y: 0 };

/** @type {(left: number, top: number, width: number, height: number, radius?: number) => Path2D} */
export function box(left, top, width, height, radius = 0) {
  const path = new Path2D();
  path.roundRect(left, top, width, height, radius);
  return path;
}

/**
 * A circle round the origin, or part of one.
 * @param {number} radius
 */
export function arc(radius, from = 0, to = 2 * Math.PI) {
  const path = new Path2D();
  path.arc(0, 0, radius, from, to);
  return path;
}

/** @param {Point[]} points */
export function line(...points) {
  const path = new Path2D();
  for (const { x, y } of points) path.lineTo(x, y);
  return path;
}
