// Blits sprites straight into pixels. With ten thousand animals, `drawImage` takes several times as long.

import { element } from "viewer/dom.js";

/** A pixel's red and blue, which can be scaled together without touching each other. */
const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;
const OPAQUE = 0xff000000;

/**
 * A canvas that is never shown, and whose pixels are quick to read.
 * @param {number} width
 * @param {number} height
 */
export function scratchContext(width, height) {
  const canvas = Object.assign(element("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/** @param {string} colour `#rrggbbaa` */
export const pixelOf = (colour) =>
  [1, 3, 5, 7].reduce((pixel, at, channel) => pixel | (parseInt(colour.slice(at, at + 2), 16) << (8 * channel)), 0);

export class Raster {
  /** @param {CanvasRenderingContext2D} context What it shows is copied. */
  constructor(context) {
    this.image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.width = this.image.width;
    this.height = this.image.height;
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} side
   * @param {number} pixel
   */
  fillSquare(left, top, side, pixel) {
    for (let row = top; row < top + side; row++) {
      for (let column = left; column < left + side; column++) this.pixels[row * this.width + column] = pixel;
    }
  }

  /**
   * This raster must be opaque.
   * @param {Raster} sprite
   * @param {number} x Of the sprite's centre, as is `y`.
   * @param {number} y
   * @param {number} opacity
   */
  blit(sprite, x, y, opacity) {
    const { pixels, width, height } = this;
    const source = sprite.pixels;
    const left = Math.round(x - sprite.width / 2) | 0;
    const top = Math.round(y - sprite.height / 2) | 0;
    const firstColumn = Math.max(0, -left);
    const columns = Math.min(sprite.width, width - left) - firstColumn;
    const lastRow = Math.min(sprite.height, height - top);
    const strength = Math.round(opacity * 256) | 0;
    for (let row = Math.max(0, -top); row < lastRow; row++) {
      let from = row * sprite.width + firstColumn;
      let to = (top + row) * width + left + firstColumn;
      for (const end = from + columns; from < end; from++, to++) {
        const over = source[from];
        if (over === 0) continue;
        const share = ((over >>> 24) * strength) >> 8;
        pixels[to] = share === 255 ? over : blend(pixels[to], over, share);
      }
    }
  }
}

/**
 * @param {number} under
 * @param {number} over
 * @param {number} share Out of 256.
 */
function blend(under, over, share) {
  const redAndBlue = (Math.imul(over & RED_AND_BLUE, share) + Math.imul(under & RED_AND_BLUE, 256 - share)) | 0;
  const green = (over & GREEN) * share + (under & GREEN) * (256 - share);
  return OPAQUE | ((redAndBlue >> 8) & RED_AND_BLUE) | ((green >> 8) & GREEN);
}
