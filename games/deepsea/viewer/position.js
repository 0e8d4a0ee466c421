// Decodes the frames that `src/frame_recorder.rs` writes.

import { Reader } from "viewer/reader.js";

/** @typedef {"whale" | "shark" | "squid" | "jellyfish" | "shrimp"} Kind */
/**
 * @typedef {object} Scene
 * @property {number} size
 * @property {number} layers
 * @property {Kind[]} shoals One for each seat, then the hazards.
 * @property {Record<Kind, [number, number]>} homes
 * @property {[number, number]} netLayers
 * @property {number} bubbleRadius
 * @property {string[]} [figures] The names of each entry's births and deaths. Older replays have none.
 */
/** @typedef {{ x: number, y: number, z: number }} Place */
/** @typedef {{ x: number, y: number, heading: number }} Net */
/** @typedef {{ seat: number, id: number, birthFrame: number }} Animal An id alone is used again after a death. */

const DIED = 125;
const STAYED = 62;
const [STEP_X, STEP_Y, STEP_Z] = [1, 5, 25].map((unit) =>
  Int8Array.from({ length: DIED }, (_, step) => (Math.floor(step / unit) % 5) - 2),
);

/**
 * @param {number} value No more than `size` out of range.
 * @param {number} size
 */
export const wrap = (value, size) => (value < 0 ? value + size : value >= size ? value - size : value);

/** One entry's animals, or all the hazards of one kind. */
export class Shoal {
  count = 0;
  x = new Uint16Array(0);
  y = new Uint16Array(0);
  z = new Uint8Array(0);
  /** How each got here from the frame before. */
  steps = new Uint8Array(0);
  ids = new Uint32Array(0);
  birthFrames = new Uint32Array(0);

  /** @param {number} size */
  constructor(size) {
    this.size = size;
  }

  /**
   * @param {Reader} reader
   * @param {number} frame
   */
  advance(reader, frame) {
    this.move(reader.take(this.count));
    const total = this.count + reader.number();
    if (total > this.ids.length) Object.assign(this, this.copy(2 * total));
    for (; this.count < total; this.count++) {
      for (const column of [this.ids, this.x, this.y, this.z]) column[this.count] = reader.number();
      this.steps[this.count] = STAYED;
      this.birthFrames[this.count] = frame;
    }
  }

  /** @param {Uint8Array} moves */
  move(moves) {
    const { x, y, z, steps, ids, birthFrames, size } = this;
    let kept = 0;
    for (let index = 0; index < moves.length; index++) {
      const step = moves[index];
      if (step === DIED) continue;
      x[kept] = wrap(x[index] + STEP_X[step], size);
      y[kept] = wrap(y[index] + STEP_Y[step], size);
      z[kept] = z[index] + STEP_Z[step];
      steps[kept] = step;
      ids[kept] = ids[index];
      birthFrames[kept++] = birthFrames[index];
    }
    this.count = kept;
  }

  copy(capacity = this.count) {
    const copy = new Shoal(this.size);
    copy.count = this.count;
    (copy.x = new Uint16Array(capacity)).set(this.x.subarray(0, this.count));
    (copy.y = new Uint16Array(capacity)).set(this.y.subarray(0, this.count));
    (copy.z = new Uint8Array(capacity)).set(this.z.subarray(0, this.count));
    (copy.steps = new Uint8Array(capacity)).set(this.steps.subarray(0, this.count));
    (copy.ids = new Uint32Array(capacity)).set(this.ids.subarray(0, this.count));
    (copy.birthFrames = new Uint32Array(capacity)).set(this.birthFrames.subarray(0, this.count));
    return copy;
  }

  /**
   * Where a creature is when its last step has come as far as `blend`.
   * @param {number} index
   * @returns {Place}
   */
  place(index, blend = 1) {
    const step = this.steps[index];
    const left = 1 - blend;
    return {
      x: wrap(this.x[index] + 0.5 - left * STEP_X[step], this.size) - 0.5,
      y: wrap(this.y[index] + 0.5 - left * STEP_Y[step], this.size) - 0.5,
      z: this.z[index] - left * STEP_Z[step],
    };
  }

  /** @param {number} layers */
  countByLayer(layers) {
    const counts = new Uint32Array(layers);
    for (let index = 0; index < this.count; index++) counts[this.z[index]]++;
    return counts;
  }
}

export class Position {
  frame = -1;
  /** @type {Net[]} */
  nets = [];
  /** @type {Place[]} */
  bubbles = [];

  /** For each seat, its figures so far. @type {number[][]} */
  counts = [];

  /**
   * @param {Shoal[]} shoals
   * @param {number} figures How many each seat has.
   */
  constructor(shoals, figures) {
    this.figures = figures;
    this.shoals = shoals;
  }

  /** @param {Scene} scene */
  static empty(scene) {
    return new Position(scene.shoals.map(() => new Shoal(scene.size)), scene.figures?.length ?? 0);
  }

  /** @param {Uint8Array} bytes */
  advance(bytes) {
    const reader = new Reader(bytes);
    const next = () => reader.number();
    this.frame++;
    for (const shoal of this.shoals) shoal.advance(reader, this.frame);
    this.nets = Array.from({ length: next() }, () => ({ x: next(), y: next(), heading: next() ? 1 : -1 }));
    this.bubbles = Array.from({ length: next() }, () => ({ x: next(), y: next(), z: next() }));
    this.counts = this.shoals.slice(0, -2).map(() => Array.from({ length: this.figures }, next));
  }

  /** @returns {Position} */
  copy() {
    const { frame, nets, bubbles, counts, shoals } = this;
    return Object.assign(new Position(shoals.map((shoal) => shoal.copy()), this.figures), { frame, nets, bubbles, counts });
  }

  /**
   * Null if it is dead, or not yet born.
   * @param {Animal} animal
   */
  find({ seat, id, birthFrame }, blend = 1) {
    const shoal = this.shoals[seat];
    const index = shoal.ids.subarray(0, shoal.count).indexOf(id);
    return index >= 0 && shoal.birthFrames[index] === birthFrame ? shoal.place(index, blend) : null;
  }
}
