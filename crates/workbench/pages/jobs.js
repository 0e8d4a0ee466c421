// Keeps progress bars moving, and reloads the page when a job ends.

import { ask, pause, wordsOf } from "pages/page.js";

/** @param {HTMLElement} job */
async function follow(job) {
  const [bar, label] = [job.getElementsByTagName("progress")[0], job.getElementsByTagName("output")[0]];
  try {
    for (;;) {
      const progress = await (await ask(job.dataset.progress ?? "")).json();
      if (progress.is_over) return location.reload();
      bar.value = progress.share;
      label.value = progress.stage === "Running" ? `${Math.floor(100 * progress.share)}%` : progress.stage;
      await pause(300);
    }
  } catch (cause) {
    label.value = wordsOf(cause);
  }
}

for (const job of document.forms) if (job.dataset.progress) follow(job);
