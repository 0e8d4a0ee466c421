// The page on which an entry is written or chosen, checked, tried and submitted.

import { Refusal, call } from "pages/api.js";
import { makeEditor, showFindings } from "pages/code-editor.js";
import { find, latest, pause, wordsOf } from "pages/page.js";

const { vocabulary = "", text: original = "", draft: key = "" } = find("main", HTMLElement).dataset;
const [name, upload] = ["#name", "#upload"].map((selector) => find(selector, HTMLInputElement));
const [problem, outcome, code, binary, findings] = ["#problem", "#outcome", "#code", "#binary", "#diagnostics"].map((selector) => find(selector, HTMLElement));
const [discard, tryButton, submitButton] = ["#discard", "#try", "#submit"].map((selector) => find(selector, HTMLButtonElement));
const extension = find("#extension", HTMLSelectElement);

let text = original;
/** What is sent in place of the editor's text. @type {File | undefined} */
let file;

const editor = makeEditor(code, vocabulary.split("|").filter(Boolean), (edited) => {
  text = edited;
  keep();
});

/**
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
function send(address, signal) {
  const given = name.value.trim();
  const query = new URLSearchParams({ file: file?.name ?? `${given || "Mine"}.${extension.value}`, ...(given && { name: given }) });
  return call("POST", `/api/${address}?${query}`, file ?? new Blob([text]), signal);
}

/** @param {Finding[]} found */
function show(found) {
  editor.mark(file ? [] : found);
  showFindings(editor, found);
}

const check = latest(
  async (signal) => {
    findings.ariaBusy = "true";
    await pause(600, signal);
    show((await send("checks", signal)).diagnostics);
  },
  (message) => show([{ severity: "error", message, help: null }]),
);

/** Keeps the draft in this browser, if it has room. */
function keep() {
  [discard.hidden, problem.hidden, outcome.hidden] = [false, true, true];
  check();
  try {
    localStorage.setItem(key, JSON.stringify({ name: name.value, extension: extension.value, text }));
  } catch {
    Object.assign(outcome, { hidden: false, textContent: "This browser cannot keep the draft, so submit or copy it before you leave." });
  }
}

/** @param {() => Promise<void>} action */
async function attempt(action) {
  if (tryButton.disabled) return;
  [problem.hidden, tryButton.disabled] = [true, true];
  await action().catch((cause) => {
    const isChecked = cause instanceof Refusal && cause.diagnostics.length > 0;
    if (isChecked) show(cause.diagnostics);
    outcome.hidden = true;
    Object.assign(problem, { hidden: false, textContent: `${wordsOf(cause)}${isChecked ? ", which are listed under “Check”. Nothing on the hill has changed." : ""}` });
  });
  tryButton.disabled = false;
}

async function submit() {
  if (!file && !name.value.trim()) throw (name.focus(), new Error("give your entry a name"));
  Object.assign(outcome, { hidden: false, textContent: "Checking it…" });
  const accepted = await send("entries");
  if (!file) localStorage.removeItem(key);
  location.assign(`/entries/${encodeURIComponent(accepted.name)}`);
}

async function tryOut() {
  Object.assign(outcome, { hidden: false, textContent: "Playing its matches, which may take a minute…" });
  const { place, entries, score, low, high, matches, faults } = await send("tries");
  /** @param {number} figure */
  const short = (figure) => Number(figure.toPrecision(3));
  const interval = low === null ? "" : ` (${short(low)} to ${short(high)})`;
  outcome.textContent = place === null
    ? "No match could be played, so it has no place."
    : `It would take about place ${place} of ${entries}. Mean score: ${short(score)}${interval}. Matches: ${matches}. Faults: ${faults}. Nothing was published.`;
}

name.addEventListener("input", keep);
extension.addEventListener("change", () => {
  editor.load(text, extension.value);
  keep();
});

function chooseFile() {
  file = upload.files?.[0];
  [code.hidden, binary.hidden, extension.disabled, discard.hidden] = [Boolean(file), !file, Boolean(file), false];
  binary.textContent = `${file?.name} will be sent as it is. “Discard draft” goes back to the editor.`;
  check();
}

upload.addEventListener("change", chooseFile);
discard.addEventListener("click", () => {
  if (!file && !confirm("Discard this draft?")) return;
  if (!file) localStorage.removeItem(key);
  location.assign(location.href);
});
submitButton.addEventListener("click", () => attempt(submit));
tryButton.addEventListener("click", () => attempt(tryOut));

const draft = JSON.parse(localStorage.getItem(key) ?? "null");
if (draft) [name.value, extension.value, text, discard.hidden] = [draft.name, draft.extension, draft.text, false];
editor.load(text, extension.value);
// A file may have been chosen while the editor was loading.
if (upload.files?.length) chooseFile();
else if (text) check();
[tryButton.disabled, submitButton.disabled] = [false, false];
