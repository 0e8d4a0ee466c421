// The editor's page: ties the draft to the editor, the checker and the buttons.

import { contents, fromFile, fromReference, handIn, recall, remember } from "pages/draft.js";
import { ask, find, latest, pause, wordsOf } from "pages/page.js";
import { makeEditor as makeTextArea } from "pages/text-area.js";
import { element } from "viewer/dom.js";

/** @import { Draft } from "pages/draft.js" */

const { game = "", vocabulary = "" } = find("main", HTMLElement).dataset;
const [name, upload] = ["#name", "#upload"].map((selector) => find(selector, HTMLInputElement));
const [extension, edition, start] = ["#extension", "#edition", "#start"].map((selector) => find(selector, HTMLSelectElement));
const [problem, findings, saved, code, binary] = ["#problem", "#diagnostics", "#saved", "#code", "#binary"].map((selector) => find(selector, HTMLElement));
const address = new URL(location.href);
const rerun = address.searchParams.has("fight") ? new URLSearchParams(address.searchParams.get("fight") ?? "") : null;
if (rerun?.has("edition")) edition.value = rerun.get("edition") ?? "";

/** @type {Draft} */
let draft = recall(game) ?? { name: "Mine", extension: extension.value, text: "", isBinary: false, isEdited: false };

// A variable, as the bundle is made by the build. It is empty where there was no npm.
const bundle = "pages/codemirror.js";
/** @type {MakeEditor} */
const makeEditor = (await import(bundle)).makeEditor ?? makeTextArea;
const editor = makeEditor(code, vocabulary.split("|").filter(Boolean), (text) => edit({ text }));

const check = latest(
  async (signal) => {
    findings.ariaBusy = "true";
    await pause(250, signal);
    /** @type {{ diagnostics: Finding[] }} */
    const { diagnostics } = await handIn(draft, "check", { edition: edition.value }, signal);
    editor.mark(diagnostics);
    showFindings(diagnostics);
  },
  (message) => showFindings([{ severity: "error", message, help: null }]),
);

/** @param {Finding[]} found */
function showFindings(found) {
  const items = found.map(({ severity, message, help, line }) => {
    const place = line ? [Object.assign(element("button", { class: "link" }, `line ${line}`), { onclick: () => editor.reveal(line) }), ": "] : [];
    return element("li", { class: severity }, element("b", {}, severity), " ", ...place, message, element("div", { class: "muted" }, help ?? ""));
  });
  findings.replaceChildren(...(items.length > 0 ? items : [element("li", {}, "✓ No problems found.")]));
  findings.ariaBusy = "false";
}

/** @param {Partial<Draft>} changes */
function update(changes) {
  draft = { ...draft, ...changes };
  const isKept = remember(game, draft);
  saved.textContent = !draft.isEdited ? "" : isKept ? "Unsaved draft" : "Unsaved, and too large for this browser to keep";
}

/** @param {Partial<Draft>} changes */
function edit(changes) {
  update({ ...changes, isEdited: true });
  check();
}

function present() {
  [name.value, extension.value, extension.disabled] = [draft.name, draft.extension, draft.isBinary];
  [code.hidden, binary.hidden] = [draft.isBinary, !draft.isBinary];
  binary.textContent = `A WebAssembly module of ${draft.text.length} bytes. To change it, upload another build.`;
  editor.load(draft.isBinary ? "" : draft.text, draft.extension);
  update({});
  check();
}

/** @param {Draft} next */
function replace(next) {
  if (![...extension.options].some(({ value }) => value === next.extension)) throw new Error(`the workbench takes ${upload.accept} files`);
  const isSame = next.text === draft.text;
  if (!isSame && draft.isEdited && !confirm(`Replace the unsaved draft of ${draft.name}?`)) return;
  draft = { ...next, isEdited: next.isEdited || (isSame && draft.isEdited) };
  present();
}

/** @param {() => Promise<unknown>} action */
function attempt(action) {
  problem.hidden = true;
  return action().catch((cause) => Object.assign(problem, { hidden: false, textContent: wordsOf(cause) }));
}

function showTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(1000 * Number(time.dataset.seconds)).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  }
}

async function save() {
  const sent = draft;
  await handIn(sent, "entries", { save: "yes" });
  const page = new DOMParser().parseFromString(await (await ask("editor")).text(), "text/html");
  find("#versions", HTMLElement).replaceWith(page.querySelector("#versions") ?? "");
  showTimes();
  if (draft !== sent) return;
  update({ isEdited: false });
  saved.textContent = "Saved";
}

async function fight() {
  const { reference } = await handIn(draft, "entries", {});
  const query = new URLSearchParams(rerun ?? { entry: find("#against", HTMLSelectElement).value });
  const [entries, seat] = [query.getAll("entry"), Number(address.searchParams.get("seat"))];
  const [was] = entries.splice(seat, rerun ? 1 : 0, reference);
  query.delete("entry");
  for (const entry of entries) query.append("entry", entry);
  for (const [key, value] of Object.entries({ edition: edition.value, ...(was && { was, seat }) })) query.set(key, String(value));
  location.assign(`fight?${query}`);
}

function download() {
  const href = URL.createObjectURL(contents(draft));
  element("a", { href, download: `${draft.name}.${draft.extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

name.addEventListener("input", () => edit({ name: name.value }));
extension.addEventListener("change", () => {
  edit({ extension: extension.value });
  present();
});
edition.addEventListener("change", () => check());
start.addEventListener("change", () => attempt(async () => replace(await fromReference(start.value))).then(() => (start.value = "")));
upload.addEventListener("change", () => {
  const file = upload.files?.[0];
  if (file) attempt(async () => replace(await fromFile(file.name, file))).then(() => (upload.value = ""));
});
find("#save", HTMLElement).addEventListener("click", () => attempt(save));
find("#fight", HTMLElement).addEventListener("click", () => attempt(fight));
find("#download", HTMLElement).addEventListener("click", download);
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(save);
});

showTimes();
const wanted = address.searchParams.get("from") ?? (draft.text || draft.isEdited ? null : start.options[1]?.value);
present();
if (wanted) await attempt(async () => replace(await fromReference(wanted)));
// Otherwise a reload would put the source back over the draft.
address.searchParams.delete("from");
history.replaceState(null, "", address);
