// The whole sea in three dimensions.

import { Projection } from "game/projection.js";
import { Raster, scratchContext } from "game/raster.js";
import { Scenery } from "game/scenery.js";
import { HAZES } from "game/sprites.js";
import { NARROW, withOpacity, opacityOf, drawRing, drawText } from "game/drawing.js";

/** @import { DrawState } from "game/drawing.js" */

const STEEPEST_PITCH = 0.9;
const RADIANS_PER_PIXEL = 0.008;
/** @type {Record<string, [number, number] | undefined>} */
const KEY_DRAGS = { ArrowLeft: [-16, 0], ArrowRight: [16, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };
/** Creatures are painted from far to near in this many slices, which is quicker than sorting them. */
const SLICES = 240;

export class SeaView {
  description = "The sea in three dimensions. Drag it, or press the arrow keys, to turn it.";
  angles = { yaw: 0.5, pitch: 0.17 };
  /** The empty sea, kept while `key` holds. @type {{ key: string, empty: Raster, filled: Raster } | null} */
  backdrop = null;

  /**
   * @param {number} right
   * @param {number} down
   */
  drag(right, down) {
    this.angles.yaw += right * RADIANS_PER_PIXEL;
    this.angles.pitch = Math.min(STEEPEST_PITCH, Math.max(0, this.angles.pitch + down * RADIANS_PER_PIXEL));
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key means anything here.
   */
  press(key) {
    const drag = KEY_DRAGS[key];
    if (drag) this.drag(...drag);
    return drag !== undefined;
  }

  /** @param {DrawState} state */
  draw(state) {
    const { width, height, scene, seats, position } = state;
    const left = width < NARROW ? 48 : 96;
    const projection = new Projection(scene, this.angles, { left, top: 12, width: width - left - 6, height: height - 24 });
    const scenery = new Scenery(state, projection);
    const shoals = [...position.shoals.keys()];
    const population = seats.reduce((sum, _, seat) => sum + position.shoals[seat].count, 0);
    // Animals shrink as the sea fills, so that one can still see into it.
    const size = Math.max(6, projection.scale * Math.min(0.05, 0.24 / population ** 0.27));
    const hazardSize = Math.max(9, projection.scale * Math.min(0.04, 1.5 / scene.size));

    const raster = this.emptySea(state, projection);
    drawShoals(state, projection, raster, shoals.slice(0, seats.length), size);
    // Hazards go on top, or a crowd would hide them.
    drawShoals(state, projection, raster, shoals.slice(seats.length), hazardSize);
    state.context.putImageData(raster.image, 0, 0);
    scenery.drawNets();
    scenery.drawBubbles();
    if (state.followed) {
      const { seat, x, y, z } = state.followed;
      const at = projection.project(x, y, z);
      scenery.drawLines([[[x, y, z], [x, y, -0.5]]], { stroke: withOpacity(state.palette.ink, 0.7), width: 1.5 });
      state.context.beginPath();
      state.context.arc(at.x, at.y, 16, 0, 2 * Math.PI);
      Object.assign(state.context, { fillStyle: state.palette.surface }).fill();
      state.sprites.blit(state.context, seat, at.x, at.y, 24);
      drawRing(state, at.x, at.y, 17);
    }
    drawText(state, "Drag to turn", width - 10, height - 14, { align: "right", size: 11 });
  }

  /**
   * @param {DrawState} state
   * @param {Projection} projection
   */
  emptySea(state, projection) {
    const { width, height } = state.context.canvas;
    const key = JSON.stringify([width, height, devicePixelRatio, this.angles, state.view.theme.isDark]);
    if (this.backdrop?.key !== key) {
      const context = scratchContext(width, height);
      context.scale(width / state.width, height / state.height);
      new Scenery({ ...state, context }, projection).drawBehind();
      this.backdrop = { key, empty: new Raster(context), filled: new Raster(context) };
    }
    this.backdrop.filled.pixels.set(this.backdrop.empty.pixels);
    return this.backdrop.filled;
  }
}

/**
 * What is further away is smaller and hazier.
 * @param {DrawState} state
 * @param {Projection} projection
 * @param {Raster} raster
 * @param {number[]} shoals
 * @param {number} size
 */
function drawShoals(state, projection, raster, shoals, size) {
  const { position, sprites, view } = state;
  /** @type {{ shoal: number, x: number, y: number }[][]} */
  const slices = Array.from({ length: SLICES }, () => []);
  for (const shoal of shoals) {
    const creatures = position.shoals[shoal];
    for (let index = 0; index < creatures.count; index++) {
      const place = creatures.place(index, view.blend);
      const { x, y, distance } = projection.project(place.x, place.y, place.z);
      slices[Math.floor(distance * SLICES)].push({ shoal, x, y });
    }
  }
  for (let slice = SLICES - 1; slice >= 0; slice--) {
    const haze = Math.floor((slice / SLICES) * HAZES);
    const apparentSize = size * (1.2 - (0.4 * haze) / (HAZES - 1));
    for (const { shoal, x, y } of slices[slice]) {
      const sprite = sprites.get(shoal, apparentSize, haze).raster;
      raster.blit(sprite, x * sprites.ratio, y * sprites.ratio, opacityOf(state, shoal));
    }
  }
}
