// The bot in the editor, kept in the browser so that neither a reload nor another tab loses it.

import { ask, wordsOf } from "pages/page.js";

/**
 * @typedef {object} Draft
 * @property {string} name
 * @property {string} extension
 * @property {string} text For a binary file, one character for each byte.
 * @property {boolean} isBinary
 * @property {boolean} isEdited Whether it has changes that are in no saved version.
 * @property {string} [id] Its place among the unsaved drafts.
 * @property {number} [editedAt] In milliseconds since 1970.
 */

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join();

/** @type {(storage: Storage, key: string) => any} */
function read(storage, key) {
  try {
    return JSON.parse(storage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * The unsaved drafts of all tabs, the latest first.
 * @param {string} game
 * @returns {Draft[]}
 */
export const unsaved = (game) => read(localStorage, `drafts ${game}`) ?? [];

/**
 * A copy whose changes leave the original alone, as another tab may have that open.
 * @param {Draft} draft
 * @returns {Draft}
 */
export const fork = (draft) => ({ ...draft, id: newId() });

/**
 * This tab's draft, or else the latest.
 * @param {string} game
 * @returns {Draft | undefined}
 */
export const recall = (game) => read(sessionStorage, `draft ${game}`) ?? unsaved(game).slice(0, 1).map(fork)[0];

/** @type {(one: Draft, other: Draft) => boolean} */
export const areAlike = (one, other) => one.name === other.name && one.text === other.text;

/**
 * Whether the browser had room for it. No other draft is dropped to make room.
 * @param {string} game
 * @param {Draft} draft
 * @param {Draft} earlier What it has grown from.
 */
export function remember(game, draft, earlier) {
  const stored = unsaved(game);
  // A duplicated tab has the same id, and may have changed what is under it.
  const isTaken = stored.some((other) => other.id === draft.id && !areAlike(other, earlier));
  if (isTaken || !draft.id) draft.id = newId();
  const isThere = draft.isEdited && stored.some((other) => other.id !== draft.id && areAlike(other, draft));
  const others = stored.filter((other) => other.id !== draft.id && (draft.isEdited || !areAlike(other, draft)));
  try {
    sessionStorage.setItem(`draft ${game}`, JSON.stringify(draft));
    localStorage.setItem(`drafts ${game}`, JSON.stringify([...(draft.isEdited && !isThere ? [draft] : []), ...others]));
    return true;
  } catch {
    return false;
  }
}

/** @param {Draft} draft */
export function contents({ text, isBinary }) {
  return new Blob([isBinary ? Uint8Array.from(text, (byte) => byte.charCodeAt(0)) : text]);
}

/**
 * @param {string} fileName
 * @param {Blob} body
 * @returns {Promise<Draft>}
 */
export async function fromFile(fileName, body) {
  const [, name = fileName, ending = ""] = fileName.match(/^(.*)\.([^.]*)$/) ?? [];
  const extension = ending.toLowerCase();
  const isBinary = extension === "wasm";
  const text = isBinary
    ? Array.from(new Uint8Array(await body.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("")
    : await ask("decode", { method: "POST", body }).then(
      (response) => response.text(),
      (cause) => Promise.reject(new Error(`${fileName}: ${wordsOf(cause)}`)),
    );
  return { name, extension, text, isBinary, isEdited: true };
}

/**
 * @param {string} reference
 * @returns {Promise<Draft>}
 */
export async function fromReference(reference) {
  const response = await ask(`source?${new URLSearchParams({ entry: reference })}`);
  const fileName = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "");
  return { ...(await fromFile(fileName, await response.blob())), isEdited: false };
}

/**
 * Sends the draft to one of the workbench's addresses, and gives the answer.
 * @param {Draft} draft
 * @param {string} address
 * @param {Record<string, string>} fields
 * @param {AbortSignal} [signal]
 */
export async function handIn(draft, address, fields, signal) {
  const query = new URLSearchParams({ name: draft.name, extension: draft.extension, ...fields });
  return (await ask(`${address}?${query}`, { method: "POST", body: contents(draft), signal })).json();
}
