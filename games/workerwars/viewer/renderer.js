// Shows a match of Web Worker Wars.

import { chooser, element } from "viewer/dom.js";
import { ActionLog } from "game/action-log.js";
import { Painter, layoutOf } from "game/painter.js";
import { drawCoordinates, drawField, Sight } from "game/field.js";
import { drawFighters } from "game/fighters.js";
import { interpolate } from "game/interpolation.js";
import { distance, positionAt } from "game/position.js";
import { meter, Roster } from "game/roster.js";
import { drawShot, labelShot } from "game/shots.js";

/** @import { Scene } from "game/position.js" */

const SIGHTS = /** @type {const} */ (["Acting", "Highlighted", "All"]);

/**
 * @param {Stage<Scene>} stage
 * @returns {Renderer}
 */
export function mount(stage) {
  const { film } = stage;
  const { size } = film.scene;
  let tween = interpolate(positionAt(film, 0), positionAt(film, 0), 1);
  /** @type {(typeof SIGHTS)[number]} */
  let whoseSight = SIGHTS[0];
  /** @type {number | null} */
  let picked = null;
  /** What the panel was last built for. It stays as it is while the board moves. */
  let panelState = "";

  /** @param {number | null} seat Picking a seat again lets go of it. */
  function pick(seat) {
    picked = seat === picked ? null : seat;
    stage.pick(picked === null ? null : { seat: picked });
    stage.redraw();
  }

  /** @param {MouseEvent} event */
  function seatUnder({ offsetX, offsetY }) {
    const { cell, left, top } = layoutOf(canvas, size);
    const point = { x: (offsetX - left) / cell - 0.5, y: (offsetY - top) / cell - 0.5 };
    const near = tween.poses.flatMap((pose, seat) => (distance(pose, point) <= 0.5 ? [seat] : []));
    return near.find((seat) => tween.poses[seat].life > 0) ?? near.at(0) ?? null;
  }

  const canvas = element("canvas", { class: "field", role: "img", "aria-label": "The field" });
  canvas.addEventListener("click", (event) => pick(seatUnder(event)));
  canvas.addEventListener("mousemove", (event) => {
    const seat = seatUnder(event);
    canvas.style.cursor = seat === null ? "" : "pointer";
    canvas.title = seat === null ? "" : stage.seats[seat].name;
  });
  const sights = chooser("Field of view", SIGHTS, (choice) => {
    whoseSight = choice;
    stage.redraw();
  });
  const hint = element("span", { class: "sight-hint", hidden: "" }, "Click a bot to see its field of view");
  const [sight, roster, actionLog] = [new Sight(stage), new Roster(stage, pick), new ActionLog(stage)];
  stage.board.append(canvas, hint);
  stage.tools.append(element("span", { class: "muted" }, "Field of view"), sights, key());
  stage.panel.classList.add("dispatch");
  stage.panel.append(roster.element, actionLog.element);

  return {
    pace: 3,
    measure: "Life plus shield",
    showsRemarks: true,
    draw(view) {
      const { frame, highlighted } = view;
      tween = interpolate(positionAt(film, Math.max(0, frame - 1)), positionAt(film, frame), view.blend);
      const singledOut = highlighted ?? picked;
      hint.hidden = whoseSight !== "Highlighted" || singledOut !== null;

      const painter = new Painter(canvas, size, view);
      drawField(painter, size);
      sight.draw(painter, tween, ({ act }, seat) => {
        return whoseSight === "All" || seat === (whoseSight === "Acting" ? act?.seat : singledOut);
      });
      drawCoordinates(painter, size);
      drawShot(painter, tween, stage);
      drawFighters(painter, tween, stage, picked);
      labelShot(painter, tween, film.scene);

      const state = String([frame, highlighted, picked, view.theme.isDark]);
      if (state === panelState) return;
      panelState = state;
      for (const part of [stage.tools, stage.panel]) {
        for (const kind of /** @type {const} */ (["life", "shield", "ap"])) {
          part.style.setProperty(`--${kind}`, painter.colours[kind]);
        }
      }
      roster.show(tween.after, highlighted, picked);
      actionLog.show(frame, highlighted);
    },
    tally: () => tween.after.fighters.map(({ life, shield }) => life + shield),
  };
}

function key() {
  /** @type {[Node | string, string][]} */
  const symbols = [
    [meter("life", 3, 3), "life"],
    [meter("shield", 2, 2), "shield"],
    [meter("ap", 2, 2), "action points (AP)"],
    ["✕", "fallen"],
  ];
  return element("div", { class: "key" }, ...symbols.map(([sign, meaning]) => element("span", {}, sign, " ", meaning)));
}
