// Where everything is, part of the way from one frame to the next.

/** @import { Fighter, Point, Position } from "game/position.js" */

/**
 * A fighter in motion, whose cell and direction may be fractions.
 * @typedef {Fighter & { opacity: number }} Pose `opacity` goes from 1 to 0 as it dies.
 */

/**
 * @typedef {object} Tween
 * @property {Position} before
 * @property {Position} after
 * @property {Pose[]} poses
 * @property {number} moveProgress How far steps and turns have come, from 0 to 1.
 * @property {number} shotProgress How far the shot has come.
 * @property {number} impactProgress How far what follows its landing has come.
 */

/** A shot lands at this blend. */
const IMPACT_BLEND = 0.45;

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;

/** @type {(from: Point, to: Point, share: number) => Point} */
export const between = (from, to, share) => ({ x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) });

/**
 * @param {Position} before
 * @param {Position} after
 * @param {number} blend
 * @returns {Tween}
 */
export function interpolate(before, after, blend) {
  const moveProgress = blend * blend * (3 - 2 * blend);
  const shotProgress = Math.min(1, blend / IMPACT_BLEND);
  const impactProgress = Math.max(0, (blend - IMPACT_BLEND) / (1 - IMPACT_BLEND));
  const poses = after.fighters.map((now, seat) => {
    const then = before.fighters[seat];
    const { life, shield } = after.act?.shot?.hit === seat && shotProgress < 1 ? then : now;
    const shortestTurn = ((now.direction - then.direction + 5) % 4) - 1;
    return {
      ...between(then, now, moveProgress),
      direction: then.direction + shortestTurn * moveProgress,
      life,
      shield,
      opacity: mix(Math.sign(then.life), Math.sign(now.life), impactProgress),
    };
  });
  return { before, after, poses, moveProgress, shotProgress, impactProgress };
}
