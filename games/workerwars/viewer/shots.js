// A shot's path, and what came of it.

import { arc, line, ORIGIN } from "game/painter.js";
import { between, mix } from "game/interpolation.js";
import { distance, rangeOf, resultOf } from "game/position.js";

/** @import { Painter } from "game/painter.js" */
/** @import { Tween } from "game/interpolation.js" */
/** @import { Point, Position, Scene } from "game/position.js" */

/** Paths keep so far from the middle of a bot, which leaves its mark legible. */
const CLEARANCE = 0.34;
/** A path that leaves the board stops so far beyond the middle of the wall. */
const OVERSHOOT = 0.35;
const ARROWHEAD = new Path2D("M.06 0L-.24 .14V-.14Z");
const SPIKES = 10;
const LABEL_GAP = 0.76;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/**
 * The share of the way to a target that is on the board.
 * @param {Point} from
 * @param {Point} to
 * @param {number} size
 */
function shareOnBoard(from, to, size) {
  /** @type {(start: number, end: number) => number} */
  const along = (start, end) =>
    start === end ? 1 : (clamp(end, -OVERSHOOT, size - 1 + OVERSHOOT) - start) / (end - start);
  return Math.min(along(from.x, to.x), along(from.y, to.y));
}

/**
 * The position's shot, if it has one, as far as the board shows it.
 * @param {Painter} painter
 * @param {Position} position
 * @param {Scene} scene
 */
function shotPath(painter, position, scene) {
  const result = resultOf(position, scene);
  if (!position.act?.shot || !result) return null;
  const { seat, shot } = position.act;
  const from = position.fighters[seat];
  const onBoard = shareOnBoard(from, shot, scene.size);
  const opacity = Math.max(painter.opacityOf(seat), painter.opacityOf(shot.hit ?? seat));
  return { seat, shot, result, from, onBoard, end: between(from, shot, onBoard), opacity };
}

/**
 * @param {Painter} painter
 * @param {Tween} tween
 * @param {Stage<Scene>} stage
 */
export function drawShot(painter, { after, shotProgress, impactProgress }, { seats, film: { scene } }) {
  const path = shotPath(painter, after, scene);
  if (!path) return;
  const { seat, shot, result, from, onBoard, end, opacity } = path;
  const { colour } = seats[seat];
  const { muted, text } = painter.colours;
  const length = Math.hypot(shot.x - from.x, shot.y - from.y);

  painter.at(ORIGIN, opacity, () => {
    if (length === 0) return;
    const start = CLEARANCE / length;
    const tip = mix(start, onBoard < 1 ? onBoard : 1 - start, shotProgress);
    const spent = Math.min(tip, rangeOf(scene) / distance(from, shot));
    const [muzzle, limit, head] = [start, spent, tip].map((share) => between(from, shot, share));
    const width = shot.hit === null ? 0.04 : 0.075;
    if (spent < tip) painter.stroke(line(limit, head), muted, 0.04, [0.01, 0.12]);
    // Pale colours need an edge.
    painter.at(ORIGIN, 0.35, () => painter.stroke(line(muzzle, limit), text, width + 0.03));
    painter.stroke(line(muzzle, limit), colour, width);
    if (shotProgress < 1) painter.at(head, 1, () => painter.fill(arc(0.1), colour));
  });
  if (shotProgress < 1) return;
  painter.at(end, opacity, () => {
    if (shot.hit !== null) {
      drawBurst(painter, mix(0.42, result === "kill" ? 0.72 : 0.6, Math.sqrt(impactProgress)));
    } else if (onBoard < 1) {
      painter.context.rotate(Math.atan2(shot.y - from.y, shot.x - from.x));
      painter.fill(ARROWHEAD, muted);
    } else {
      painter.stroke(arc(mix(0.1, 0.26, impactProgress)), muted, 0.035, [0.06, 0.09]);
      painter.fill(arc(0.07), colour);
    }
  });
}

/**
 * Says what came of the shot, next to where it ended, and if possible not over a bot.
 * @param {Painter} painter
 * @param {Tween} tween
 * @param {Scene} scene
 */
export function labelShot(painter, { after, shotProgress }, scene) {
  const path = shotPath(painter, after, scene);
  if (!path || shotProgress < 1) return;
  const { shot, result, from, onBoard, end, opacity } = path;
  const words = onBoard < 1 ? `${result} (${shot.x}, ${shot.y})` : result;
  const halfWidth = (words.length + 2) * Math.max(0.075, 3.4 / painter.cell);
  const away = end.y > from.y ? LABEL_GAP : -LABEL_GAP;
  const spots = [[0, away], [0, -away], [halfWidth + 0.5, 0], [-halfWidth - 0.5, 0]]
    .map(([dx, dy]) => ({ x: clamp(end.x + dx, halfWidth - 0.5, scene.size - 0.5 - halfWidth), y: end.y + dy }))
    .filter(({ y }) => y > -0.3 && y < scene.size - 0.7);
  /** @param {Point} spot */
  const isClear = ({ x, y }) =>
    after.fighters.every((bot) => bot.life === 0 || Math.abs(bot.y - y) > 0.6 || Math.abs(bot.x - x) > halfWidth + 0.4);
  const { floor, text, danger } = painter.colours;
  const style = { height: 0.22, colour: floor, background: shot.hit === null ? text : danger };
  painter.at(ORIGIN, opacity, () => painter.drawText(words, spots.find(isClear) ?? spots[0], style));
}

/**
 * @param {Painter} painter
 * @param {number} radius
 */
function drawBurst(painter, radius) {
  const star = line(
    ...Array.from({ length: 2 * SPIKES }, (_, index) => {
      const [angle, reach] = [(Math.PI * index) / SPIKES, index % 2 ? 0.68 * radius : radius];
      return { x: reach * Math.cos(angle), y: reach * Math.sin(angle) };
    }),
  );
  star.closePath();
  painter.at(ORIGIN, 0.16, () => painter.fill(star, painter.colours.danger));
  painter.stroke(star, painter.colours.danger, 0.035);
}
