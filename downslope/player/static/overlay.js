// One step in arrows, the curvature lens, and the gradient field.

import { arrowhead, line, marker, SYMBOLS } from "./pen.js";

/** @import {Area, Diagram, Field} from "./types.js" */
/** @import {Style} from "./pen.js" */
/** @import {Trails} from "./trails.js" */

const PART_COLORS = { light: ["#8a4b12", "#d11f1f", "#6b2fb3"], dark: ["#f0b070", "#ff7b7b", "#c9a2ff"] };
const ASIDE_COLOR = { light: "#1f62b8", dark: "#6aa7f5" };

/** @param {CanvasRenderingContext2D} pen @param {Trails} trails @param {Style} style @param {Field} field */
export function drawField(pen, trails, { ink, weight }, field) {
  const { x, y } = trails.pixels(field);
  const stretch = trails.stretch();
  pen.strokeStyle = pen.fillStyle = ink;
  pen.globalAlpha = 0.45;
  pen.lineWidth = weight;
  x.forEach((left, i) => {
    const [dx, dy] = scaledTo([field.dx[i] * stretch[0], field.dy[i] * stretch[1]], 8 * weight);
    const [from, to] = [[left - dx, y[i] - dy], [left + dx, y[i] + dy]];
    line(pen, from, to);
    arrowhead(pen, from, to, 5 * weight);
  });
}

/**
 * Returns the factor by which the diagram is magnified about the runner.
 * @param {CanvasRenderingContext2D} pen @param {Trails} trails @param {Style} style
 * @param {Diagram} diagram @param {number | null} magnify Null to choose a factor that fits.
 */
export function drawDiagram(pen, trails, style, diagram, magnify) {
  const { origin, arrows, probes, downhill, fan, lens } = diagram;
  const [centre, stretch] = [trails.place(origin[0], origin[1]), trails.stretch()];
  const offset = (/** @type {number[]} */ point) => point.map((value, n) => (value - origin[n]) * stretch[n]);
  const reach = Math.max(...[...arrows, ...probes].flatMap(({ points }) => points.map((p) => Math.hypot(...offset(p)))), 0);
  const factor = magnify ?? roundFactor((0.4 * trails.projection.area.height) / reach);
  const place = (/** @type {number[]} */ point) => offset(point).map((value, n) => centre[n] + factor * value);
  const labels = new Labels(pen, style, trails.projection.area);
  pen.globalAlpha = 1;
  if (lens) drawLens(pen, style, centre, stretch, lens);

  const unit = ((fan.length ? 110 : 70) * style.weight) / Math.hypot(...downhill.map((value, n) => value * stretch[n]));
  const tipOf = (/** @type {number[]} */ vector) => vector.map((value, n) => centre[n] + value * stretch[n] * unit);
  const tip = tipOf(downhill);
  pen.globalAlpha = 0.4;
  for (const vector of fan) arrow(pen, centre, tipOf(vector), ASIDE_COLOR[trails.theme], style.weight, []);
  if (fan.length) labels.add(trails.show.words.fan, tipOf(fan[0]), ASIDE_COLOR[trails.theme]);
  pen.globalAlpha = 0.6;
  arrow(pen, centre, tip, style.ink, 1.5 * style.weight, [2, 4]);
  if (Number.isFinite(tip[0])) labels.add(trails.show.words.downhill, tip, style.ink);
  pen.globalAlpha = 1;

  let parts = 0;
  for (const { name, role, points } of [...arrows].sort((a, b) => a.role.localeCompare(b.role))) {
    const color = role === "part" ? PART_COLORS[trails.theme][parts++ % 3] : ASIDE_COLOR[trails.theme];
    const path = points.map(place);
    path.slice(1).forEach((to, i) => arrow(pen, path[i], to, color, (role === "part" ? 3 : 1.6) * style.weight, role === "part" ? [] : [6, 4]));
    const [from, to] = path.slice(-2);
    if (to && String(from) !== String(to)) labels.add(name, from.map((value, n) => (value + to[n]) / 2), color, role === "part" ? 20 : -8);
  }
  for (const { name, points, closed } of probes) {
    const spots = points.map(place);
    pen.strokeStyle = style.ink;
    pen.fillStyle = style.paper;
    pen.lineWidth = 1.4 * style.weight;
    if (closed) spots.forEach((spot, i) => line(pen, spot, spots[(i + 1) % spots.length]));
    for (const spot of spots) marker(pen, SYMBOLS.circle, spot, 3.2 * style.weight);
    if (spots.length) labels.add(name, spots[closed ? spots.length - 1 : 0], style.ink);
  }
  labels.draw();
  return factor;
}

/** @param {CanvasRenderingContext2D} pen @param {Style} style @param {number[]} centre @param {number[]} stretch @param {NonNullable<Diagram["lens"]>} lens */
function drawLens(pen, { ink, weight }, centre, stretch, { axes, negative }) {
  const onScreen = axes.map((axis) => axis.map((value, n) => value * stretch[n]));
  const size = (85 * weight) / Math.max(...onScreen.map((axis) => Math.hypot(...axis)));
  const at = (/** @type {number} */ angle) =>
    centre.map((value, n) => value + size * (Math.cos(angle) * onScreen[0][n] + Math.sin(angle) * onScreen[1][n]));
  pen.strokeStyle = pen.fillStyle = ink;
  pen.lineWidth = weight;
  pen.beginPath();
  for (let i = 0; i <= 72; i++) pen.lineTo(at((i * Math.PI) / 36)[0], at((i * Math.PI) / 36)[1]);
  pen.stroke();
  pen.globalAlpha = 0.08;
  pen.fill();
  pen.globalAlpha = 0.6;
  negative.forEach((curvesDown, n) => {
    pen.setLineDash(curvesDown ? [4, 4] : []);
    line(pen, at((n * Math.PI) / 2), at((n * Math.PI) / 2 + Math.PI));
  });
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} from @param {number[]} to @param {string} color @param {number} width @param {number[]} dash */
function arrow(pen, from, to, color, width, dash) {
  const span = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const head = Math.min(6 + 2.5 * width, 0.7 * span);
  pen.strokeStyle = pen.fillStyle = color;
  pen.lineWidth = width;
  pen.setLineDash(dash);
  line(pen, from, to.map((value, n) => value + ((from[n] - value) * 0.7 * head) / span));
  pen.setLineDash([]);
  arrowhead(pen, from, to, head);
}

/** The largest of 1, 2, 5, 10, … that is no more than `room`. @param {number} room */
function roundFactor(room) {
  if (!(room > 1 && room < 1e12)) return 1;
  const power = 10 ** Math.floor(Math.log10(room));
  return power * ([5, 2].find((digit) => digit * power <= room) ?? 1);
}

/** @param {number[]} vector @param {number} size */
function scaledTo(vector, size) {
  return vector.map((value) => (value * size) / Math.hypot(...vector));
}

/** Words beside points, moved until they are clear of each other. */
class Labels {
  /** @type {{text: string, x: number, y: number, width: number, color: string}[]} */ #placed = [];

  /** @param {CanvasRenderingContext2D} pen @param {Style} style @param {Area} area */
  constructor(pen, style, area) {
    this.pen = pen;
    this.area = area;
    this.style = style;
    this.height = 15 * style.weight;
    pen.font = `600 ${13.5 * style.weight}px "Source Sans", Helvetica, Arial, sans-serif`;
  }

  /** @param {string} text @param {number[]} at @param {string} color @param {number} [below] Centre it this far below the point. */
  add(text, [x, y], color, below) {
    const { width } = this.pen.measureText(text);
    const label = { text, x: below ? x - width / 2 : x + 9, y: y + (below ?? 4) * this.style.weight, width, color };
    const [left, right] = [this.area.left, this.area.left + this.area.width];
    if (x > left && x < right) label.x = Math.max(left + 2, Math.min(label.x, right - width - 2));
    const overlaps = (/** @type {typeof label} */ other) =>
      Math.abs(other.y - label.y) < this.height && label.x < other.x + other.width && other.x < label.x + label.width;
    for (let tries = 0; tries < 30 && this.#placed.some(overlaps); tries++) label.y += (below ?? 1) < 0 ? -4 : 4;
    this.#placed.push(label);
  }

  draw() {
    const { pen } = this;
    pen.lineWidth = 3.5;
    pen.strokeStyle = this.style.paper;
    for (const { text, x, y, color } of this.#placed) {
      pen.fillStyle = color;
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }
}
