// Puts the viewer together round a game's renderer.

import { Chart } from "viewer/chart.js";
import { element } from "viewer/dom.js";
import { mountFaults } from "viewer/faults.js";
import { fileRemarksByTurn, unpack } from "viewer/film.js";
import { listenForKeys } from "viewer/keys.js";
import { Legend } from "viewer/legend.js";
import { followLinks } from "viewer/link.js";
import { colours, marks } from "viewer/palette.js";
import { Player } from "viewer/player.js";
import { mountRemarks } from "viewer/remarks.js";
import { sourcesButton } from "viewer/sources.js";
import { currentTheme, watchTheme } from "viewer/theme.js";
import { mountTransport } from "viewer/transport.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {(stage: Stage) => Renderer} mount */
export async function show(mount) {
  /** @param {unknown} cause */
  const fail = (cause) => {
    const textContent = `This replay cannot be shown. It may be damaged, or the browser too old. (${cause})`;
    Object.assign(part("notice"), { hidden: false, className: "failed", textContent });
  };
  addEventListener("error", ({ error }) => error && fail(error));
  document.body.classList.toggle("embedded", parent !== window && location.search.includes("embedded"));
  try {
    const film = await unpack(part("film").textContent ?? "");
    part("film").remove();
    assemble(JSON.parse(part("facts").textContent ?? ""), film, mount);
  } catch (cause) {
    fail(cause);
    throw cause;
  }
}

/**
 * Tells a page of the same origin that embeds this one what the spectator is looking at.
 * @param {object} news
 */
function tellParent(news) {
  if (document.body.classList.contains("embedded")) parent.postMessage(news, "/");
}

/**
 * @param {Facts} facts
 * @param {Film} film
 * @param {(stage: Stage) => Renderer} mount
 */
function assemble(facts, film, mount) {
  const settings = Object.entries(facts.rules.options).map(([name, value]) => `${name} ${value}`);
  part("terms").append([facts.edition, ...settings, `seed ${facts.seed}`].join(" · "));
  part("terms").title = `Match ${facts.id}`;
  part("notice").hidden = true;
  document.querySelector("main")?.removeAttribute("hidden");

  let theme = currentTheme();
  const names = facts.seats.map(({ name }) => name);
  const seats = marks(names).map((mark, seat) => ({ name: names[seat], mark, ...colours(seat, theme.isDark) }));
  const player = new Player(film.turns.length);
  let request = 0;
  const redraw = () => void (request ||= requestAnimationFrame(draw));
  /** @type {Stage} */
  const stage = {
    film,
    seats,
    board: part("board"),
    tools: part("tools"),
    panel: part("panel"),
    redraw,
    seek: (frame) => player.seek(frame),
    pick: (picked) => tellParent({ picked }),
  };
  const renderer = mount(stage);
  player.pace = renderer.pace;
  if (!renderer.showsRemarks) fileRemarksByTurn(film);
  const legend = new Legend(part("legend"), facts.seats, renderer, redraw);
  legend.paint(seats);
  part("ending").append(legend.result);
  const showFaults = mountFaults(part("faults"), stage, document.body.classList.contains("embedded") ? (seat, line) => tellParent({ edit: { seat, line } }) : null);
  const chart = new Chart(part("chart"), stage, renderer.measure);
  part("chart").hidden = renderer.hasOnlyFinalScores ?? false;
  const showTransport = mountTransport(part("transport"), player, film.turns);
  const showRemarks = renderer.showsRemarks ? null : mountRemarks(part("remarks"), stage);

  function draw() {
    cancelAnimationFrame(request);
    request = 0;
    const { frame, blend } = player;
    const view = { frame, blend, highlighted: legend.highlighted, theme };
    renderer.draw(view);
    if (!renderer.hasOnlyFinalScores) chart.draw(view);
    legend.show(renderer.hasOnlyFinalScores && frame < player.last ? null : film.scores[frame], frame === player.last);
    showRemarks?.(view);
    showFaults(legend.pressed);
    showTransport();
    if (player.isPlaying) return;
    const tally = renderer.tally().map((score, seat) => `${names[seat]} ${score}`);
    stage.board.ariaLabel = `${renderer.measure}: ${tally.join(", ")}`;
  }

  player.addEventListener("change", () => {
    draw();
    const [frame, turn] = [player.frame, film.turns[player.frame]];
    tellParent({ moment: { frame, turn, step: frame - film.turns.indexOf(turn), isPlaying: player.isPlaying } });
  });
  new ResizeObserver(redraw).observe(stage.board);
  new ResizeObserver(() => tellParent({ height: document.body.offsetHeight + 1 })).observe(document.body);
  const onclick = watchTheme(() => {
    theme = currentTheme();
    seats.forEach((seat, index) => Object.assign(seat, colours(index, theme.isDark)));
    legend.paint(seats);
    redraw();
  });
  const themeButton = Object.assign(element("button", {}, "Light or dark"), { onclick });
  const linkButtons = followLinks(player, film.turns, legend, (subject) => renderer.select?.(subject));
  part("actions").append(...linkButtons, ...sourcesButton(facts.seats), listenForKeys(player), themeButton);
}
