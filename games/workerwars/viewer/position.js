// Reads the frames that `src/frame_recorder.rs` writes. Each is whole, so none depends on the one before.

/**
 * @typedef {{ size: number, life: number, shield: number, ap: number, sight: [number, number][][] }} Scene
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { direction: number, life: number, shield: number }} Fighter
 * @typedef {Point & { hit: number | null }} Shot
 * @typedef {{ seat: number, ap: [number, number], shot: Shot | null }} Act
 * @typedef {{ fighters: Fighter[], act: Act | null }} Position
 * @typedef {"kill" | "hit" | "miss" | "out of range"} Result
 */

export const FACINGS = ["up", "right", "down", "left"];

const decoder = new TextDecoder();

/**
 * @param {Film} film
 * @param {number} frame
 * @returns {Position}
 */
export function positionAt(film, frame) {
  /** @type {{ fighters: number[][], act: Act | null }} */
  const { fighters, act } = JSON.parse(decoder.decode(film.bytes(frame)));
  return { fighters: fighters.map(([x, y, direction, life, shield]) => ({ x, y, direction, life, shield })), act };
}

/**
 * Shots reach as far as a bot sees ahead.
 * @param {Scene} scene
 */
export function rangeOf(scene) {
  return Math.max(...scene.sight[0].map(([, y]) => -y));
}

/**
 * The greater of the distances along the two axes, which is how range is measured.
 * @param {Point} from
 * @param {Point} to
 */
export function distance(from, to) {
  return Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
}

/**
 * What came of the position's shot, if it has one.
 * @param {Position} position
 * @param {Scene} scene
 * @returns {Result | null}
 */
export function resultOf({ fighters, act }, scene) {
  if (!act?.shot) return null;
  if (act.shot.hit !== null) return fighters[act.shot.hit].life === 0 ? "kill" : "hit";
  return distance(fighters[act.seat], act.shot) > rangeOf(scene) ? "out of range" : "miss";
}
