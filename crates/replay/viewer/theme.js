// Light and dark.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const KEY = "hilltop theme";

/** @param {() => void} use Storage may be forbidden, and the theme then lasts only until a reload. */
function withStorage(use) {
  try {
    use();
  } catch {
    // Nothing else depends on it.
  }
}

withStorage(() => (document.documentElement.dataset.theme = (parent === window && localStorage.getItem(KEY)) || ""));

function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : systemIsDark.matches;
}

/** @returns {Theme} */
export function currentTheme() {
  // A variable's own value is the unresolved `light-dark(…)`, which a canvas does not take.
  const probe = document.body.appendChild(document.createElement("span"));
  const [page, card, line, text, muted, accent, danger] = ["page", "card", "line", "text", "muted", "accent", "danger"].map((name) => {
    probe.style.color = `var(--${name})`;
    const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
    return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
  });
  probe.remove();
  return { isDark: isDark(), page, card, line, text, muted, accent, danger };
}

/**
 * Gives a function that switches to the other theme.
 * @param {() => void} onChange
 */
export function watchTheme(onChange) {
  systemIsDark.addEventListener("change", onChange);
  return () => {
    const theme = (document.documentElement.dataset.theme = isDark() ? "light" : "dark");
    withStorage(() => localStorage.setItem(KEY, theme));
    onChange();
  };
}
