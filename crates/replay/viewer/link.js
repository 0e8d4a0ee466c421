// Addresses that lead to a moment: `#turn=12`, or `#turn=12&step=3` where a turn has several frames.
// `&entry=2` singles out the entry in that seat.

import { element } from "viewer/dom.js";

/** @import { Legend } from "viewer/legend.js" */
/** @import { Player } from "viewer/player.js" */

/**
 * The frame that the page's address names, if any.
 * @param {number[]} turns
 */
function linkedFrame(turns) {
  const parts = new URLSearchParams(location.hash.slice(1));
  const [turn, step] = ["turn", "step"].map((name) => Number.parseInt(parts.get(name) ?? ""));
  return Number.isNaN(turn) ? null : frameAt(turns, turn, step);
}

/**
 * @param {number[]} turns
 * @param {number} turn
 * @param {number} step
 */
function frameAt(turns, turn, step) {
  const first = turns.findIndex((found) => found >= turn);
  return first < 0 ? turns.length - 1 : Math.min(first + (step || 0), turns.lastIndexOf(turns[first]));
}

/**
 * @param {number[]} turns
 * @param {number} frame
 */
function fragment(turns, frame) {
  const step = frame - turns.indexOf(turns[frame]);
  return `#turn=${turns[frame]}${step > 0 ? `&step=${step}` : ""}`;
}

/**
 * Keeps the address and the player in step. Gives a button that copies the link.
 * @param {Player} player
 * @param {number[]} turns
 * @param {Legend} legend
 * @param {NonNullable<Renderer["select"]>} select For what a page that embeds this one has picked.
 */
export function followLinks(player, turns, legend, select) {
  const follow = () => {
    const seat = Number.parseInt(new URLSearchParams(location.hash.slice(1)).get("entry") ?? "");
    if (legend.rows[seat]) legend.pressed = seat;
    const frame = linkedFrame(turns);
    if (frame !== null) player.seek(frame);
    else if (matchMedia("(prefers-reduced-motion)").matches) player.step(0);
    else if (!player.isPlaying) player.toggle();
  };
  addEventListener("hashchange", follow);
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || origin !== location.origin) return;
    player.seek(frameAt(turns, data.turn, data.step));
    if (data.picked?.unit !== undefined) select(data.picked);
  });
  follow();
  // A frame's `srcdoc`, as in a notebook, has no address to link to.
  if (location.protocol === "about:") return [];

  const record = () => history.replaceState(null, "", fragment(turns, player.frame) + (legend.pressed === null ? "" : `&entry=${legend.pressed}`));
  let timer = 0;
  player.addEventListener("change", () => {
    // Browsers limit how often the address may change. If it names no turn it is left at the end, so that a reload plays again.
    clearTimeout(timer);
    if (!player.isPlaying && (player.frame < player.last || linkedFrame(turns) !== null)) timer = setTimeout(record, 200);
  });

  const label = "Link to this turn";
  const button = element("button", {}, label);
  button.addEventListener("click", async () => {
    player.step(0);
    record();
    const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    button.textContent = isCopied ? "Copied" : "It is in the address bar";
    setTimeout(() => (button.textContent = label), 2000);
  });
  return [button];
}
