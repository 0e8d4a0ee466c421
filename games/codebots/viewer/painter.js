// Paints the grid and the bots.

import { NOBODY } from "game/position.js";

/**
 * @import { Position } from "game/position.js"
 * @import { Viewport } from "game/viewport.js"
 *
 * @typedef {object} DrawState
 * @property {Position} position
 * @property {Int16Array} colouring The seat whose colour each bot has.
 * @property {number | null} picked
 * @property {Seat[]} seats
 * @property {Viewport} viewport
 * @property {View} view
 */

/** The least size of a cell, in pixels, for each detail. */
const MIN_CELL_SIZE = { shapes: 4, origins: 8, lines: 14, marks: 15, originMarks: 30 };
/** For how many frames a change of code shows. */
const HIGHLIGHT_FRAMES = 6;
const FADED = 0.13;
/** A bot that faces east, in cells from its centre. */
const OUTLINE = [[0.56, 0], [0.14, 0.44], [-0.44, 0.44], [-0.44, -0.44], [0.14, -0.44]];

/** @param {Theme} theme */
const neutral = (theme) => (theme.isDark ? "#454950" : "#c2c6cc");

/** @type {(view: View, seat: number) => number} */
const opacity = ({ highlighted }, seat) => (highlighted === null || highlighted === seat ? 1 : FADED);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DrawState} state
 */
export function paint(context, state) {
  const { cell, left, top } = state.viewport.placement;
  context.translate(left, top);
  context.save();
  paintBackground(context, state);
  if (cell < MIN_CELL_SIZE.shapes) paintPixels(context, state);
  else paintBots(context, state);
  context.restore();
  paintRing(context, state);
}

/** @type {typeof paint} */
function paintBackground(context, { viewport, view: { theme } }) {
  const { cell } = viewport.placement;
  const [width, height] = [viewport.grid.width * cell, viewport.grid.height * cell];
  context.fillStyle = theme.card;
  context.fillRect(0, 0, width, height);
  context.strokeStyle = context.fillStyle = theme.line;
  context.strokeRect(-2.5, -2.5, width + 5, height + 5);
  if (cell >= MIN_CELL_SIZE.lines) {
    context.globalAlpha = 0.45;
    for (let x = 1; x < viewport.grid.width; x++) context.fillRect(x * cell - 0.5, 0, 1, height);
    for (let y = 1; y < viewport.grid.height; y++) context.fillRect(0, y * cell - 0.5, width, 1);
    context.globalAlpha = 1;
  }
  // A bot that wraps round slides in from the edge.
  context.rect(-2, -2, width + 4, height + 4);
  context.clip();
}

/**
 * One pixel a cell, for grids with too many bots to paint one by one.
 * @type {typeof paint}
 */
function paintPixels(context, { position, colouring, seats, viewport, view }) {
  const { width, height } = viewport.grid;
  const colours = [neutral(view.theme), ...seats.map((seat) => seat.colour)].map(
    (colour, index) => 256 * parseInt(colour.slice(1), 16) + Math.round(255 * opacity(view, index + NOBODY)),
  );
  const image = new ImageData(width, height);
  const pixels = new DataView(image.data.buffer);
  for (let bot = 0; bot < colouring.length; bot++) {
    pixels.setUint32(4 * (position.x[bot] + width * position.y[bot]), colours[colouring[bot] - NOBODY]);
  }
  const sheet = new OffscreenCanvas(width, height);
  sheet.getContext("2d")?.putImageData(image, 0, 0);
  const { cell } = viewport.placement;
  context.imageSmoothingEnabled = cell * devicePixelRatio < 2;
  context.drawImage(sheet, 0, 0, width * cell, height * cell);
}

/** @type {typeof paint} */
function paintBots(context, state) {
  const { position, colouring, seats, viewport, view } = state;
  const { cell } = viewport.placement;
  const [first, last] = [viewport.locate(-2 * cell, -2 * cell), viewport.locate(viewport.width, viewport.height)];
  const shown = [];
  for (let bot = 0; bot < colouring.length; bot++) {
    const [x, y] = [position.x[bot], position.y[bot]];
    if (x < first.x || y < first.y || x > last.x + 1 || y > last.y + 1) continue;
    const pose = position.pose(bot, view.blend);
    const angle = ((pose.facing - 1) * Math.PI) / 2;
    const [across, down] = [cell * Math.cos(angle), cell * Math.sin(angle)];
    shown.push({ bot, seat: colouring[bot], x: pose.x * cell, y: pose.y * cell, across, down });
  }

  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.strokeStyle = view.theme.text;
  context.lineWidth = Math.max(1, cell * 0.11);
  for (const { bot, seat, x, y, across, down } of shown) {
    context.beginPath();
    for (const [ahead, aside] of OUTLINE) {
      context.lineTo(x + ahead * across - aside * down, y + ahead * down + aside * across);
    }
    context.closePath();
    context.globalAlpha = opacity(view, seat);
    context.fillStyle = seat === NOBODY ? neutral(view.theme) : seats[seat].colour;
    context.fill();
    const age = position.frame - position.changedAt[bot];
    if (position.changedAt[bot] === 0 || age >= HIGHLIGHT_FRAMES) continue;
    context.globalAlpha *= 1 - age / HIGHLIGHT_FRAMES;
    context.stroke();
  }

  if (cell >= MIN_CELL_SIZE.marks) {
    context.font = `600 ${Math.round(3 + cell * 0.38)}px system-ui, sans-serif`;
    for (const { seat, x, y } of shown.filter(({ seat }) => seat !== NOBODY)) {
      context.globalAlpha = opacity(view, seat);
      paintMark(context, seats[seat], x, y, cell * 0.74);
    }
  }
  if (cell >= MIN_CELL_SIZE.origins) paintOrigins(context, state, shown);
}

/**
 * A dot at the tail of each bot that no longer has the colour that it started with.
 * @param {CanvasRenderingContext2D} context
 * @param {DrawState} state
 * @param {{ bot: number, seat: number, x: number, y: number, across: number, down: number }[]} shown
 */
function paintOrigins(context, { position, seats, viewport, view }, shown) {
  const { cell } = viewport.placement;
  // It makes way for the bot's own mark.
  const hasMark = cell >= MIN_CELL_SIZE.marks;
  const [behind, aside] = hasMark ? [0.36, 0.36] : [0.12, 0];
  context.font = `600 ${Math.round(cell * 0.25)}px system-ui, sans-serif`;
  context.strokeStyle = view.theme.card;
  context.lineWidth = Math.max(1, cell * 0.06);
  for (const { bot, seat, x, y, across, down } of shown) {
    const [origin] = position.scene.bots[bot];
    if (origin === seat) continue;
    const [dotX, dotY] = [x - behind * across - aside * down, y - behind * down + aside * across];
    context.globalAlpha = Math.max(opacity(view, seat), opacity(view, origin));
    context.fillStyle = seats[origin].colour;
    context.beginPath();
    context.arc(dotX, dotY, cell * 0.18, 0, 2 * Math.PI);
    if (hasMark) context.stroke();
    context.fill();
    if (cell >= MIN_CELL_SIZE.originMarks) paintMark(context, seats[origin], dotX, dotY, cell * 0.3);
  }
}

/** @type {(context: CanvasRenderingContext2D, seat: Seat, x: number, y: number, width: number) => void} */
function paintMark(context, { mark, ink }, x, y, width) {
  context.fillStyle = ink;
  context.fillText(mark, x, y + width * 0.05, width);
}

/** @type {typeof paint} */
function paintRing(context, { position, picked, viewport, view }) {
  if (picked === null) return;
  const { cell } = viewport.placement;
  const { x, y } = position.pose(picked, view.blend);
  context.beginPath();
  context.arc(x * cell, y * cell, cell * 0.7 + 4, 0, 2 * Math.PI);
  Object.assign(context, { strokeStyle: view.theme.card, lineWidth: 5 }).stroke();
  Object.assign(context, { strokeStyle: view.theme.text, lineWidth: 2.5 }).stroke();
}
