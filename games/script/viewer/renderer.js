// Shows a script game: through its own renderer if it has one, and otherwise as tables.

import { showCalls } from "game/calls.js";
import { Drawing } from "game/drawing.js";
import { describe } from "game/tables.js";
import { chooser, element } from "viewer/dom.js";

/** @import { Call } from "game/calls.js" */
/** @typedef {{ lowestWins: boolean, hasScores: boolean, renderer: string | null }} Scene */
/** @typedef {{ calls: Call[], isCut: boolean, shown?: unknown }} Frame */

/**
 * @param {Stage<Scene>} stage
 * @returns {Renderer}
 */
export function mount({ film, seats, board, tools, panel, redraw }) {
  const { lowestWins, hasScores, renderer } = film.scene;
  const last = film.turns.length - 1;
  /** @type {(frame: number) => Frame} */
  const read = (frame) => JSON.parse(new TextDecoder().decode(film.bytes(frame)));
  const first = read(0);
  const hasPictures = "shown" in first;
  const tables = board.appendChild(element("div", { class: "card tables", tabindex: "0" }));

  /** @type {Drawing | null} */
  let drawing = null;
  /** @param {boolean} isDrawn */
  function choose(isDrawn) {
    tables.hidden = isDrawn;
    if (drawing) drawing.canvas.hidden = !isDrawn;
    board.classList.toggle("has-tables", !isDrawn);
    redraw();
  }
  if (renderer !== null && hasPictures) {
    drawing = new Drawing(renderer, (cause) => {
      tools.replaceChildren(element("p", { class: "failed", role: "alert" }, `The game's renderer failed, so its data is shown. (${cause})`));
      choose(false);
    });
    board.append(drawing.canvas);
    tools.append(chooser("Show", ["Picture", "Data"], (choice) => choose(choice === "Picture")));
  }
  choose(drawing !== null);

  let current = 0;
  return {
    pace: Math.min(30, Math.max(2, last / 20)),
    measure: lowestWins ? "Score (the lowest wins)" : "Score",
    lowestWins,
    hasOnlyFinalScores: !hasScores,
    tally: () => film.scores[current],
    draw({ frame, highlighted, theme }) {
      current = frame;
      const own = read(frame);
      // The last frame only adds the final scores.
      const pictured = frame === last && hasPictures ? frame - 1 : frame;
      const { shown, calls, isCut } = pictured === frame ? own : read(pictured);
      showCalls(hasPictures ? panel : tables, own.calls.length > 0 ? own.calls : calls, isCut, seats, highlighted);
      if (!hasPictures) tables.append(element("p", { class: "muted" }, "This referee never calls match.show, so there is no picture."));
      else if (!tables.hidden) tables.replaceChildren(...describe(shown, seats, highlighted));
      else drawing?.draw(shown, { turn: film.turns[pictured], first: first.shown, seats, highlighted, theme });
    },
  };
}
