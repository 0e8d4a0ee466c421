// Where everything is, part of the way from one frame to the next.

/** @import { Fighter, Point, Position } from "game/position.js" */

/**
 * A fighter in motion, whose cell and direction may be fractions.
 * @typedef {Fighter & { presence: number }} Pose `presence` goes from 1 to 0 as it dies.
 */

/**
 * @typedef {object} Moment
 * @property {Position} before
 * @property {Position} after
 * @property {Pose[]} poses
 * @property {number} stride How far steps and turns have come, from 0 to 1.
 * @property {number} flight How far the shot has come.
 * @property {number} impact How far what follows its landing has come.
 */

/** A shot lands at this blend. */
const LANDING = 0.45;

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;

/** @type {(from: Point, to: Point, share: number) => Point} */
export const between = (from, to, share) => ({ x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) });

/**
 * @param {Position} before
 * @param {Position} after
 * @param {number} blend
 * @returns {Moment}
 */
export function momentBetween(before, after, blend) {
  const stride = blend * blend * (3 - 2 * blend);
  const flight = Math.min(1, blend / LANDING);
  const impact = Math.max(0, (blend - LANDING) / (1 - LANDING));
  const poses = after.fighters.map((now, seat) => {
    const then = before.fighters[seat];
    const { life, shield } = after.act?.shot?.hit === seat && flight < 1 ? then : now;
    const shortestTurn = ((now.direction - then.direction + 5) % 4) - 1;
    return {
      ...between(then, now, stride),
      direction: then.direction + shortestTurn * stride,
      life,
      shield,
      presence: mix(Math.sign(then.life), Math.sign(now.life), impact),
    };
  });
  return { before, after, poses, stride, flight, impact };
}
