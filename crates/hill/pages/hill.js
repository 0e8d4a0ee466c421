// What every page of the hill does: it sends its forms to the API, and keeps itself up to date.

import { call } from "pages/api.js";
import { fetchPage, find, pause, wordsOf } from "pages/page.js";
import { element } from "viewer/dom.js";

const REFRESH_MILLISECONDS = 2000;

function localise() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  for (const place of document.querySelectorAll("[data-origin]")) place.textContent = location.origin;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const { method = "POST", next, done, session } = form.dataset;
  const fields = { ...Object.fromEntries(new FormData(form, button)), ...(session !== undefined && { session: true }) };
  // A field named `action` hides the property of that name.
  const answer = await call(method, form.getAttribute("action") ?? "", method === "DELETE" ? undefined : fields);
  const secret = answer.token ?? answer.password;
  if (next) return location.assign(next);
  if (!secret && !done) return location.reload();
  form.reset();
  const words = secret ? ["Copy this now, as it is not shown again: ", element("code", {}, secret)] : [done ?? ""];
  form.append(element("p", { class: "answer", role: "status" }, ...words));
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  if (form.ariaBusy === "true" || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.querySelector(".answer")?.remove();
  form.ariaBusy = "true";
  await send(form, event.submitter).catch((cause) => form.append(element("p", { class: "answer problem", role: "alert" }, wordsOf(cause))));
  form.ariaBusy = "false";
});

/** Swaps only the sections that have changed, so that a reader keeps their place in the others. */
async function refresh() {
  const main = find("main", HTMLElement);
  const isInUse = () => document.hidden || !getSelection()?.isCollapsed || main.querySelector(":active, td:focus, form[aria-busy=true]");
  if (isInUse() || (await call("GET", "/api/hill")).serial === main.dataset.serial) return;
  const fresh = (await fetchPage(location.href)).querySelector("main");
  if (!fresh || isInUse()) return;
  const texts = [...fresh.children].map((section) => section.outerHTML);
  const scrolled = [...main.querySelectorAll(".scrolls")].map((table) => table.scrollLeft);
  if (fresh.children.length !== main.children.length) main.replaceChildren(...fresh.children);
  else [...fresh.children].forEach((section, index) => texts[index] === shown[index] || main.children[index].replaceWith(section));
  main.querySelectorAll(".scrolls").forEach((table, index) => (table.scrollLeft = scrolled[index] ?? 0));
  [shown, main.dataset.serial] = [texts, fresh.dataset.serial];
  localise();
}

/** Each section as the hill sent it. */
let shown = [...find("main", HTMLElement).children].map((section) => section.outerHTML);
localise();
while (find("main", HTMLElement).dataset.serial) {
  await pause(REFRESH_MILLISECONDS);
  // A hill that is restarting will answer the next time.
  await refresh().catch(() => {});
}
