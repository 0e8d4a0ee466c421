// One bar for each bidder.

import { freshCanvas } from "viewer/dom.js";

/**
 * @param {Stage} stage
 * @returns {Renderer}
 */
export function mount({ film, seats, board }) {
  const canvas = board.appendChild(document.createElement("canvas"));
  canvas.style.cssText = "width: 100%; height: 100%";
  const best = Math.max(1, ...film.scores[film.scores.length - 1]);
  /** @type {{ purses: number[], scores: number[] }} */
  let position = { purses: [], scores: [] };
  return {
    pace: 5,
    measure: "Worth of lots won",
    tally: () => position.scores,
    draw({ frame, highlighted, theme }) {
      position = JSON.parse(new TextDecoder().decode(film.bytes(frame)));
      const { context, width, height } = freshCanvas(canvas);
      const row = Math.min(64, height / seats.length);
      seats.forEach(({ name, colour }, seat) => {
        Object.assign(context, { globalAlpha: (highlighted ?? seat) === seat ? 1 : 0.3, fillStyle: colour });
        context.fillRect(0, (seat + 0.5) * row, (width * position.scores[seat]) / best, 0.4 * row);
        Object.assign(context, { fillStyle: theme.text, font: "14px system-ui" });
        context.fillText(`${name}: ${position.purses[seat]} coins`, 0, (seat + 0.4) * row);
      });
    },
  };
}
