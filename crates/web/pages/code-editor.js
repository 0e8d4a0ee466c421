// The editor, with the list of what the checker has found beside it.

import { find } from "pages/page.js";
import { makeEditor as makeTextArea } from "pages/text-area.js";
import { element } from "viewer/dom.js";

// A variable, as the bundle is made by the build. It is empty where there was no npm.
const bundle = "pages/codemirror.js";
/** @type {MakeEditor} */
export const makeEditor = (await import(bundle)).makeEditor ?? makeTextArea;

/**
 * @param {Editor} editor
 * @param {Finding[]} found
 */
export function showFindings(editor, found) {
  const items = found.map(({ severity, message, help, line, file }) => {
    const link = () => Object.assign(element("button", { class: "link", type: "button" }, `line ${line}`), { onclick: () => editor.reveal(Number(line)) });
    const place = line ? [file ? `${file}, line ${line}` : link(), ": "] : [];
    return element("li", { class: severity }, element("b", {}, severity), " ", ...place, message, element("div", { class: "muted" }, help ?? ""));
  });
  const list = find("#diagnostics", HTMLElement);
  list.replaceChildren(...(items.length > 0 ? items : [element("li", {}, "✓ No problems found.")]));
  list.ariaBusy = "false";
}
