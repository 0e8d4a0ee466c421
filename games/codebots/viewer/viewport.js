// Which part of the grid the board shows.

/** In pixels. */
const LARGEST_CELL = 64;
const BORDER = 6;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Viewport {
  /** @param {{ width: number, height: number }} grid */
  constructor(grid) {
    this.grid = grid;
    /** The board, in pixels. */
    this.width = 1;
    this.height = 1;
    /** At 1, the whole grid fits. */
    this.zoom = 1;
    /** The middle of the board, in cells. */
    this.x = grid.width / 2;
    this.y = grid.height / 2;
  }

  get #fittedCell() {
    const [across, down] = [this.width, this.height].map((side) => Math.max(side - 2 * BORDER, 1));
    return Math.min(across / this.grid.width, down / this.grid.height, LARGEST_CELL);
  }

  get greatestZoom() {
    return LARGEST_CELL / this.#fittedCell;
  }

  /** The size of a cell, and where the grid's corner is, in pixels. */
  get placement() {
    const cell = this.#fittedCell * this.zoom;
    return { cell, left: this.width / 2 - this.x * cell, top: this.height / 2 - this.y * cell };
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    Object.assign(this, { width, height });
    this.zoomBy(1);
  }

  /**
   * From pixels to cells.
   * @param {number} x
   * @param {number} y
   */
  locate(x, y) {
    const { cell, left, top } = this.placement;
    return { x: (x - left) / cell, y: (y - top) / cell };
  }

  /**
   * What is at the pixel `x`, `y` stays there.
   * @param {number} factor
   */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const anchor = this.locate(x, y);
    this.zoom = clamp(this.zoom * factor, 1, this.greatestZoom);
    const { cell, left, top } = this.placement;
    this.panBy(x - left - anchor.x * cell, y - top - anchor.y * cell);
  }

  /**
   * In pixels.
   * @param {number} across
   * @param {number} down
   */
  panBy(across, down) {
    const { cell } = this.placement;
    /** @type {(middle: number, pixels: number, cells: number) => number} */
    const confine = (middle, pixels, cells) => {
      const reach = Math.min((pixels / 2 - BORDER) / cell, cells / 2);
      return clamp(middle, reach, cells - reach);
    };
    this.x = confine(this.x - across / cell, this.width, this.grid.width);
    this.y = confine(this.y - down / cell, this.height, this.grid.height);
  }

  /**
   * Pans no more than it takes to keep a point well inside the board.
   * @param {{ x: number, y: number }} point In cells.
   */
  reveal({ x, y }) {
    const { cell } = this.placement;
    /** @type {(offset: number, side: number) => number} */
    const excess = (offset, side) => offset - clamp(offset, -0.35 * side, 0.35 * side);
    this.panBy(excess((this.x - x) * cell, this.width), excess((this.y - y) * cell, this.height));
  }
}
