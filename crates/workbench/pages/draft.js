// The bot in the editor, kept in the browser so that a reload loses nothing.

import { ask } from "pages/page.js";

/**
 * @typedef {object} Draft
 * @property {string} name
 * @property {string} extension
 * @property {string} text For a binary file, one character for each byte.
 * @property {boolean} isBinary
 * @property {boolean} isEdited Whether it has changes that are in no saved version.
 */

/**
 * @param {string} game
 * @returns {Draft | null}
 */
export function recall(game) {
  try {
    return JSON.parse(localStorage.getItem(`draft ${game}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Whether the browser had room for it.
 * @param {string} game
 * @param {Draft} draft
 */
export function remember(game, draft) {
  try {
    localStorage.setItem(`draft ${game}`, JSON.stringify(draft));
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
    : await (await ask("decode", { method: "POST", body })).text();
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
