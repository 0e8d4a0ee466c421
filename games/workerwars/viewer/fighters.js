// The bots on the board, living and fallen.

import { arc, box, line, ORIGIN } from "game/painter.js";

/** @import { Painter } from "game/painter.js" */
/** @import { Tween, Pose } from "game/interpolation.js" */
/** @import { Scene } from "game/position.js" */

const QUARTER = Math.PI / 2;
/** A disc that comes to a point, upwards. */
const BODY = new Path2D("M0 -.41L.2 -.176A.266 .266 0 1 1 -.2 -.176Z");
const CROSS = new Path2D("M-.17 -.17L.17 .17M-.17 .17L.17 -.17");
const FAINT = 0.2;

/**
 * @param {Painter} painter
 * @param {Tween} tween
 * @param {Stage<Scene>} stage
 * @param {number | null} picked
 */
export function drawFighters(painter, { poses, after: { act } }, { seats, film: { scene } }, picked) {
  poses.forEach((pose, seat) => {
    const onCell = poses.filter((other) => other.opacity < 1 && other.x === pose.x && other.y === pose.y);
    const spot = { x: pose.x + (0.7 * (onCell.indexOf(pose) - (onCell.length - 1) / 2)) / onCell.length, y: pose.y };
    painter.at(spot, (1 - pose.opacity) * painter.opacityOf(seat), () => drawDeadMarker(painter, seats[seat]));
  });
  poses.forEach((pose, seat) => {
    if (seat === picked) {
      painter.at(pose, 1, () => painter.stroke(box(-0.54, -0.58, 1.08, 1.13, 0.14), painter.colours.accent, 0.04));
    }
    painter.at(pose, pose.opacity * painter.opacityOf(seat), () => {
      drawBody(painter, pose, seats[seat], scene);
      drawLife(painter, pose, scene);
      if (seat === act?.seat) drawActionPoints(painter, act.ap[1], scene);
    });
  });
}

/**
 * @param {Painter} painter
 * @param {Seat} seat
 */
function drawDeadMarker(painter, { colour, mark }) {
  painter.at(ORIGIN, 0.75, () => painter.stroke(CROSS, colour, 0.1));
  painter.drawText(mark, { x: 0, y: 0.33 }, { height: 0.18, colour: painter.colours.muted });
}

/**
 * The shield is an arc for each point, round the sides and the back.
 * @param {Painter} painter
 * @param {Pose} pose
 * @param {Seat} seat
 * @param {Scene} scene
 */
function drawBody(painter, pose, { colour, ink, mark }, scene) {
  painter.at(ORIGIN, 1, () => {
    painter.context.rotate(pose.direction * QUARTER);
    painter.at(ORIGIN, 0.45, () => painter.stroke(BODY, painter.colours.text, 0.035));
    painter.fill(BODY, colour);
    const span = (3.3 * QUARTER) / scene.shield;
    for (let point = 0; point < pose.shield; point++) {
      const start = -0.65 * QUARTER + point * span;
      painter.stroke(arc(0.338, start + 0.2, start + span - 0.2), painter.colours.shield, 0.045);
    }
  });
  painter.drawText(mark, ORIGIN, { height: 0.25, colour: ink });
}

/**
 * @param {Painter} painter
 * @param {Pose} pose
 * @param {Scene} scene
 */
function drawLife(painter, { life }, scene) {
  /** @param {number} points */
  const bar = (points) => line({ x: -0.36, y: 0.45 }, { x: -0.36 + (0.72 * points) / scene.life, y: 0.45 });
  painter.at(ORIGIN, FAINT, () => painter.stroke(bar(scene.life), painter.colours.text, 0.075));
  if (life > 0) painter.stroke(bar(life), painter.colours.life, 0.075);
}

/**
 * @param {Painter} painter
 * @param {number} left
 * @param {Scene} scene
 */
function drawActionPoints(painter, left, scene) {
  for (let point = 0; point < scene.ap; point++) {
    painter.at({ x: 0.16 * (point - (scene.ap - 1) / 2), y: -0.48 }, 1, () => {
      painter.fill(arc(0.052), point < left ? painter.colours.ap : painter.colours.floor);
      painter.stroke(arc(0.052), painter.colours.ap, 0.02);
    });
  }
}
