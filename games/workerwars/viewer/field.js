// The floor, the walls, and what the bots see of them.

import { box, ORIGIN } from "game/painter.js";
import { mix } from "game/interpolation.js";

/** @import { Painter } from "game/painter.js" */
/** @import { Tween } from "game/interpolation.js" */
/** @import { Position, Scene } from "game/position.js" */

const EDGE_WIDTH = 0.025;

/** @param {number} size */
const wholeField = (size, inset = 0) => box(inset - 0.5, inset - 0.5, size - 2 * inset, size - 2 * inset, 0.2);

/**
 * @param {Painter} painter
 * @param {number} size
 */
export function drawField(painter, size) {
  const { wall, floor, tile } = painter.colours;
  painter.fill(wholeField(size), wall);
  const [joints, tiles] = [new Path2D(), new Path2D()];
  for (let index = 0.5; index < size - 1; index++) {
    joints.addPath(new Path2D(`M${index} -.5v${size}M-.5 ${index}h${size}`));
  }
  painter.at(ORIGIN, 0.45, () => painter.stroke(joints, floor, 0.025));
  painter.fill(box(0.5, 0.5, size - 2, size - 2), floor);
  for (let y = 1; y < size - 1; y++) {
    for (let x = 1 + (y % 2); x < size - 1; x += 2) tiles.rect(x - 0.5, y - 0.5, 1, 1);
  }
  painter.fill(tiles, tile);
}

/**
 * @param {Painter} painter
 * @param {number} size
 */
export function drawCoordinates(painter, size) {
  const style = { height: 0.23, colour: painter.colours.text };
  painter.at(ORIGIN, 0.7, () => {
    for (let index = 0; index < size; index++) {
      painter.drawText(String(index), { x: index, y: 0 }, style);
      if (index > 0) painter.drawText(String(index), { x: 0, y: index }, style);
    }
  });
}

/**
 * The cells at some offsets, and the line round them.
 * @param {[number, number][]} offsets
 */
function shapeOf(offsets) {
  const seen = new Set(offsets.map(String));
  const [area, edge] = [new Path2D(), new Path2D()];
  for (const [x, y] of offsets) {
    area.rect(x - 0.5, y - 0.5, 1, 1);
    for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) {
      if (seen.has(String([x + dx, y + dy]))) continue;
      edge.moveTo(x + (dx - dy) / 2, y + (dy - dx) / 2);
      edge.lineTo(x + (dx + dy) / 2, y + (dy + dx) / 2);
    }
  }
  return { area, edge };
}

/** Fields of view. They slide with their bots, and fade from one facing or bot to the next. */
export class Sight {
  /** @param {Stage<Scene>} stage */
  constructor({ film, seats }) {
    this.size = film.scene.size;
    this.seats = seats;
    this.shapes = film.scene.sight.map(shapeOf);
  }

  /**
   * @param {Painter} painter
   * @param {Tween} tween
   * @param {(position: Position, seat: number) => boolean} isShown
   */
  draw(painter, { before, after, poses, moveProgress }, isShown) {
    /** @type {(position: Position, seat: number) => number | null} */
    const facing = (position, seat) =>
      position.fighters[seat].life > 0 && isShown(position, seat) ? position.fighters[seat].direction : null;
    // Many tints on one another would turn to mud.
    const tint = 0.2 / Math.sqrt(poses.filter((_, seat) => facing(after, seat) !== null).length || 1);
    painter.at(ORIGIN, 1, () => {
      // The inset hides the edges of cells that lie just off the board.
      painter.context.clip(wholeField(this.size, EDGE_WIDTH));
      poses.forEach((pose, seat) => {
        const { colour } = this.seats[seat];
        this.shapes.forEach(({ area, edge }, direction) => {
          const [was, is] = [before, after].map((position) => Number(facing(position, seat) === direction));
          painter.at(pose, mix(was, is, moveProgress) * painter.opacityOf(seat), () => {
            painter.at(ORIGIN, tint, () => painter.fill(area, colour));
            painter.at(ORIGIN, 0.7, () => painter.stroke(edge, colour, EDGE_WIDTH));
          });
        });
      });
    });
  }
}
