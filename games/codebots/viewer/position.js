// Reads what `src/frame_recorder.rs` writes.

import { Reader } from "viewer/reader.js";

/**
 * @typedef {object} Scene
 * @property {number} width
 * @property {number} height
 * @property {[action: string, condition: string][][]} programs
 * @property {[entry: number, cell: number, facing: number][]} bots
 */

export const LINES = 24;
/** A bot's code is its actions, and then its conditions. */
export const HALVES = 2 * LINES;
export const NOBODY = -1;
/** A step in each direction, clockwise from north. */
export const ACROSS = [0, 1, 0, -1];
export const DOWN = [-1, 0, 1, 0];

const MOTIONS = Array.from({ length: 20 }, (_, motion) => motion);
const STEPS = Uint8Array.from(MOTIONS, (motion) => motion % 5);
const TURNS = Uint8Array.from(MOTIONS, (motion) => motion / 5);

/** @param {number} source Where in the programs some code came from. */
export const authorOf = (source) => Math.floor(source / LINES);

/**
 * @param {Scene} scene
 * @param {number} half
 * @param {number} source
 */
export const textOf = (scene, half, source) => scene.programs[authorOf(source)][source % LINES][half < LINES ? 0 : 1];

/**
 * @typedef {object} State Each array is by bot.
 * @property {Int16Array} x
 * @property {Int16Array} y
 * @property {Uint8Array} facing
 * @property {Uint16Array[]} code The source of each half. It is shared until it changes, to keep copies small.
 * @property {Int32Array} changedAt The last frame in which the code changed, or 0.
 * @property {Uint8Array} motions What led here from the frame before.
 * @property {number} frame
 */

export class Position {
  /**
   * @param {Scene} scene
   * @param {State} state
   */
  constructor(scene, { x, y, facing, code, changedAt, motions, frame }) {
    this.scene = scene;
    this.x = x.slice();
    this.y = y.slice();
    this.facing = facing.slice();
    this.code = code.slice();
    this.changedAt = changedAt.slice();
    this.motions = motions;
    this.frame = frame;
    this.sharedAt = Math.max(frame, 0);
  }

  /** @param {Scene} scene */
  static initial(scene) {
    const { width, programs, bots } = scene;
    const loaded = programs.map((_, entry) =>
      Uint16Array.from({ length: HALVES }, (_, half) => LINES * entry + (half % LINES)),
    );
    return new Position(scene, {
      x: Int16Array.from(bots, ([, cell]) => cell % width),
      y: Int16Array.from(bots, ([, cell]) => cell / width),
      facing: Uint8Array.from(bots, ([, , facing]) => facing),
      code: bots.map(([entry]) => loaded[entry]),
      changedAt: new Int32Array(bots.length),
      motions: new Uint8Array(bots.length),
      frame: -1,
    });
  }

  /** @returns {Position} */
  copy() {
    this.sharedAt = this.frame;
    return new Position(this.scene, this);
  }

  /** @param {Uint8Array} bytes */
  advance(bytes) {
    if (++this.frame === 0) return;
    const reader = new Reader(bytes);
    this.motions = reader.take(this.x.length);
    this.#move();
    for (let bot = 0; !reader.isDone; ) {
      bot += reader.number();
      if (this.changedAt[bot] <= this.sharedAt) this.code[bot] = this.code[bot].slice();
      this.code[bot][reader.byte()] = reader.number();
      this.changedAt[bot] = this.frame;
    }
  }

  #move() {
    const { x, y, facing, motions } = this;
    const { width, height } = this.scene;
    for (let bot = 0; bot < motions.length; bot++) {
      const motion = motions[bot];
      if (motion === 0) continue;
      if (STEPS[motion] !== 0) {
        const way = (facing[bot] + STEPS[motion] - 1) & 3;
        x[bot] = (x[bot] + ACROSS[way] + width) % width;
        y[bot] = (y[bot] + DOWN[way] + height) % height;
      }
      facing[bot] = (facing[bot] + TURNS[motion]) & 3;
    }
  }

  /**
   * A bot's centre in cells, and its facing in quarter turns, part of the way from the frame before.
   * @param {number} bot
   * @param {number} blend
   */
  pose(bot, blend) {
    const step = STEPS[this.motions[bot]];
    const turn = TURNS[this.motions[bot]];
    const way = (this.facing[bot] - turn + step - 1) & 3;
    const behind = step === 0 ? 0 : 1 - blend;
    return {
      x: this.x[bot] + 0.5 - behind * ACROSS[way],
      y: this.y[bot] + 0.5 - behind * DOWN[way],
      facing: this.facing[bot] - (1 - blend) * (turn === 3 ? -1 : turn),
    };
  }
}
