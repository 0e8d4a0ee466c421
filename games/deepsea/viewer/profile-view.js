// How many animals each entry has in each layer: a column for each entry, and a row for each layer.

import { NARROW, SPECIES, withOpacity, fillBackground, opacityOf, drawRing, drawText } from "game/drawing.js";

/** @import { DrawState } from "game/drawing.js" */
/** @typedef {{ left: number, columnWidth: number, rowHeight: number, middleOf(layer: number): number }} Table */

const HEADING_HEIGHT = 50;
const FOOTING_HEIGHT = 24;
const COUNT_WIDTH = 32;
/** In pixels, the narrowest columns that have room for a mark, and for a name and counts. */
const [MARKED_COLUMN, NAMED_COLUMN] = [12, 64];

export class ProfileView {
  description = "How many animals each entry has in each layer.";

  /** @param {DrawState} state */
  draw(state) {
    const { width, height, scene, seats, position } = state;
    const [left, right] = width < NARROW ? [44, 6] : [140, 76];
    const rowHeight = (height - HEADING_HEIGHT - FOOTING_HEIGHT) / scene.layers;
    const middleOf = (/** @type {number} */ layer) => HEADING_HEIGHT + (scene.layers - layer - 0.5) * rowHeight;
    const table = { left, columnWidth: (width - left - right) / seats.length, rowHeight, middleOf };
    const counts = seats.map((_, seat) => position.shoals[seat].countByLayer(scene.layers));
    const most = Math.max(...counts.map((column) => Math.max(...column)));

    fillBackground(state);
    drawRegions(state, table);
    counts.forEach((column, seat) => {
      state.context.globalAlpha = Math.max(0.25, opacityOf(state, seat));
      drawHeading(state, table, seat);
      drawBars(state, table, seat, column, most);
    });
    state.context.globalAlpha = 1;
    drawText(state, `Animals in each layer. The longest bar is ${most}.`, left, height - FOOTING_HEIGHT / 2, { size: 11 });
    if (state.followed) drawRing(state, left + state.followed.seat * table.columnWidth + 4, middleOf(state.followed.z), 8);
  }
}

/**
 * @param {DrawState} state
 * @param {Table} table
 */
function drawRegions(state, { left, rowHeight, middleOf }) {
  const { context, width, scene, palette } = state;
  for (const [kind, name] of SPECIES) {
    const [lowest, highest] = scene.homes[kind];
    context.fillStyle = withOpacity(palette.grounds, 0.14);
    context.fillRect(0, middleOf(highest + 0.5), width, (highest - lowest + 1) * rowHeight);
    context.save();
    context.translate(12, middleOf((lowest + highest) / 2));
    if (width < NARROW) {
      context.rotate(-Math.PI / 2);
      drawText(state, `${name} breed`, 0, 0, { align: "center", size: 10 });
    } else {
      drawText(state, `${name} breed`, 0, 0, { isBold: true });
    }
    context.restore();
  }
  for (let layer = 0; layer < scene.layers; layer++) {
    drawText(state, String(layer), left - 7, middleOf(layer), { align: "right", size: 10 });
  }
  if (width < NARROW) return;
  const hazards = { Nets: scene.netLayers, Jellyfish: scene.homes.jellyfish, Shrimp: scene.homes.shrimp };
  for (const [name, [lowest, highest]] of Object.entries(hazards)) {
    context.fillStyle = palette.hazard;
    context.fillRect(width - 68, middleOf(highest + 0.4), 2, (highest - lowest + 0.8) * rowHeight);
    drawText(state, name, width - 60, middleOf((lowest + highest) / 2));
  }
}

/**
 * @param {DrawState} state
 * @param {Table} table
 * @param {number} seat
 */
function drawHeading(state, { left, columnWidth }, seat) {
  const { context, sprites } = state;
  const { name, mark } = state.seats[seat];
  const [start, size] = [left + seat * columnWidth, Math.min(26, columnWidth)];
  sprites.blit(context, seat, start + size / 2, 18, size);
  if (columnWidth < MARKED_COLUMN) return;
  context.save();
  context.beginPath();
  context.rect(start, 0, columnWidth < NAMED_COLUMN ? columnWidth : columnWidth - 6, HEADING_HEIGHT);
  context.clip();
  if (columnWidth < NAMED_COLUMN) drawText(state, mark, start + size / 2, 39, { align: "center", size: 10, isBold: true });
  else drawText(state, name, start, 39, { isBold: true });
  context.restore();
}

/**
 * @param {DrawState} state
 * @param {Table} table
 * @param {number} seat
 * @param {Uint32Array} counts
 * @param {number} most
 */
function drawBars(state, { left, columnWidth, rowHeight, middleOf }, seat, counts, most) {
  const { context, palette } = state;
  const start = Math.round(left + seat * columnWidth);
  const showsCounts = columnWidth >= NAMED_COLUMN;
  const longest = showsCounts ? columnWidth - COUNT_WIDTH : 0.9 * columnWidth;
  context.fillStyle = withOpacity(palette.ink, 0.25);
  context.fillRect(start - 1, HEADING_HEIGHT, 1, counts.length * rowHeight);
  counts.forEach((count, layer) => {
    if (count === 0) return;
    const length = Math.max(1.5, (longest * count) / most);
    context.fillStyle = state.seats[seat].colour;
    context.fillRect(start, middleOf(layer + 0.4), length, 0.8 * rowHeight);
    if (showsCounts) drawText(state, String(count), start + length + 4, middleOf(layer), { size: 11 });
  });
}
