/** @import { Scene } from "game/position.js" */

// Lengths are in sides of the sea.
const VIEW_DISTANCE = 4.5;
const HALF_DIAGONAL = Math.SQRT1_2;

/** Projects places in the sea onto the board, in perspective. */
export class Projection {
  scale = 1;
  centreX = 0;
  centreY = 0;

  /**
   * @param {Scene} scene
   * @param {{ yaw: number, pitch: number }} angles
   * @param {{ left: number, top: number, width: number, height: number }} room
   */
  constructor(scene, { yaw, pitch }, room) {
    this.scene = scene;
    // Its height suits the board rather than its cells, to keep the layers of a wide sea apart.
    this.tallness = Math.min(1.4, Math.max(0.8, (1.1 * room.height) / room.width));
    this.sinPitch = Math.sin(pitch);
    this.cosPitch = Math.cos(pitch);
    this.sinYaw = Math.sin(yaw);
    this.cosYaw = Math.cos(yaw);
    this.reach = HALF_DIAGONAL * this.cosPitch + (this.tallness / 2) * this.sinPitch;

    // Fitting every way that it might be turned keeps the sea from swelling and shrinking as it turns.
    const outline = [-this.tallness / 2, this.tallness / 2].flatMap((up) =>
      [[0, HALF_DIAGONAL], [0, -HALF_DIAGONAL], [HALF_DIAGONAL, 0]].map(([right, away]) => this.tilt(right, away, up)),
    );
    const [top, bottom] = [Math.min, Math.max].map((extreme) => extreme(...outline.map(({ y }) => y)));
    this.scale = Math.min(room.width / 2 / Math.max(...outline.map(({ x }) => x)), room.height / (bottom - top));
    this.centreX = room.left + room.width / 2;
    this.centreY = room.top + (room.height - this.scale * (top + bottom)) / 2;
  }

  /**
   * Cells have whole coordinates at their centres.
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  project(x, y, z) {
    const east = (x + 0.5) / this.scene.size - 0.5;
    const north = (y + 0.5) / this.scene.size - 0.5;
    const up = ((z + 0.5) / this.scene.layers - 0.5) * this.tallness;
    return this.tilt(east * this.cosYaw - north * this.sinYaw, east * this.sinYaw + north * this.cosYaw, up);
  }

  /**
   * In the result, `distance` runs from 0, the nearest that anything can be, to 1.
   * @param {number} right
   * @param {number} away
   * @param {number} up
   */
  tilt(right, away, up) {
    const depth = away * this.cosPitch - up * this.sinPitch;
    const scale = (this.scale * VIEW_DISTANCE) / (VIEW_DISTANCE + depth);
    return {
      x: this.centreX + right * scale,
      y: this.centreY - (up * this.cosPitch + away * this.sinPitch) * scale,
      distance: 0.5 + depth / this.reach / 2,
    };
  }
}
