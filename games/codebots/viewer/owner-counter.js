// Counts whose flags, and whose other code, bots hold.

import { HALVES, LINES, NOBODY, authorOf, textOf } from "game/position.js";

/** @import { Position, Scene } from "game/position.js" */

export class OwnerCounter {
  /** @param {Scene} scene */
  static ofFlags(scene) {
    return new OwnerCounter(scene, (text) => text === "Flag");
  }

  /**
   * Absent conditions are nobody's code.
   * @param {Scene} scene
   */
  static ofCode(scene) {
    return new OwnerCounter(scene, (text) => text !== "Flag" && text !== "");
  }

  /**
   * @param {Scene} scene
   * @param {(text: string) => boolean} counts
   */
  constructor(scene, counts) {
    const sources = { length: LINES * scene.programs.length };
    /** @param {number} half */
    const owners = (half) =>
      Int16Array.from(sources, (_, source) => (counts(textOf(scene, half, source)) ? authorOf(source) : NOBODY));
    this.actionOwners = owners(0);
    this.conditionOwners = owners(LINES);
    this.held = new Uint8Array(scene.programs.length);
    this.known = new Int16Array(scene.bots.length);
    this.knownFor = new Int32Array(scene.bots.length).fill(-1);
  }

  /**
   * @param {Uint16Array} code
   * @param {number} half
   */
  #owner(code, half) {
    return (half < LINES ? this.actionOwners : this.conditionOwners)[code[half]];
  }

  /**
   * The largest first.
   * @param {Uint16Array} code
   */
  holdings(code) {
    const owners = Array.from(code, (_, half) => this.#owner(code, half)).filter((seat) => seat !== NOBODY);
    const holdings = Array.from(Map.groupBy(owners, Number), ([seat, { length }]) => ({ seat, count: length }));
    return holdings.sort((one, other) => other.count - one.count || one.seat - other.seat);
  }

  /**
   * The seat that holds strictly more than any other, or `NOBODY`.
   * @param {Uint16Array} code
   */
  majority(code) {
    const held = this.held.fill(0);
    let leader = NOBODY;
    for (let half = 0, most = 0; half < HALVES; half++) {
      const seat = this.#owner(code, half);
      if (seat === NOBODY || ++held[seat] < most) continue;
      leader = held[seat] > most ? seat : NOBODY;
      most = held[seat];
    }
    return leader;
  }

  /**
   * Each bot's majority. The result is good until the next call.
   * @param {Position} position
   */
  majorities({ code, changedAt }) {
    for (let bot = 0; bot < code.length; bot++) {
      if (this.knownFor[bot] === changedAt[bot]) continue;
      this.known[bot] = this.majority(code[bot]);
      this.knownFor[bot] = changedAt[bot];
    }
    return this.known;
  }
}
