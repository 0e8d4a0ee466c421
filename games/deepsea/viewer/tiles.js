// Draws a layer from above, large or small.

import { wrap } from "game/position.js";
import { Raster, pixelOf, scratchContext } from "game/raster.js";
import { breedersAt, withOpacity, mix, opacityOf, spans } from "game/drawing.js";

/** @import { Scene } from "game/position.js" */
/** @import { DrawState } from "game/drawing.js" */
/** @typedef {{ layer: number, left: number, top: number, side: number }} Tile Where a layer is on the board. */

/** In pixels, the smallest cell that has room for a grid. */
const GRIDDED_CELL = 8;

/**
 * @param {Scene} scene
 * @param {Tile} tile
 * @param {{ x: number, y: number }} place
 */
export function centreOf({ size }, { left, top, side }, { x, y }) {
  return { x: left + ((x + 0.5) * side) / size, y: top + ((size - y - 0.5) * side) / size };
}

/**
 * The water, and the bubbles and nets in it.
 * @param {DrawState} state
 * @param {Tile} tile
 */
export function drawWater(state, tile) {
  const { context, scene, position, palette } = state;
  const { layer, left, top, side } = tile;
  const cell = side / scene.size;
  const isGrounds = breedersAt(scene, layer) !== undefined;
  const colour = mix(palette.depths, palette.surface, 0.25 + (0.75 * layer) / scene.layers);
  context.fillStyle = layer === 0 ? palette.sand : mix(colour, palette.grounds, isGrounds ? 0.1 : 0);
  context.fillRect(left, top, side, side);

  context.save();
  context.beginPath();
  context.rect(left, top, side, side);
  context.clip();
  Object.assign(context, { fillStyle: withOpacity(palette.bubble, 0.16), strokeStyle: withOpacity(palette.bubble, 0.6), lineWidth: 1 });
  context.beginPath();
  for (const bubble of position.bubbles.filter(({ z }) => Math.abs(z - layer) <= scene.bubbleRadius)) {
    const { x, y } = centreOf(scene, tile, bubble);
    const reach = (scene.bubbleRadius + 0.5) * cell;
    // What spills over one edge comes in at the other.
    for (const across of [x, x < left + side / 2 ? x + side : x - side]) {
      for (const down of [y, y < top + side / 2 ? y + side : y - side]) {
        context.roundRect(across - reach, down - reach, 2 * reach, 2 * reach, cell);
      }
    }
  }
  context.fill();
  context.stroke();
  context.restore();

  if (spans(scene.netLayers, layer)) drawNets(state, tile);
  context.strokeStyle = isGrounds ? palette.grounds : withOpacity(palette.ink, 0.25);
  Object.assign(context, { lineWidth: 1 }).strokeRect(left - 0.5, top - 0.5, side + 1, side + 1);
}

/**
 * @param {DrawState} state
 * @param {Tile} tile
 */
function drawNets({ context, scene, position, palette }, tile) {
  const cell = tile.side / scene.size;
  const strands = cell < GRIDDED_CELL ? 1 : 3;
  const mesh = cell / strands;
  context.beginPath();
  for (const net of position.nets) {
    for (const side of [-1, 0, 1]) {
      const place = { x: wrap(net.x + side, scene.size), y: wrap(net.y - net.heading * Math.abs(side), scene.size) };
      const { x, y } = centreOf(scene, tile, place);
      for (let hole = 0; hole < strands ** 2; hole++) {
        const [column, row] = [hole % strands, Math.floor(hole / strands)];
        context.rect(x - cell / 2 + column * mesh, y - cell / 2 + row * mesh, mesh, mesh);
      }
    }
  }
  Object.assign(context, { fillStyle: palette.hazardFill }).fill();
  Object.assign(context, { strokeStyle: palette.hazard, lineWidth: 1 }).stroke();
}

/**
 * @param {DrawState} state
 * @param {Tile} tile
 */
export function drawGrid({ context, scene, palette }, { left, top, side }) {
  const cell = side / scene.size;
  if (cell < GRIDDED_CELL) return;
  context.fillStyle = withOpacity(palette.ink, 0.06);
  for (let line = 1; line < scene.size; line++) {
    context.fillRect(Math.round(left + line * cell), top, 1, side);
    context.fillRect(left, Math.round(top + line * cell), side, 1);
  }
}

/**
 * @param {DrawState} state
 * @param {Tile} tile
 */
export function drawCreatures(state, tile) {
  const { context, scene, position, sprites, view } = state;
  const size = Math.max(8, (1.2 * tile.side) / scene.size);
  position.shoals.forEach((creatures, shoal) => {
    context.globalAlpha = opacityOf(state, shoal);
    for (let index = 0; index < creatures.count; index++) {
      if (creatures.z[index] !== tile.layer) continue;
      const { x, y } = centreOf(scene, tile, creatures.place(index, view.blend));
      sprites.blit(context, shoal, x, y, size);
    }
  });
  context.globalAlpha = 1;
}

/**
 * Every creature, as a dot.
 * @param {DrawState} state
 * @param {Tile[]} tiles One for each layer, from the bottom.
 */
export function drawDots(state, tiles) {
  const { context, scene, position, seats, palette } = state;
  const pixels = Math.round(tiles[0].side * devicePixelRatio);
  const dot = Math.max(2, Math.floor(pixels / scene.size));
  const pitch = (pixels - dot) / (scene.size - 1);
  // The layers are set pixel by pixel in one tall strip, which is much quicker than a rectangle for each dot.
  const strip = scratchContext(pixels, pixels * scene.layers);
  const raster = new Raster(strip);
  // What is faded goes first, so that it covers nothing.
  const shoals = [...position.shoals.keys()].sort((one, other) => opacityOf(state, one) - opacityOf(state, other));
  for (const shoal of shoals) {
    const { count, x, y, z } = position.shoals[shoal];
    const colour = pixelOf(withOpacity(seats[shoal]?.colour ?? palette.hazard, opacityOf(state, shoal)));
    for (let index = 0; index < count; index++) {
      const top = z[index] * pixels + Math.round((scene.size - 1 - y[index]) * pitch);
      raster.fillSquare(Math.round(x[index] * pitch), top, dot, colour);
    }
  }
  strip.putImageData(raster.image, 0, 0);
  for (const { layer, left, top, side } of tiles) {
    context.drawImage(strip.canvas, 0, layer * pixels, pixels, pixels, left, top, side, side);
  }
}
