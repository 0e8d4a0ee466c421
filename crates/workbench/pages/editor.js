// The editor's page: ties the draft to the editor, the checker and the buttons.

import { makeEditor, showFindings } from "pages/code-editor.js";
import { areAlike, contents, fromFile, fromReference, handIn, recall, remember, unsaved } from "pages/draft.js";
import { ask, fetchPage, find, latest, pause, wordsOf } from "pages/page.js";
import { element } from "viewer/dom.js";

/** @import { Draft } from "pages/draft.js" */

const { game = "", vocabulary = "" } = find("main", HTMLElement).dataset;
const [name, upload] = ["#name", "#upload"].map((selector) => find(selector, HTMLInputElement));
const [extension, edition, start] = ["#extension", "#edition", "#start"].map((selector) => find(selector, HTMLSelectElement));
const [problem, findings, saved, code, binary] = ["#problem", "#diagnostics", "#saved", "#code", "#binary"].map((selector) => find(selector, HTMLElement));
const discard = find("#discard", HTMLButtonElement);
const address = new URL(location.href);
const rerun = address.searchParams.has("fight") ? new URLSearchParams(address.searchParams.get("fight") ?? "") : null;
if (rerun) find("#seat", HTMLElement).append(rerun.getAll("entry")[Number(address.searchParams.get("seat"))]?.replace(/^example:|@\w+$/g, "") ?? "");
if (rerun?.has("edition")) edition.value = rerun.get("edition") ?? "";

/** @type {Draft} */
let draft = recall(game) ?? { name: "Mine", extension: extension.value, text: "", isBinary: false, isEdited: false };

let isKept = true;
/** The unsaved drafts that the menu offers. @type {Draft[]} */
let offered = [];
const draftMenu = start.appendChild(element("optgroup", { label: "Unsaved drafts" }));

const editor = makeEditor(code, vocabulary.split("|").filter(Boolean), (text) => edit({ text }));

const check = latest(
  async (signal) => {
    findings.ariaBusy = "true";
    await pause(250, signal);
    /** @type {{ diagnostics: Finding[] }} */
    const { diagnostics } = await handIn(draft, "check", { edition: edition.value }, signal);
    editor.mark(diagnostics);
    showFindings(editor, diagnostics);
  },
  (message) => showFindings(editor, [{ severity: "error", message, help: null }]),
);

/** @param {Partial<Draft>} changes */
function update(changes) {
  const earlier = draft;
  draft = { ...draft, ...changes };
  isKept = remember(game, draft, earlier);
  discard.hidden = !draft.isEdited;
  saved.textContent = !draft.isEdited ? "" : isKept ? "Unsaved draft" : "Unsaved, and too large for this browser to keep";
}

/** @param {Partial<Draft>} changes */
function edit(changes) {
  update({ ...changes, isEdited: true, editedAt: Date.now() });
  offerDrafts();
  problem.hidden = true;
  check();
}

function present() {
  [name.value, extension.value, extension.disabled] = [draft.name, draft.extension, draft.isBinary];
  for (const option of extension.options) option.disabled = option.value === "wasm" && !draft.isBinary;
  [code.hidden, binary.hidden] = [draft.isBinary, !draft.isBinary];
  binary.textContent = `A WebAssembly module of ${draft.text.length} bytes. To change it, upload another build.`;
  editor.load(draft.isBinary ? "" : draft.text, draft.extension);
  update({});
  offerDrafts();
  check();
}

/** @param {number} milliseconds */
const when = (milliseconds) => new Date(milliseconds).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });

function offerDrafts() {
  offered = unsaved(game).filter((other) => !areAlike(other, draft));
  /** @param {Draft} other */
  const label = ({ name, text, editedAt }) => `${name}: ${text.slice(0, 24).trim()}${editedAt ? ` (${when(editedAt)})` : ""}`;
  draftMenu.replaceChildren(...offered.map((other, index) => new Option(label(other), String(index))));
  draftMenu.hidden = offered.length === 0;
}

/** @param {Draft} next */
function replace(next) {
  if (![...extension.options].some(({ value }) => value === next.extension)) throw new Error(`the workbench takes ${upload.accept} files`);
  const [isSame, earlier] = [next.text === draft.text, draft];
  if (!isSame && draft.isEdited && !isKept && !confirm(`Lose the unsaved draft of ${draft.name}?`)) return;
  draft = { ...next, isEdited: next.isEdited || unsaved(game).some((other) => areAlike(other, next)) };
  present();
  if (!isSame && earlier.isEdited) saved.textContent = `The draft of ${earlier.name} is kept under “Start from”`;
}

/** @param {() => Promise<unknown>} action */
function attempt(action) {
  problem.hidden = true;
  return action().catch((cause) => Object.assign(problem, { hidden: false, textContent: wordsOf(cause) }));
}

function showTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = when(1000 * Number(time.dataset.seconds));
  }
}

/** Brings the list of versions, and the menus that offer them, up to date. */
async function refreshVersions() {
  const page = await fetchPage("editor");
  find("#versions", HTMLElement).replaceWith(page.querySelector("#versions") ?? "");
  showTimes();
  start.replaceChildren(...(page.querySelector("#start")?.children ?? []), draftMenu);
  start.value = "";
  const against = document.querySelector("select#against");
  if (against instanceof HTMLSelectElement) {
    const chosen = against.value;
    against.replaceChildren(...(page.querySelector("#against")?.children ?? []));
    if ([...against.options].some(({ value }) => value === chosen)) against.value = chosen;
  }
  // The battle form then starts with the newest version.
  sessionStorage.removeItem(`/${game}/battle`);
}

async function save() {
  const sent = draft;
  const { reference } = await handIn(sent, "entries", { save: "yes" });
  await refreshVersions();
  if (draft !== sent) return;
  update({ isEdited: false });
  const version = [...find("#versions", HTMLElement).getElementsByTagName("a")].find(({ search }) => new URLSearchParams(search).get("from") === reference);
  saved.textContent = `${version?.closest("li")?.previousElementSibling ? "Saved before, as" : "Saved as"} ${version?.textContent}`;
}

async function fight() {
  const errors = (await handIn(draft, "check", { edition: edition.value, source_only: "yes" })).diagnostics.some((/** @type {Finding} */ { severity }) => severity === "error");
  if (errors) throw new Error(`${draft.name} has errors, which are listed under “Check”.`);
  const { reference } = await handIn(draft, "entries", {});
  const query = new URLSearchParams(rerun ?? { entry: find("#against", HTMLSelectElement).value });
  const [entries, seat] = [query.getAll("entry"), Number(address.searchParams.get("seat"))];
  const [was] = entries.splice(seat, rerun ? 1 : 0, reference);
  query.delete("entry");
  for (const entry of entries) query.append("entry", entry);
  if (rerun?.has("edition") ? rerun.get("edition") !== edition.value : rerun && edition.selectedIndex > 0) query.set("was_edition", rerun?.get("edition") ?? edition.options[0].value);
  for (const [key, value] of Object.entries({ edition: edition.value, ...(was && { was, seat }) })) query.set(key, String(value));
  location.assign(`fight?${query}${address.hash && `${address.hash}&rerun`}`);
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
start.addEventListener("change", () => attempt(async () => replace(offered[Number(start.value)] ?? (await fromReference(start.value)))).then(() => (start.value = "")));
upload.addEventListener("change", () => {
  const file = upload.files?.[0];
  if (file) attempt(async () => replace(await fromFile(file.name, file))).then(() => (upload.value = ""));
});
// A link would load the page afresh, and so lose the match that is to be rerun.
addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof HTMLElement) || !target.closest("#versions") || event.ctrlKey || event.metaKey) return;
  const [from, doomed] = [target instanceof HTMLAnchorElement && new URLSearchParams(target.search).get("from"), target.dataset.delete];
  if (from) {
    event.preventDefault();
    attempt(async () => replace(await fromReference(from)));
  } else if (doomed && confirm(`${target.ariaLabel}?`)) {
    attempt(() => ask(`entries?${new URLSearchParams({ entry: doomed })}`, { method: "DELETE" }).then(refreshVersions));
  }
});
discard.addEventListener("click", () => {
  if (!confirm(`Discard the unsaved draft of ${draft.name}?`)) return;
  update({ isEdited: false });
  attempt(async () => replace(await fromReference(start.options[1].value)));
});
addEventListener("storage", () => {
  if (draft.isEdited && unsaved(game).some((other) => other.id === draft.id && !areAlike(other, draft))) update({});
  offerDrafts();
});
find("#save", HTMLElement).addEventListener("click", () => attempt(save));
find("#fight", HTMLElement).addEventListener("click", () => attempt(fight));
find("#download", HTMLElement).addEventListener("click", download);
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(save);
});

addEventListener("beforeunload", (event) => draft.isEdited && !isKept && event.preventDefault());

showTimes();
const wanted = address.searchParams.get("from") ?? (draft.text || draft.isEdited ? null : start.options[1]?.value);
present();
if (wanted) await attempt(async () => replace(await fromReference(wanted)));
if (address.searchParams.has("line")) editor.reveal(Number(address.searchParams.get("line")) || 1);
// Otherwise a reload would put the source back over the draft.
for (const once of ["from", "line"]) address.searchParams.delete(once);
history.replaceState(null, "", address);
