// Runs a game's own renderer, which is a stranger's code, and shows the pictures that it sends back.
//
// It runs in a worker that is made from a `data:` address. Such a worker has no origin, and so no
// cookies or storage. It has no document, and inherits the page's policy, which allows no network.

import { serve } from "game/drawing-worker.js";
import { element } from "viewer/dom.js";

const MILLISECONDS_FOR_A_PICTURE = 3000;

export class Drawing {
  canvas = element("canvas", { class: "drawing" });
  #worker;
  #onFailure;
  #timer = 0;
  /** The latest picture that was asked for while another was being drawn. @type {object | null} */
  #next = null;

  /**
   * @param {string} source
   * @param {(cause: string) => void} onFailure
   */
  constructor(source, onFailure) {
    /** @param {string} code */
    const address = (code) => `data:text/javascript;charset=utf-8,${encodeURIComponent(code.toWellFormed())}`;
    const module = address(`${source}\n;export const $draw = typeof draw === "function" ? draw : undefined;`);
    this.#onFailure = onFailure;
    this.#worker = new Worker(address(`(${serve})(import(${JSON.stringify(module)}));`));
    this.#worker.addEventListener("message", ({ data }) => this.#receive(data));
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#fail(event.message ?? "it cannot be started");
    });
  }

  /**
   * @param {unknown} frame
   * @param {object} view
   */
  draw(frame, view) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.#next = { frame, view: { ...view, width, height }, ratio: devicePixelRatio };
    if (this.#timer === 0) this.#send();
  }

  #send() {
    this.#worker.postMessage(this.#next);
    this.#next = null;
    this.#timer = setTimeout(() => this.#fail("it took more than 3 seconds"), MILLISECONDS_FOR_A_PICTURE);
  }

  /** @param {unknown} picture */
  #receive(picture) {
    if (this.#timer === 0 || !(picture instanceof ImageBitmap)) return this.#fail(typeof picture === "string" ? picture : "it sent what is no picture");
    clearTimeout(this.#timer);
    this.#timer = 0;
    Object.assign(this.canvas, { width: picture.width, height: picture.height }).getContext("2d")?.drawImage(picture, 0, 0);
    picture.close();
    if (this.#next) this.#send();
  }

  /** @param {string} cause */
  #fail(cause) {
    clearTimeout(this.#timer);
    this.#worker.terminate();
    this.#onFailure(cause.slice(0, 300));
  }
}
