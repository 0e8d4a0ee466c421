// The battle form: its list of entries, and the fields that go with each kind of battle.

import { find } from "pages/page.js";

const [form, seats] = [find("#battle", HTMLFormElement), find("#seats", HTMLOListElement)];
const menus = () => [...seats.getElementsByTagName("select")];

function refresh() {
  const kind = String(new FormData(form).get("kind"));
  for (const group of form.querySelectorAll("fieldset")) {
    if (group.dataset.for) group.hidden = group.disabled = !group.dataset.for.split(" ").includes(kind);
  }
  Object.assign(form, kind ? { method: "post", action: "jobs" } : { method: "get", action: "fight" });
  Object.assign(find("#go", HTMLButtonElement), { disabled: false, textContent: kind ? `Start the ${kind}` : "Fight" });
  find("#seats-title", HTMLElement).textContent = kind === "comparison" ? "Against" : "Entries";
  for (const button of seats.getElementsByTagName("button")) button.disabled = seats.children.length === 1;
}

/** @param {string} reference */
function seat(reference) {
  if (seats.children.length >= Number(seats.dataset.most)) return;
  seats.append(seats.children[0].cloneNode(true));
  menus()[seats.children.length - 1].value = reference;
}

function unseated() {
  const fields = new FormData(form);
  const taken = ["entry", "old", "new"].flatMap((name) => fields.getAll(name));
  return [...menus()[0].options].map(({ value }) => value).filter((value) => !taken.includes(value));
}

const fields = () => String(new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)])));
const keep = () => sessionStorage.setItem(location.pathname, fields());

form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  if (seats.contains(target)) target.closest("li")?.remove();
  if (target.id === "add-one") seat(unseated()[0] ?? menus()[0].value);
  if (target.id === "add-all") unseated().forEach(seat);
  refresh();
  keep();
});
form.addEventListener("change", refresh);
form.addEventListener("change", keep);
form.addEventListener("submit", () => {
  // So that the back button finds the form as it was sent.
  history.replaceState(null, "", `battle?${fields()}`);
  find("#go", HTMLButtonElement).disabled = true;
});
addEventListener("pageshow", refresh);

// After a visit to another page, the form is as it was left.
const kept = sessionStorage.getItem(location.pathname);
if (kept && !location.search && location.pathname.endsWith("/battle")) location.replace(`battle?${kept}`);
refresh();
