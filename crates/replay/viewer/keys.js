// Control from the keyboard.

import { dialogButton, element } from "viewer/dom.js";
import { Player } from "viewer/player.js";

const HELP = [
  ["Space", "Play or pause"],
  ["← →", "Step; with Shift, ten steps"],
  ["Page Up, Page Down", "A tenth of the match"],
  ["Home, End", "The start, the end"],
  ["+ −", "Faster, slower"],
];

/**
 * Gives a button that lists the keys.
 * @param {Player} player
 */
export function listenForKeys(player) {
  const tenth = Math.ceil(player.last / 10);
  /** @param {number} notches */
  const shift = (notches) => player.setSpeed(Player.SPEEDS.indexOf(player.speed) + notches);
  /** @type {Record<string, (steps: number) => void>} */
  const actions = {
    " ": () => player.toggle(),
    ArrowLeft: (steps) => player.step(-steps),
    ArrowRight: (steps) => player.step(steps),
    PageUp: () => player.step(-tenth),
    PageDown: () => player.step(tenth),
    Home: () => player.seek(0),
    End: () => player.seek(player.last),
    "+": () => shift(1),
    "=": () => shift(1),
    "-": () => shift(-1),
  };
  addEventListener("keydown", (event) => {
    // A button that was reached by keyboard keeps Space. One that was merely clicked does not.
    const keeper = event.key === " " ? "dialog, [data-tabbed] :is(button, select)" : "dialog, select:not(#transport *), #screen > :not(#transport) input";
    const isTaken = event.defaultPrevented || (event.target instanceof Element && event.target.closest(keeper));
    if (event.key === "Tab") document.body.dataset.tabbed = "";
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event.shiftKey ? 10 : 1);
  });
  addEventListener("pointerdown", () => delete document.body.dataset.tabbed);
  const rows = HELP.map(([keys, meaning]) => element("tr", {}, element("th", {}, keys), element("td", {}, meaning)));
  return dialogButton("Keys", "keys", element("table", {}, ...rows));
}
