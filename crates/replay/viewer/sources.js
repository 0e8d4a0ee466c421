// The bots' sources, if the page was asked to hold them.

import { dialogButton, element } from "viewer/dom.js";

/**
 * Gives the button that shows them, or none.
 * @param {Facts["seats"]} seats
 */
export function sourcesButton(seats) {
  const files = seats.flatMap(({ name, files }) =>
    (files ?? []).map(([path, text]) => {
      const body = text === null ? element("p", { class: "muted" }, "This file is not text.") : element("pre", {}, text);
      return element("details", {}, element("summary", {}, element("b", {}, name), ` ${path}`), body);
    }),
  );
  return files.length > 0 ? [dialogButton("Sources", "sources", ...files)] : [];
}
