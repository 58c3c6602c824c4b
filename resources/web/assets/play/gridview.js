// Recognises a grid in a state and draws it, as core/shapes/gridscene.cpp and the desktop's painter do.

/** @typedef {{cells: string[][], row: number, column: number}} Scene */

const plainKinds = ["floor", "wall", "hazard", "pickup", "goal"];
/** @type {Record<string, string>} The colour of each other kind's mark. */
const markColours = {
  key: "pickup",
  door: "pickup",
  box: "box",
  target: "goal-mark",
  box_on_target: "goal-mark",
  portal: "portal",
};
const kinds = [...plainKinds, ...Object.keys(markColours)];
const colourNames = [...plainKinds, "box", "portal", "hazard-mark", "goal-mark", "accent", "text"];
const largestCell = 88;
const smallestDetailedCell = 10;

/**
 * @param {Record<string, any>} state
 * @returns {Scene | undefined}
 */
function sceneOf({ grid: cells, agent_x: row, agent_y: column }) {
  const isRow = (/** @type {unknown} */ line) =>
    Array.isArray(line) && line.length === cells[0].length && line.every((kind) => kinds.includes(kind));
  const isGrid = Array.isArray(cells) && cells.every(isRow);
  const hasAgent = isGrid && Number.isInteger(row) && Number.isInteger(column) && cells[row]?.[column];
  return hasAgent ? { cells, row, column } : undefined;
}

export class GridView {
  #canvas;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {[number, number][]} The middles of the cells that the agent has been in, as x and y. */
  #trail = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.#draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /**
   * @param {import("./player.js").Turn} turn
   * @returns {boolean} Whether its state is a grid.
   */
  show(turn) {
    if (turn.index === 0) this.#trail = [];
    this.#scene = sceneOf(turn.state);
    this.#canvas.hidden = !this.#scene;
    if (!this.#scene) return false;
    const { cells, row, column } = this.#scene;
    this.#trail.push([column + 0.5, row + 0.5]);
    const size = `${cells.length} rows and ${cells[0].length} columns`;
    this.#canvas.setAttribute(
      "aria-label",
      `A grid of ${size}. The agent is in row ${row}, column ${column}.`,
    );
    this.#draw();
    return true;
  }

  #draw() {
    const canvas = this.#canvas;
    const pen = canvas.getContext("2d");
    if (!this.#scene || !pen) return;
    const { cells, row, column } = this.#scene;
    const style = getComputedStyle(canvas);
    const colours = Object.fromEntries(
      colourNames.map((name) => [name, style.getPropertyValue(`--${name}`)]),
    );

    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const fitting = Math.min(
      canvas.width / cells[0].length,
      canvas.height / cells.length,
      largestCell * devicePixelRatio,
    );
    // Whole pixels keep the edges sharp.
    const side = fitting >= 2 ? Math.floor(fitting) : fitting;
    const margin = (/** @type {number} */ space, /** @type {number} */ count) =>
      Math.floor((space - side * count) / 2);
    // From here on a cell measures 1.
    pen.setTransform(
      side,
      0,
      0,
      side,
      margin(canvas.width, cells[0].length),
      margin(canvas.height, cells.length),
    );
    pen.lineCap = pen.lineJoin = "round";
    const pixel = devicePixelRatio / side;

    if (side < smallestDetailedCell * devicePixelRatio) drawFlatCells(pen, cells, colours);
    else cells.forEach((line, y) => line.forEach((kind, x) => drawTile(pen, kind, x, y, pixel, colours)));

    pen.beginPath();
    for (const [x, y] of this.#trail) pen.lineTo(x, y);
    pen.globalAlpha = 0.6;
    stroke(pen, colours.accent, Math.max(pixel, Math.min(1 / 8, 4 * pixel)));
    pen.globalAlpha = 1;

    fillCircle(pen, column + 0.5, row + 0.5, Math.max(0.28, 3.5 * pixel), colours.accent);
    stroke(pen, colours.text, pixel > 1 / 24 ? pixel : 2 * pixel);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string[][]} cells
 * @param {Record<string, string>} colours
 */
function drawFlatCells(pen, cells, colours) {
  pen.fillStyle = colours.floor;
  pen.fillRect(0, 0, cells[0].length, cells.length);
  for (const kind of kinds.filter((one) => one !== "floor")) {
    pen.fillStyle = colours[`${kind}-mark`] ?? colours[markColours[kind] ?? kind];
    cells.forEach((line, y) => line.forEach((cell, x) => cell === kind && pen.fillRect(x, y, 1, 1)));
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} kind
 * @param {number} x
 * @param {number} y
 * @param {number} pixel The size of one on the screen.
 * @param {Record<string, string>} colours
 */
function drawTile(pen, kind, x, y, pixel, colours) {
  const inset = pixel * (pixel > 1 / 24 ? 0.5 : pixel > 1 / 48 ? 1 : 2);
  pen.save();
  pen.translate(x, y);
  pen.beginPath();
  pen.roundRect(inset, inset, 1 - 2 * inset, 1 - 2 * inset, Math.min(6 * pixel, 0.1));
  pen.fillStyle = colours[kind === "pickup" || kind in markColours ? "floor" : kind];
  pen.fill();

  const lineWidth = Math.max(1.2 * pixel, 1 / 28);
  if (kind === "pickup") {
    fillCircle(pen, 0.5, 0.5, Math.max(0.13, 2.5 * pixel), colours.pickup);
  } else if (kind === "hazard") {
    pen.beginPath();
    pen.moveTo(0.28, 0.5);
    pen.bezierCurveTo(0.43, 0.21, 0.57, 0.79, 0.72, 0.5);
    stroke(pen, colours["hazard-mark"], lineWidth);
  } else if (kind === "goal") {
    pen.beginPath();
    for (const [across, down] of [
      [0.37, 0.73],
      [0.37, 0.28],
      [0.68, 0.39],
      [0.37, 0.5],
    ])
      pen.lineTo(across, down);
    pen.fillStyle = colours["goal-mark"];
    pen.fill();
    stroke(pen, colours["goal-mark"], lineWidth);
  } else if (kind in markColours) {
    drawPuzzleMark(pen, kind, colours[markColours[kind]], colours.floor);
  }
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, kind: string, colour: string, floor: string) => void} */
function drawPuzzleMark(pen, kind, colour, floor) {
  const isBlock = kind === "door" || kind.startsWith("box");
  pen.fillStyle = colour;
  if (isBlock) pen.fillRect(0.16, 0.16, 0.68, 0.68);
  pen.beginPath();
  if (kind === "box") pen.rect(0.32, 0.32, 0.36, 0.36);
  else pen.arc(kind === "key" ? 0.33 : 0.5, 0.5, { portal: 0.32, key: 0.1, door: 0.04 }[kind] ?? 0.17, 0, 2 * Math.PI);
  if (kind === "key") for (const down of [0.5, 0.62]) pen.lineTo(0.76, down);
  if (kind === "door") {
    pen.moveTo(0.5, 0.5);
    pen.lineTo(0.5, 0.68);
  }
  stroke(pen, isBlock ? floor : colour, 0.07);
}

/** @type {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number, colour: string) => void} */
function fillCircle(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/** @type {(pen: CanvasRenderingContext2D, colour: string, width: number) => void} */
function stroke(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}
