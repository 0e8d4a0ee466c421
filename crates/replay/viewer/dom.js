// Builds elements. Strings always become text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A seat's mark on its colour.
 * @param {Seat} seat
 */
export function swatch(seat) {
  const made = element("span", { class: "swatch", "aria-hidden": "true" }, seat.mark);
  Object.assign(made.style, { background: seat.colour, color: seat.ink });
  return made;
}

/**
 * A row of buttons of which one is pressed, at first the first.
 * @template {string} Choice
 * @param {string} label
 * @param {readonly Choice[]} choices
 * @param {(choice: Choice) => void} onChoice
 */
export function chooser(label, choices, onChoice) {
  const buttons = choices.map((choice, index) => {
    const button = element("button", { type: "button", "aria-pressed": String(index === 0) }, choice);
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      onChoice(choice);
    });
    return button;
  });
  return element("div", { class: "chooser", role: "group", "aria-label": label }, ...buttons);
}

/**
 * Gives a canvas as many pixels as it covers, and clears it. Drawing is then in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshCanvas(canvas) {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(ratio, ratio);
  return { context, width, height };
}

/**
 * One remark, for a list of class `remarks`.
 * @param {Remark} remark
 * @param {Seat[]} seats
 */
export function remarkItem({ seat, kind, text }, seats) {
  const who = seat === null ? [] : [swatch(seats[seat]), " ", element("b", {}, seats[seat].name), " "];
  return element("li", { class: kind }, ...who, element("span", { class: "words" }, text));
}

/**
 * A button that shows `content` over the page.
 * @param {string} title
 * @param {string} kind A class for both the button and the dialog.
 * @param {Node[]} content
 */
export function dialogButton(title, kind, ...content) {
  const close = element("form", { method: "dialog" }, element("button", {}, "Close"));
  const dialog = element("dialog", { class: `card ${kind}` }, close, element("h2", {}, title), ...content);
  document.body.append(dialog);
  return Object.assign(element("button", { class: kind }, title), { onclick: () => dialog.showModal() });
}
