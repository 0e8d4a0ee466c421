// Scores over time. Pressing or dragging on it seeks.

import { element, freshCanvas } from "viewer/dom.js";
import { faultsIn } from "viewer/faults.js";

const MARGIN = { left: 42, right: 34, top: 18, bottom: 16 };
const LABEL_HEIGHT = 11;
/** A finger has to go so many pixels sideways to seek, as it may only mean to scroll. */
const DRAG_THRESHOLD = 10;
const AXIS = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * The least round number that is no less than `value`.
 * @param {number} value
 */
function roundUp(value) {
  if (value <= 0) return 0;
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((times) => times * unit >= value) ?? 10);
}

export class Chart {
  #canvas = element("canvas");
  #cursor = element("div", { class: "cursor" });
  /** What the lines were last drawn for. */
  #drawn = "";

  /**
   * @param {HTMLElement} holder
   * @param {Pick<Stage, "film" | "seats" | "seek">} stage
   * @param {string} measure
   */
  constructor(holder, { film, seats, seek }, measure) {
    this.film = film;
    this.seats = seats;
    this.measure = measure;
    this.last = film.turns.length - 1;
    // Subtracting from 0 gives no -0, which the axis would show.
    this.floor = 0 - roundUp(-film.scores.reduce((least, scores) => Math.min(least, ...scores), 0));
    this.ceiling = roundUp(film.scores.reduce((most, scores) => Math.max(most, ...scores), this.floor < 0 ? 0 : 1));
    holder.append(this.#canvas, this.#cursor);
    Object.assign(holder, { role: "img", ariaLabel: `${measure}, over time` });
    this.faults = faultsIn(film);
    /** @param {MouseEvent} event */
    const seekTo = ({ clientX }) => seek(((clientX - holder.getBoundingClientRect().left - MARGIN.left) / this.#span) * this.last);
    let [start, isDragging] = [{ clientX: 0, clientY: 0 }, false];
    holder.addEventListener("pointerdown", (event) => {
      [start, isDragging] = [event, event.pointerType === "mouse" && event.button === 0];
      if (isDragging) seekTo(event);
    });
    holder.addEventListener("pointermove", (event) => {
      isDragging ||= Math.abs(event.clientX - start.clientX) > Math.max(DRAG_THRESHOLD, Math.abs(event.clientY - start.clientY));
      if (isDragging && event.buttons === 1) seekTo(event);
    });
    holder.addEventListener("click", seekTo);
  }

  get #span() {
    return Math.max(1, this.#canvas.clientWidth - MARGIN.left - MARGIN.right);
  }

  /** @param {View} view */
  draw({ frame, highlighted, theme }) {
    const span = this.#span;
    /** @param {number} frame */
    const across = (frame) => MARGIN.left + (span * frame) / Math.max(1, this.last);
    this.#cursor.style.left = `${across(frame) - 1}px`;
    const wanted = [span, highlighted, theme.isDark, devicePixelRatio].join();
    if (this.#drawn === wanted) return;
    this.#drawn = wanted;

    const { context, height } = freshCanvas(this.#canvas);
    /** @param {number} score */
    const down = (score) => MARGIN.top + (height - MARGIN.top - MARGIN.bottom) * ((this.ceiling - score) / (this.ceiling - this.floor));
    Object.assign(context, { font: "11px system-ui, sans-serif", textBaseline: "middle", textAlign: "right", lineJoin: "round" });
    for (const level of [this.floor, (this.floor + this.ceiling) / 2, this.ceiling]) {
      context.fillStyle = theme.line;
      context.fillRect(MARGIN.left, Math.round(down(level)), span, 1);
      context.fillStyle = theme.muted;
      context.fillText(AXIS.format(level), MARGIN.left - 6, down(level));
    }
    context.fillText(`turn ${this.film.turns[this.last]}`, across(this.last), height - 6);
    context.textAlign = "left";
    context.fillText("0", MARGIN.left, height - 6);
    context.fillText(this.measure, MARGIN.left, 7);

    context.fillStyle = theme.danger;
    for (const { frame, seat } of this.faults) {
      if (highlighted === null || seat === highlighted) context.fillRect(across(frame) - 1, down(this.floor) - 3, 2, 7);
    }
    const finals = this.film.scores[this.last];
    /** @param {number} seat */
    const prominence = (seat) => (seat === highlighted ? Number.MAX_VALUE : finals[seat]);
    const order = [...this.seats.keys()].sort((a, b) => prominence(a) - prominence(b));
    const stride = Math.ceil(this.last / span) || 1;
    for (const seat of order) {
      context.beginPath();
      for (let frame = 0; frame < this.last; frame += stride) context.lineTo(across(frame), down(this.film.scores[frame][seat]));
      context.lineTo(across(this.last), down(finals[seat]));
      const globalAlpha = highlighted === null || seat === highlighted ? 1 : 0.2;
      Object.assign(context, { strokeStyle: this.seats[seat].colour, lineWidth: seat === highlighted ? 3 : 1.75, globalAlpha });
      context.stroke();
    }

    // Marks at the lines' ends, as many as have room.
    Object.assign(context, { fillStyle: theme.text, globalAlpha: 1 });
    /** @type {number[]} */
    const taken = [];
    for (const seat of order.reverse()) {
      const level = down(finals[seat]);
      if (taken.some((other) => Math.abs(other - level) < LABEL_HEIGHT)) continue;
      taken.push(level);
      context.fillText(this.seats[seat].mark, across(this.last) + 6, level);
    }
  }
}
