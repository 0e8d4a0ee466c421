// One layer from above, with north at the top, beside small pictures of them all.

import { centreOf, drawCreatures, drawDots, drawGrid, drawWater } from "game/tiles.js";
import { breedersAt, fillBackground, drawRing, spans, drawText } from "game/drawing.js";

/** @import { Animal, Position, Scene } from "game/position.js" */
/** @import { Tile } from "game/tiles.js" */
/** @import { DrawState } from "game/drawing.js" */

const MARGIN = 10;
const TITLE_HEIGHT = 22;
const COLUMNS = 3;
/** Room to the left of a small tile for its number. */
const NUMBER_WIDTH = 26;
const SMALLEST_TILE = 36;
/** A finger that lands this many pixels from an animal still picks it. */
const PICK_RADIUS = 14;

export class LayerView {
  description = "One layer of the sea. The up and down keys change the layer, and Enter picks its next animal.";
  /** As last drawn, the large one first. @type {Tile[]} */
  tiles = [];

  /** @param {Stage<Scene>} stage */
  constructor(stage) {
    this.stage = stage;
    this.layer = Math.floor(stage.film.scene.layers / 2);
  }

  /** @param {string} key */
  press(key) {
    const rise = Number(key === "ArrowUp") - Number(key === "ArrowDown");
    this.layer = Math.min(this.stage.film.scene.layers - 1, Math.max(0, this.layer + rise));
    return rise !== 0;
  }

  /**
   * The animals of a layer.
   * @param {Position} position
   */
  *animalsInLayer(position, layer = this.layer) {
    for (const seat of this.stage.seats.keys()) {
      const { count, x, y, z, ids, birthFrames } = position.shoals[seat];
      for (let index = 0; index < count; index++) {
        if (z[index] !== layer) continue;
        yield { animal: { seat, id: ids[index], birthFrame: birthFrames[index] }, x: x[index], y: y[index] };
      }
    }
  }

  /**
   * The layer of the small tile at a point of the board, if there is one.
   * @param {number} x
   * @param {number} y
   */
  layerAt(x, y) {
    const covers = (/** @type {Tile} */ { left, top, side }) =>
      spans([left - NUMBER_WIDTH, left + side], x) && spans([top, top + side], y);
    return this.tiles.slice(1).find(covers)?.layer;
  }

  /**
   * @param {Position} position
   * @param {number} x
   * @param {number} y
   * @returns {Animal | null}
   */
  animalAt(position, x, y) {
    const { scene } = this.stage.film;
    let [nearest, least] = [/** @type {Animal | null} */ (null), Math.max(PICK_RADIUS, this.tiles[0].side / scene.size)];
    for (const candidate of this.animalsInLayer(position)) {
      const centre = centreOf(scene, this.tiles[0], candidate);
      const distance = Math.hypot(centre.x - x, centre.y - y);
      if (distance < least) [nearest, least] = [candidate.animal, distance];
    }
    return nearest;
  }

  /** @param {DrawState} state */
  draw(state) {
    const { context, scene, palette, followed } = state;
    const [large, ...small] = (this.tiles = layOut(state, this.layer));
    fillBackground(state);
    for (const tile of this.tiles) drawWater(state, tile);
    drawGrid(state, large);
    drawCreatures(state, large);
    if (small.length > 0) drawDots(state, small);

    drawText(state, title(scene, this.layer), large.left, large.top - TITLE_HEIGHT / 2 - 2, { isBold: true, size: 13, maxWidth: state.width - large.left - 4 });
    for (const { layer, left, top, side } of small) {
      const isBold = layer === this.layer;
      drawText(state, String(layer), left - 4, top + 8, { align: "right", size: 11, isBold });
      if (isBold) Object.assign(context, { strokeStyle: palette.ink, lineWidth: 3 }).strokeRect(left, top, side, side);
    }
    if (!followed) return;
    for (const tile of this.tiles.filter(({ layer }) => layer === followed.layer)) {
      const { x, y } = centreOf(scene, tile, followed);
      drawRing(state, x, y, tile === large ? 6 + (0.7 * tile.side) / scene.size : 5);
    }
  }
}

/**
 * @param {DrawState} state
 * @param {number} chosen
 * @returns {Tile[]}
 */
export function layOut({ width, height, scene }, chosen) {
  const top = MARGIN + TITLE_HEIGHT;
  const side = Math.min(width - 2 * MARGIN, height - top - MARGIN);
  const rowHeight = (side + 6) / Math.ceil(scene.layers / COLUMNS);
  const smallSide = Math.floor(Math.min(rowHeight - 6, (width - side - 3 * MARGIN) / COLUMNS - NUMBER_WIDTH));
  if (smallSide < SMALLEST_TILE) return [{ layer: chosen, left: (width - side) / 2, top, side }];

  const columnWidth = smallSide + NUMBER_WIDTH;
  const left = Math.round((width - side - MARGIN - COLUMNS * columnWidth) / 2);
  const small = Array.from({ length: scene.layers }, (_, layer) => {
    const order = scene.layers - 1 - layer;
    return {
      layer,
      left: left + side + MARGIN + NUMBER_WIDTH + (order % COLUMNS) * columnWidth,
      top: Math.round(top + Math.floor(order / COLUMNS) * rowHeight),
      side: smallSide,
    };
  });
  return [{ layer: chosen, left, top, side }, ...small];
}

/**
 * @param {Scene} scene
 * @param {number} layer
 */
function title(scene, layer) {
  const breeders = breedersAt(scene, layer);
  const hazards = { nets: scene.netLayers, jellyfish: scene.homes.jellyfish, shrimp: scene.homes.shrimp };
  const present = Object.entries(hazards).filter(([, range]) => spans(range, layer));
  const region = breeders ? `${breeders} breed here` : "Open water";
  return [`Layer ${layer}`, region, ...(present.length > 0 ? [`Beware of ${present.map(([name]) => name).join(" and ")}`] : [])].join(" · ");
}
