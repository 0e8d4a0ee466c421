// The sea's colours and regions, and what all the views share.

/** @import { Kind, Place, Position, Scene } from "game/position.js" */
/** @import { Sprites } from "game/sprites.js" */

/**
 * What a view needs to draw one picture.
 * @typedef {object} DrawState
 * @property {CanvasRenderingContext2D} context
 * @property {number} width
 * @property {number} height
 * @property {Scene} scene
 * @property {Seat[]} seats
 * @property {View} view
 * @property {Position} position
 * @property {Palette} palette
 * @property {Sprites} sprites
 * @property {(Place & { seat: number, layer: number }) | null} followed It moves towards `layer`.
 */
/** @typedef {typeof LIGHT} Palette */

export const LIGHT = {
  surface: "#e9f8fb",
  depths: "#8fc0e0",
  sand: "#e2d8b6",
  glint: "#ffffff",
  grounds: "#0f8f86",
  ink: "#0c2b40",
  hazard: "#b3173c",
  hazardFill: "#ffffff",
  bubble: "#17699e",
};

/** @type {Palette} */
export const DARK = {
  surface: "#124a63",
  depths: "#050f22",
  sand: "#33362f",
  glint: "#9fe3f5",
  grounds: "#4fd8c4",
  ink: "#e2f2fa",
  hazard: "#ffe3ea",
  hazardFill: "#b3173c",
  bubble: "#bfeaff",
};

/** @type {[Kind, string][]} */
export const SPECIES = [["whale", "Whales"], ["shark", "Sharks"], ["squid", "Squid"]];

/** Narrower than this, a board has room only for the essentials. */
export const NARROW = 560;

/**
 * @param {string} from `#rrggbb`, as is `to` and the result.
 * @param {string} to
 * @param {number} share
 */
export function mix(from, to, share) {
  const channels = [1, 3, 5].map((at) => {
    const [start, end] = [from, to].map((colour) => parseInt(colour.slice(at, at + 2), 16));
    return Math.round(start + (end - start) * share).toString(16).padStart(2, "0");
  });
  return `#${channels.join("")}`;
}

/**
 * @param {string} colour `#rrggbb`
 * @param {number} opacity
 */
export const withOpacity = (colour, opacity) => colour + Math.round(opacity * 255).toString(16).padStart(2, "0");

/**
 * @param {[number, number]} range
 * @param {number} layer
 */
export const spans = ([lowest, highest], layer) => lowest <= layer && layer <= highest;

/**
 * The plural name of the species that breeds in a layer, if any does.
 * @param {Scene} scene
 * @param {number} layer
 */
export const breedersAt = (scene, layer) => SPECIES.find(([kind]) => spans(scene.homes[kind], layer))?.[1];

/**
 * Hazards never fade.
 * @param {DrawState} state
 * @param {number} shoal
 */
export const opacityOf = ({ view, seats }, shoal) =>
  view.highlighted === null || view.highlighted === shoal || shoal >= seats.length ? 1 : 0.12;

/** @param {DrawState} state */
export function fillBackground({ context, width, height, palette }) {
  const gradient = context.createLinearGradient(0, 0, 0, height);
  gradient.addColorStop(0, palette.surface);
  gradient.addColorStop(1, palette.depths);
  context.fillStyle = gradient;
  context.fillRect(0, 0, width, height);
}

/**
 * @param {DrawState} state
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {{ align?: CanvasTextAlign, size?: number, isBold?: boolean, colour?: string, maxWidth?: number }} [style]
 */
export function drawText({ context, palette }, text, x, y, style = {}) {
  const { align = "left", size = 12, isBold = false, colour = palette.ink } = style;
  context.font = `${isBold ? 600 : 400} ${size}px system-ui, sans-serif`;
  const excess = context.measureText(text).width / (style.maxWidth ?? Infinity);
  if (excess > 1) context.font = `${isBold ? 600 : 400} ${size / excess}px system-ui, sans-serif`;
  Object.assign(context, { textAlign: align, textBaseline: "middle", fillStyle: colour });
  context.fillText(text, x, y);
}

/**
 * Marks the followed animal, in black and white so that it shows against any crowd.
 * @param {DrawState} state
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function drawRing({ context }, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, { strokeStyle: "#000000", lineWidth: Math.min(6, radius) }).stroke();
  Object.assign(context, { strokeStyle: "#ffffff", lineWidth: Math.min(6, radius) / 2 }).stroke();
}
