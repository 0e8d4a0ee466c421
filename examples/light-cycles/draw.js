/**
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {{ grid: string[], heads: number[][], crashed: boolean[] }} frame
 * @param {View} view
 */
export function draw(context, { grid, heads, crashed }, { width, height, seats, theme, highlighted }) {
  // There is a cell to spare on each side, for a cycle that has left the grid.
  const cell = Math.min(width, height) / (grid.length + 2);
  context.translate((width - cell * grid.length) / 2, (height - cell * grid.length) / 2);
  context.scale(cell, cell);
  grid.forEach((row, y) => {
    [...row].forEach((mark, x) => {
      const owner = seats[Number(mark)];
      context.globalAlpha = !owner ? 1 : highlighted === null || highlighted === Number(mark) ? 0.65 : 0.2;
      context.fillStyle = owner?.colour ?? (mark === "#" ? theme.muted : theme.card);
      context.fillRect(x + 0.04, y + 0.04, 0.92, 0.92);
    });
  });
  Object.assign(context, { globalAlpha: 1, font: "bold 0.6px system-ui", textAlign: "center", textBaseline: "middle" });
  heads.forEach(([x, y], seat) => {
    context.fillStyle = seats[seat].colour;
    context.fillRect(x, y, 1, 1);
    context.fillStyle = seats[seat].ink;
    context.fillText(crashed[seat] ? "✕" : seats[seat].mark, x + 0.5, y + 0.55);
  });
}
