// Turns the mouse and fingers into taps, drags and zooms.

/** How many pixels a tap may wander. */
const TAP_TOLERANCE = 6;
const ZOOM_PER_WHEEL_PIXEL = 1.002;
const PIXELS_PER_WHEEL_LINE = 30;

/**
 * @typedef {object} Gestures All in pixels.
 * @property {(x: number, y: number) => void} tap
 * @property {(across: number, down: number) => void} drag
 * @property {(factor: number, x: number, y: number) => boolean} zoom Says whether anything changed.
 */

/**
 * @param {HTMLElement} surface
 * @param {Gestures} gestures
 */
export function watchGestures(surface, { tap, drag, zoom }) {
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let isTap = false;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    isTap = pointers.size === 1;
  });

  surface.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const before = pointers.get(pointerId);
    if (!before || (isTap && Math.hypot(x - before.x, y - before.y) < TAP_TOLERANCE)) return;
    isTap = false;
    pointers.set(pointerId, { x, y });
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    drag((x - before.x) / pointers.size, (y - before.y) / pointers.size);
    if (!other) return;
    const [was, is] = [before, { x, y }].map((finger) => Math.hypot(finger.x - other.x, finger.y - other.y) || 1);
    zoom(is / was, (x + other.x) / 2, (y + other.y) / 2);
  });

  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && isTap) tap(event.offsetX, event.offsetY);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  /** @param {WheelEvent} event */
  function onWheel(event) {
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    // With the whole grid in view, the wheel still scrolls down the page.
    if (zoom(ZOOM_PER_WHEEL_PIXEL ** -pixels, event.offsetX, event.offsetY) || pixels < 0) event.preventDefault();
  }
  surface.addEventListener("wheel", onWheel, { passive: false });
}
