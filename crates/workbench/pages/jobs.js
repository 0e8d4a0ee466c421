// Keeps progress bars moving, and the standings with them.

import { ask, fetchPage, pause, wordsOf } from "pages/page.js";

const POLLS_BETWEEN_STANDINGS = 7;

/** @param {string[]} ids The parts of the page to bring up to date. */
async function refresh(...ids) {
  const page = await fetchPage(location.pathname + location.search);
  for (const id of ids) {
    const [shown, fresh] = [document, page].map((owner) => owner.getElementById(id));
    const isInUse = id !== "jobs" && (shown?.dataset.isTouched || shown?.querySelector(":focus"));
    if (shown && fresh && !isInUse) shown.replaceChildren(...fresh.childNodes);
  }
}

/** @param {HTMLElement} job */
async function follow(job) {
  const [bar, label] = [job.getElementsByTagName("progress")[0], job.getElementsByTagName("output")[0]];
  const hasStandings = document.getElementById("board") !== null;
  try {
    for (let polls = 1; job.isConnected; polls++) {
      const progress = await (await ask(job.dataset.progress ?? "")).json();
      if (progress.is_over) return hasStandings ? await refresh("jobs", "board", "list").then(followAll) : location.reload();
      bar.value = progress.share;
      label.value = progress.stage === "Running" ? `${Math.floor(100 * progress.share)}%` : progress.words;
      if (hasStandings && progress.stage === "Running" && polls % POLLS_BETWEEN_STANDINGS === 0) await refresh("board");
      await pause(300);
    }
  } catch (cause) {
    label.value = wordsOf(cause);
  }
}

function followAll() {
  for (const job of document.forms) if (job.dataset.progress) follow(job);
}

// A filter that is being chosen is left alone.
const list = document.getElementById("list");
list?.addEventListener("input", () => (list.dataset.isTouched = "yes"));
followAll();
