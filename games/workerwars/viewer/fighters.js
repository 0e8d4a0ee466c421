// The bots on the board, living and fallen.

import { arc, box, line, ORIGIN } from "game/brush.js";

/** @import { Brush } from "game/brush.js" */
/** @import { Moment, Pose } from "game/motion.js" */
/** @import { Scene } from "game/position.js" */

const QUARTER = Math.PI / 2;
/** A disc that comes to a point, upwards. */
const BODY = new Path2D("M0 -.41L.2 -.176A.266 .266 0 1 1 -.2 -.176Z");
const CROSS = new Path2D("M-.17 -.17L.17 .17M-.17 .17L.17 -.17");
const FAINT = 0.2;

/**
 * @param {Brush} brush
 * @param {Moment} moment
 * @param {Stage<Scene>} stage
 * @param {number | null} picked
 */
export function drawFighters(brush, { poses, after: { act } }, { seats, film: { scene } }, picked) {
  poses.forEach((pose, seat) => {
    const onCell = poses.filter((other) => other.presence < 1 && other.x === pose.x && other.y === pose.y);
    const spot = { x: pose.x + (0.7 * (onCell.indexOf(pose) - (onCell.length - 1) / 2)) / onCell.length, y: pose.y };
    brush.at(spot, (1 - pose.presence) * brush.strengthOf(seat), () => drawGrave(brush, seats[seat]));
  });
  poses.forEach((pose, seat) => {
    if (seat === picked) {
      brush.at(pose, 1, () => brush.stroke(box(-0.54, -0.58, 1.08, 1.13, 0.14), brush.colours.accent, 0.04));
    }
    brush.at(pose, pose.presence * brush.strengthOf(seat), () => {
      drawBody(brush, pose, seats[seat], scene);
      drawLife(brush, pose, scene);
      if (seat === act?.seat) drawActionPoints(brush, act.ap[1], scene);
    });
  });
}

/**
 * @param {Brush} brush
 * @param {Seat} seat
 */
function drawGrave(brush, { colour, mark }) {
  brush.at(ORIGIN, 0.75, () => brush.stroke(CROSS, colour, 0.1));
  brush.write(mark, { x: 0, y: 0.33 }, { height: 0.18, colour: brush.colours.muted });
}

/**
 * The shield is an arc for each point, round the sides and the back.
 * @param {Brush} brush
 * @param {Pose} pose
 * @param {Seat} seat
 * @param {Scene} scene
 */
function drawBody(brush, pose, { colour, ink, mark }, scene) {
  brush.at(ORIGIN, 1, () => {
    brush.context.rotate(pose.direction * QUARTER);
    brush.at(ORIGIN, 0.45, () => brush.stroke(BODY, brush.colours.text, 0.035));
    brush.fill(BODY, colour);
    const span = (3.3 * QUARTER) / scene.shield;
    for (let point = 0; point < pose.shield; point++) {
      const start = -0.65 * QUARTER + point * span;
      brush.stroke(arc(0.338, start + 0.2, start + span - 0.2), brush.colours.shield, 0.045);
    }
  });
  brush.write(mark, ORIGIN, { height: 0.25, colour: ink });
}

/**
 * @param {Brush} brush
 * @param {Pose} pose
 * @param {Scene} scene
 */
function drawLife(brush, { life }, scene) {
  /** @param {number} points */
  const bar = (points) => line({ x: -0.36, y: 0.45 }, { x: -0.36 + (0.72 * points) / scene.life, y: 0.45 });
  brush.at(ORIGIN, FAINT, () => brush.stroke(bar(scene.life), brush.colours.text, 0.075));
  if (life > 0) brush.stroke(bar(life), brush.colours.life, 0.075);
}

/**
 * @param {Brush} brush
 * @param {number} left
 * @param {Scene} scene
 */
function drawActionPoints(brush, left, scene) {
  for (let point = 0; point < scene.ap; point++) {
    brush.at({ x: 0.16 * (point - (scene.ap - 1) / 2), y: -0.48 }, 1, () => {
      brush.fill(arc(0.052), point < left ? brush.colours.ap : brush.colours.floor);
      brush.stroke(arc(0.052), brush.colours.ap, 0.02);
    });
  }
}
