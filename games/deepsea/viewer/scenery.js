// All of the 3-D view but the creatures.

import { NARROW, SPECIES, withOpacity, fillBackground, drawText } from "game/drawing.js";

/** @import { Projection } from "game/projection.js" */
/** @import { DrawState } from "game/drawing.js" */

const RIPPLES = 12;
const FLOOR_TILES = 7;
const BUBBLES_IN_A_BURST = 22;
const GOLDEN_ANGLE = 2.4;

export class Scenery {
  /**
   * @param {DrawState} state
   * @param {Projection} projection
   */
  constructor(state, projection) {
    this.state = state;
    this.projection = projection;
    this.edge = state.scene.size - 0.5;
    this.surface = state.scene.layers - 0.5;
    this.corners = [[-0.5, -0.5], [this.edge, -0.5], [this.edge, this.edge], [-0.5, this.edge]];
  }

  /**
   * @param {number[][][]} lines Each is a list of x, y and z.
   * @param {{ fill?: string, stroke?: string, width?: number }} style
   */
  drawLines(lines, { fill, stroke, width = 1 }) {
    const { context } = this.state;
    context.beginPath();
    for (const line of lines) {
      const points = line.map(([x, y, z]) => this.projection.project(x, y, z));
      context.moveTo(points[0].x, points[0].y);
      for (const { x, y } of points.slice(1)) context.lineTo(x, y);
    }
    if (fill) Object.assign(context, { fillStyle: fill }).fill();
    if (stroke) Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineJoin: "round" }).stroke();
  }

  /** @param {number} z */
  level(z) {
    return [...this.corners, this.corners[0]].map(([x, y]) => [x, y, z]);
  }

  /** @param {number} share */
  across(share) {
    return share * this.state.scene.size - 0.5;
  }

  drawBehind() {
    fillBackground(this.state);
    this.drawSunbeams();
    this.drawFloor();
    this.drawFarWalls();
    this.drawSurface();
    this.drawLabels();
  }

  drawSunbeams() {
    const { context, width, height, palette, view } = this.state;
    const gradient = context.createLinearGradient(0, 0, 0, 0.8 * height);
    gradient.addColorStop(0, withOpacity(palette.glint, view.theme.isDark ? 0.1 : 0.6));
    gradient.addColorStop(1, withOpacity(palette.glint, 0));
    context.beginPath();
    for (const [start, breadth] of [[0.22, 0.05], [0.38, 0.02], [0.5, 0.08], [0.7, 0.03], [0.82, 0.06]]) {
      context.moveTo(start * width, 0);
      context.lineTo((start + breadth) * width, 0);
      context.lineTo((1.6 * (start + breadth) - 0.5) * width, 0.8 * height);
      context.lineTo((1.6 * start - 0.53) * width, 0.8 * height);
    }
    Object.assign(context, { fillStyle: gradient }).fill();
  }

  drawFloor() {
    const { palette } = this.state;
    this.drawLines([this.level(-0.5)], { fill: palette.sand, stroke: withOpacity(palette.ink, 0.3) });
    for (let tile = 1; tile < FLOOR_TILES; tile++) {
      const at = this.across(tile / FLOOR_TILES);
      const lines = [[[at, -0.5, -0.5], [at, this.edge, -0.5]], [[-0.5, at, -0.5], [this.edge, at, -0.5]]];
      this.drawLines(lines, { stroke: withOpacity(palette.ink, 0.08) });
    }
  }

  drawFarWalls() {
    const { palette, scene } = this.state;
    this.corners.forEach((from, index) => {
      const to = this.corners[(index + 1) % 4];
      // Corners go anticlockwise, so a wall that is seen from inside runs from right to left.
      const [start, end] = [from, to].map(([x, y]) => this.projection.project(x, y, scene.layers / 2).x);
      if (start < end) return;
      this.drawLines([wall(from, to, -0.5, this.surface)], { stroke: withOpacity(palette.ink, 0.18) });
      for (const [lowest, highest] of SPECIES.map(([kind]) => scene.homes[kind])) {
        const style = { fill: withOpacity(palette.grounds, 0.13), stroke: withOpacity(palette.grounds, 0.35) };
        this.drawLines([wall(from, to, lowest - 0.5, highest + 0.5)], style);
      }
    });
  }

  drawSurface() {
    const { palette, view } = this.state;
    const fill = withOpacity(palette.glint, view.theme.isDark ? 0.12 : 0.4);
    this.drawLines([this.level(this.surface)], { fill, stroke: withOpacity(palette.bubble, 0.5) });
    for (let ripple = 0; ripple < RIPPLES; ripple++) {
      const line = Array.from({ length: 49 }, (_, step) => {
        const swell = 0.15 * Math.sin(step * 0.8 + ripple * GOLDEN_ANGLE);
        return [this.across(step / 48), this.across((ripple + 0.5 + swell) / RIPPLES), this.surface + swell / 2];
      });
      this.drawLines([line], { stroke: withOpacity(palette.bubble, 0.16) });
    }
  }

  /** Names the breeding grounds beside the leftmost edge. */
  drawLabels() {
    const { state, projection } = this;
    const leftness = (/** @type {number[]} */ [x, y]) => projection.project(x, y, 0).x;
    const [[x, y]] = this.corners.toSorted((one, other) => leftness(one) - leftness(other));
    const isNarrow = state.width < NARROW;
    for (const [kind, name] of SPECIES) {
      const [lowest, highest] = state.scene.homes[kind];
      this.drawLines([[[x, y, lowest - 0.5], [x, y, highest + 0.5]]], { stroke: state.palette.grounds, width: 3 });
      const at = projection.project(x, y, (lowest + highest) / 2);
      const [title, detail] = isNarrow ? [name, "breed"] : [`${name} breed`, `layers ${lowest} to ${highest}`];
      drawText(state, title, at.x - 9, at.y - 7, { align: "right", isBold: true, size: isNarrow ? 11 : 13 });
      drawText(state, detail, at.x - 9, at.y + 8, { align: "right", size: 11 });
    }
  }

  drawNets() {
    const { position, scene, view, palette } = this.state;
    const [bottom, top] = [scene.netLayers[0] - 0.5, scene.netLayers[1] + 0.5];
    for (const { x, y, heading } of position.nets) {
      const tip = y - heading * (1 - view.blend);
      const posts = [-1.5, -0.75, 0, 0.75, 1.5].map((side) => [x + side, tip + heading * (0.5 - Math.abs(side))]);
      const wings = [wall(posts[0], posts[2], bottom, top), wall(posts[2], posts[4], bottom, top)];
      for (const wing of wings) this.drawLines([wing], { fill: withOpacity(palette.hazardFill, 0.55) });
      const ropes = Array.from({ length: 7 }, (_, rope) => bottom + ((top - bottom) * rope) / 6);
      const mesh = [
        ...posts.map((post) => [[...post, bottom], [...post, top]]),
        ...ropes.map((z) => posts.map((post) => [...post, z])),
      ];
      this.drawLines(mesh, { stroke: withOpacity(palette.hazard, 0.85), width: 0.8 });
    }
  }

  drawBubbles() {
    const { context, position, scene, palette } = this.state;
    const inside = (/** @type {number} */ value) => Math.min(this.edge, Math.max(-0.5, value));
    context.beginPath();
    for (const { x, y, z } of position.bubbles) {
      for (let bubble = 1; bubble <= BUBBLES_IN_A_BURST; bubble++) {
        const [spread, angle] = [(scene.bubbleRadius * bubble) / BUBBLES_IN_A_BURST, bubble * GOLDEN_ANGLE];
        const [east, north] = [x + spread * Math.cos(angle), y + spread * Math.sin(angle)];
        const at = this.projection.project(inside(east), inside(north), z + spread);
        const radius = (this.projection.scale * (2 + (bubble % 3) + spread / 2)) / 700;
        context.moveTo(at.x + radius, at.y);
        context.arc(at.x, at.y, radius, 0, 2 * Math.PI);
      }
    }
    Object.assign(context, { fillStyle: withOpacity(palette.glint, 0.4) }).fill();
    Object.assign(context, { strokeStyle: withOpacity(palette.bubble, 0.8), lineWidth: 1 }).stroke();
  }
}

/**
 * @param {number[]} from An x and a y, as is `to`.
 * @param {number[]} to
 * @param {number} bottom
 * @param {number} top
 */
function wall(from, to, bottom, top) {
  return [[...from, bottom], [...to, bottom], [...to, top], [...from, top], [...from, bottom]];
}
