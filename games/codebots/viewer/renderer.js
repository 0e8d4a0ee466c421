// Shows a match of Code Bots.

import { element, freshCanvas } from "viewer/dom.js";
import { Timeline } from "viewer/timeline.js";
import { OwnerCounter } from "game/owner-counter.js";
import { watchGestures } from "game/gestures.js";
import { Inspector } from "game/inspector.js";
import { paint } from "game/painter.js";
import { nearestBot, nextBot } from "game/picking.js";
import { NOBODY, Position } from "game/position.js";
import { Toolbar } from "game/toolbar.js";
import { Viewport } from "game/viewport.js";

/** How many pixels a tap may miss a bot by. */
const PICK_RADIUS = 18;
const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const KEYS = "Enter picks a bot, Shift and an arrow picks the next, and Escape lets go.";

/**
 * @param {Stage<import("game/position.js").Scene>} stage
 * @returns {Renderer}
 */
export function mount(stage) {
  const { scene } = stage.film;
  const timeline = new Timeline(stage.film, Position.initial(scene));
  const [flags, code] = [OwnerCounter.ofFlags(scene), OwnerCounter.ofCode(scene)];
  const origins = Int16Array.from(scene.bots, ([entry]) => entry);
  const colourings = {
    Flags: () => flags.majorities(position),
    Origin: () => origins,
    Code: () => code.majorities(position),
  };
  let position = timeline.at(0);
  /** @type {number | null} */
  let picked = null;
  /** Whether the viewport keeps the picked bot in sight, as it does until the spectator drags it away. */
  let isFollowing = false;

  const canvas = element("canvas", { class: "bot-grid", tabindex: "0", role: "application" });
  canvas.ariaLabel = `The grid. ${KEYS}`;
  stage.board.append(canvas, element("p", { class: "bot-keys", "aria-hidden": "true" }, KEYS));
  const viewport = new Viewport(scene);
  const toolbar = new Toolbar(stage, viewport);
  const inspector = new Inspector(stage, flags, code, () => {
    pick(null);
    canvas.focus({ preventScroll: true });
  });

  /** @param {number | null} bot */
  function pick(bot) {
    isFollowing = true;
    if (bot !== picked) stage.pick(bot === null ? null : { seat: origins[bot], unit: bot });
    picked = bot;
    stage.redraw();
  }

  watchGestures(canvas, {
    tap: (x, y) => pick(nearestBot(position, viewport.locate(x, y), 0.5 + PICK_RADIUS / viewport.placement.cell)),
    drag(across, down) {
      if (viewport.zoom > 1) isFollowing = false;
      viewport.panBy(across, down);
      stage.redraw();
    },
    zoom(factor, x, y) {
      const before = viewport.zoom;
      viewport.zoomBy(factor, x, y);
      stage.redraw();
      return viewport.zoom !== before;
    },
  });

  // Plain arrows stay with the viewer, so that a picked bot can be watched turn by turn.
  canvas.addEventListener("keydown", (event) => {
    const way = event.shiftKey ? ARROWS.indexOf(event.key) : -1;
    if (event.key === "Escape") pick(null);
    else if (way >= 0 && picked !== null) pick(nextBot(position, picked, way));
    else if (way >= 0 || event.key === "Enter") pick(nearestBot(position, viewport, Infinity));
    else return;
    event.preventDefault();
  });

  return {
    pace: 30,
    measure: "Bots held by flags",
    draw(view) {
      position = timeline.at(view.frame);
      const { context, width, height } = freshCanvas(canvas);
      viewport.resize(width, height);
      if (picked !== null && isFollowing) viewport.reveal(position.pose(picked, view.blend));
      const colouring = colourings[toolbar.colouring]();
      paint(context, { position, colouring, picked, seats: stage.seats, viewport, view });
      canvas.classList.toggle("zoomed", viewport.zoom > 1);
      toolbar.update();
      inspector.show(position, picked, view.theme);
    },
    select({ unit }) {
      picked = unit < origins.length ? unit : null;
      stage.redraw();
    },
    tally() {
      const scores = stage.seats.map(() => 0);
      for (const seat of flags.majorities(position)) if (seat !== NOBODY) scores[seat]++;
      return scores;
    },
  };
}
