// The editor of a build that has no CodeMirror.

import { element } from "viewer/dom.js";

/** @type {MakeEditor} */
export function makeEditor(holder, _vocabulary, onEdit) {
  const area = element("textarea", { "aria-label": "Source", spellcheck: "false", wrap: "off" });
  area.addEventListener("input", () => onEdit(area.value));
  holder.append(area);
  return {
    load: (text) => void (area.value = text),
    mark: (findings) => void (area.ariaInvalid = String(findings.some(({ severity }) => severity === "error"))),
    reveal(line) {
      const lines = area.value.split("\n");
      const end = lines.slice(0, line).join("\n").length;
      area.focus();
      area.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
    },
  };
}
