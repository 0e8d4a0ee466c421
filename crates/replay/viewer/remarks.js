// What was last said, for a game whose renderer does not show it.

import { element, remarkItem } from "viewer/dom.js";

const MOST_SHOWN = 60;

/**
 * Gives a function that shows the remarks up to a frame, the latest first.
 * @param {HTMLElement} holder
 * @param {Pick<Stage, "film" | "seats">} stage
 * @returns {(view: View) => void}
 */
export function mountRemarks(holder, { film, seats }) {
  const spoken = [...film.remarks.keys()].filter((frame) => film.remarks[frame].length > 0);
  const list = element("ol", { class: "remarks" });
  if (spoken.length > 0) holder.append(element("h2", {}, "Account and logs"), list);
  let shown = "";
  return ({ frame, highlighted, theme }) => {
    let latest = spoken.findLastIndex((found) => found <= frame);
    const wanted = [latest, highlighted, theme.isDark].join();
    if (shown === wanted) return;
    shown = wanted;
    const items = [];
    for (; latest >= 0 && items.length < MOST_SHOWN; latest--) {
      const remarks = film.remarks[spoken[latest]].filter(({ seat }) => highlighted === null || seat === highlighted);
      if (remarks.length === 0) continue;
      const more = remarks.length > MOST_SHOWN ? `, the first ${MOST_SHOWN} of ${remarks.length} lines` : "";
      items.push(element("li", { class: "when" }, `Turn ${film.turns[spoken[latest]]}${more}`));
      items.push(...remarks.slice(0, MOST_SHOWN).map((remark) => remarkItem(remark, seats)));
    }
    list.replaceChildren(...(items.length > 0 ? items : [element("li", { class: "muted" }, "Nothing yet.")]));
  };
}
