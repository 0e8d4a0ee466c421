// The buttons, the scrubber and the clock.

import { element } from "viewer/dom.js";
import { Player } from "viewer/player.js";

const ICONS = {
  start: "M2 2h2v12H2zM14 2v12L5 8z",
  back: "M11 2l1.5 1.5L8 8l4.5 4.5L11 14 5 8z",
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M5 2L3.5 3.5 8 8l-4.5 4.5L5 14l6-6z",
  end: "M12 2h2v12h-2zM2 2v12l9-6z",
};

/**
 * @param {HTMLButtonElement} button
 * @param {keyof ICONS} icon
 * @param {string} label
 */
function dress(button, icon, label) {
  if (button.title === label) return button;
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", ICONS[icon]);
  svg.append(path);
  button.replaceChildren(svg);
  return Object.assign(button, { title: label, ariaLabel: label });
}

/**
 * Gives a function that brings the controls up to date.
 * @param {HTMLElement} holder
 * @param {Player} player
 * @param {number[]} turns
 */
export function mountTransport(holder, player, turns) {
  /** @type {(icon: keyof ICONS, label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (icon, label, onclick) => Object.assign(dress(element("button"), icon, label), { onclick });
  const toggle = button("play", "Play", () => player.toggle());
  toggle.className = "primary";
  const scrubber = element("input", { type: "range", min: "0", max: String(player.last), "aria-label": "Position" });
  scrubber.addEventListener("input", () => player.seek(scrubber.valueAsNumber));
  const speed = element("select", { "aria-label": "Speed" }, ...Player.SPEEDS.map((times) => new Option(`${times}×`)));
  speed.addEventListener("change", () => player.setSpeed(speed.selectedIndex));
  const clock = element("output", { "aria-live": "off" });
  holder.append(
    button("start", "To the start", () => player.seek(0)),
    button("back", "Step back", () => player.step(-1)),
    toggle,
    button("forward", "Step forward", () => player.step(1)),
    button("end", "To the end", () => player.seek(player.last)),
    speed,
    scrubber,
    clock,
  );
  return () => {
    dress(toggle, player.isPlaying ? "pause" : "play", player.isPlaying ? "Pause" : "Play");
    scrubber.valueAsNumber = player.frame;
    const notch = Player.SPEEDS.indexOf(player.speed);
    if (speed.selectedIndex !== notch) speed.selectedIndex = notch;
    clock.value = scrubber.ariaValueText = `Turn ${turns[player.frame]} of ${turns[player.last]}`;
  };
}
