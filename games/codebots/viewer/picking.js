// Finds the bot that a spectator means.

import { ACROSS, DOWN } from "game/position.js";

/** @import { Position } from "game/position.js" */

/**
 * @param {Position} position
 * @param {(x: number, y: number) => number} costOf
 * @param {number} limit
 */
function cheapest({ x, y }, costOf, limit) {
  let best = null;
  for (let bot = 0; bot < x.length; bot++) {
    const cost = costOf(x[bot], y[bot]);
    if (cost < limit) [best, limit] = [bot, cost];
  }
  return best;
}

/**
 * @param {Position} position
 * @param {{ x: number, y: number }} point
 * @param {number} reach In cells.
 */
export function nearestBot(position, point, reach) {
  return cheapest(position, (x, y) => Math.hypot(x + 0.5 - point.x, y + 0.5 - point.y), reach);
}

/**
 * The next bot in a direction, or `bot` itself at the edge.
 * @param {Position} position
 * @param {number} bot
 * @param {number} way
 */
export function nextBot(position, bot, way) {
  /** @type {(x: number, y: number) => number} */
  const costOf = (x, y) => {
    const [across, down] = [x - position.x[bot], y - position.y[bot]];
    const ahead = across * ACROSS[way] + down * DOWN[way];
    const aside = Math.abs(across * DOWN[way] + down * ACROSS[way]);
    return ahead > 0 ? ahead + 2 * aside : Infinity;
  };
  return cheapest(position, costOf, Infinity) ?? bot;
}
