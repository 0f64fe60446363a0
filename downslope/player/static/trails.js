// Everything that is drawn over the ground: landmarks, the start, trails and heads.

import { digits } from "./dom.js";
import { drawDiagram, drawField } from "./overlay.js";
import { arrowhead, clipTo, line, marker, pointAt, SYMBOLS, trail, within } from "./pen.js";

/** @import {Path, Pixels, Runner, Show, ThemeName} from "./types.js" */
/** @import {Projection} from "./geometry.js" */
/** @import {Style} from "./pen.js" */

/** One show seen through one projection. Projecting is the costly part, so it is done once. */
export class Trails {
  /** @type {Map<Path, Pixels>} */ #projected = new Map();
  /** The factor of the step diagram last drawn, if there was one. @type {number | null} */ magnified = null;

  /** @param {Show} show @param {Projection} projection @param {ThemeName} theme */
  constructor(show, projection, theme) {
    this.show = show;
    this.projection = projection;
    this.theme = theme;
  }

  /** @param {Path} path */
  pixels(path) {
    const found = this.#projected.get(path) ?? this.projection.project(path);
    this.#projected.set(path, found);
    return found;
  }

  /** @param {number} x @param {number} y */
  place(x, y) {
    return pointAt(this.projection.project({ x: Float64Array.of(x), y: Float64Array.of(y) }), 0);
  }

  /** Pixels for each unit of x and of y, in 2D. */
  stretch() {
    const { locate = () => [NaN, NaN], area } = this.projection;
    const [near, far] = [locate(0, 0), locate(area.width, area.height)];
    return [area.width / (far[0] - near[0]), area.height / (far[1] - near[1])];
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {Style} style @param {number} position
   * @param {{focus: number | null, dragged: number[] | null, paused: boolean}} state
   */
  draw(pen, style, position, { focus, dragged, paused }) {
    const { runners, anatomy, field } = this.show;
    const last = anatomy ? runners[anatomy.runner].x.length - 2 : 0;
    const diagram = paused && anatomy?.diagrams[Math.min(position, last) - anatomy.first];
    if (diagram && anatomy) focus ??= anatomy.runner;
    const strength = (/** @type {number} */ index) => (focus === null || focus === index ? 1 : 0.2);
    clipTo(pen, this.projection.area);
    if (field) drawField(pen, this, style, field);
    this.#landmarks(pen, style);
    runners.forEach((runner, index) => {
      pen.globalAlpha = 0.75 * strength(index) ** 2;
      this.#swarm(pen, style, runner, position);
    });
    runners.forEach((runner, index) => {
      pen.lineWidth = (runner.average ? 1.3 : 2.8) * style.weight;
      pen.strokeStyle = runner.colors[this.theme];
      pen.globalAlpha = 0.25;
      if (dragged) trail(pen, this.pixels(runner), Infinity); // the whole race, to show what the start changes
      pen.globalAlpha = 0.78 * strength(index);
      trail(pen, this.pixels(runner), position);
      if (runner.average) this.#average(pen, style, runner.shape, this.pixels(runner.average), position);
    });
    if (this.show.start) this.#start(pen, style, dragged ?? pointAt(this.pixels(this.show.start), 0));
    runners.forEach((runner, index) => {
      pen.globalAlpha = strength(index);
      this.#workers(pen, style, runner, position);
      this.#head(pen, style, runner, position);
    });
    this.magnified = diagram && anatomy ? drawDiagram(pen, this, style, diagram, anatomy.magnify) : null;
    pen.restore();
  }

  /** Words for the step or landmark nearest to the pointer. @param {number[]} at @param {number} step */
  describe([left, top], step) {
    const { runners, landmarks, axes, words } = this.show;
    let [nearest, text] = [12, ""];
    for (const item of [...runners, ...landmarks]) {
      const { x, y } = this.pixels(item);
      for (let i = Math.min("label" in item ? step : Infinity, x.length - 1); i >= 0; i--) {
        const distance = Math.hypot(x[i] - left, y[i] - top);
        if (!(distance < nearest - 0.01)) continue;
        nearest = distance;
        const place = axes.map((axis, n) => `${axis} = ${digits([item.x, item.y][n][i])}`);
        const title = "label" in item ? `${item.label}, ${words.step} ${i}` : item.name;
        text = [title, ...place, `${words.loss} = ${digits(item.losses[i])}`].join("\n");
      }
    }
    return text;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Style} style */
  #landmarks(pen, { ink, weight }) {
    pen.fillStyle = pen.strokeStyle = ink;
    pen.lineWidth = 1;
    for (const mark of this.show.landmarks) {
      const { x, y, hidden } = this.pixels(mark);
      x.forEach((_, i) => {
        pen.globalAlpha = hidden?.[i] ? 0.12 : 0.42;
        marker(pen, SYMBOLS[mark.symbol], [x[i], y[i]], (mark.size / 2) * weight);
      });
    }
    pen.globalAlpha = 0.5;
    pen.setLineDash([3, 4]);
    for (const [x, y, radius] of this.show.goals) {
      const [centre, corner] = [this.place(x, y), this.place(x + radius, y - radius)];
      pen.beginPath();
      pen.ellipse(centre[0], centre[1], Math.abs(corner[0] - centre[0]), Math.abs(corner[1] - centre[1]), 0, 0, 7);
      pen.stroke();
    }
    pen.setLineDash([]);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Style} style @param {Runner} runner @param {number} position */
  #swarm(pen, { weight }, { swarm, colors, shape }, position) {
    if (!swarm) return;
    const { count, stride } = swarm;
    const frame = Math.min(Math.floor(position / stride), swarm.x.length / count - 2);
    const share = (position - frame * stride) / Math.min(stride, this.show.steps - frame * stride);
    const two = (/** @type {Path["x"]} */ values) => values.subarray(frame * count, (frame + 2) * count);
    const { x, y } = this.projection.project({ x: two(swarm.x), y: two(swarm.y), z: swarm.z && two(swarm.z) });
    const corners = shape.length > 10 ? shape.filter((_, n) => n % 2) : shape;
    pen.fillStyle = colors[this.theme];
    for (let i = 0; i < count; i++) {
      const [left, top] = [x[i] + share * (x[i + count] - x[i]), y[i] + share * (y[i + count] - y[i])];
      pen.beginPath();
      for (const [across, up] of corners) pen.lineTo(left + 3 * weight * across, top - 3 * weight * up);
      pen.fill();
    }
  }

  /** Satellites, each with how many steps old its view is. @param {CanvasRenderingContext2D} pen @param {Style} style @param {Runner} runner @param {number} position */
  #workers(pen, { paper, weight }, runner, position) {
    if (!runner.workers) return;
    const { x, y, z, staleness } = runner.workers;
    const step = Math.min(Math.floor(position), staleness.length - 1);
    const now = (/** @type {Path["x"]} */ values) => values.subarray(step * staleness[0].length, (step + 1) * staleness[0].length);
    const places = this.projection.project({ x: now(x), y: now(y), z: z && now(z) });
    const [head, color] = [pointAt(this.pixels(runner), position), runner.colors[this.theme]];
    Object.assign(pen, { strokeStyle: color, lineWidth: weight, textAlign: "center", font: `600 ${10 * weight}px sans-serif` });
    staleness[step].forEach((_, worker) => line(pen, head, pointAt(places, worker)));
    staleness[step].forEach((age, worker) => {
      pen.fillStyle = paper;
      marker(pen, SYMBOLS.circle, pointAt(places, worker), 7 * weight);
      pen.fillStyle = color;
      pen.fillText(String(age), places.x[worker], places.y[worker] + 3.5 * weight);
    });
    pen.textAlign = "start";
  }

  /** Dotted, with a hollow head. @param {CanvasRenderingContext2D} pen @param {Style} style @param {number[][]} shape @param {Pixels} path @param {number} position */
  #average(pen, { paper, weight }, shape, path, position) {
    pen.lineWidth = 3.4 * weight;
    pen.setLineDash([0.1, 6 * weight]);
    trail(pen, path, position);
    pen.setLineDash([]);
    pen.lineWidth = 2.2 * weight;
    pen.fillStyle = paper;
    marker(pen, shape, pointAt(path, position), 5.5 * weight);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Style} style @param {number[]} at */
  #start(pen, { ink, paper, weight }, at) {
    pen.globalAlpha = 0.9;
    pen.fillStyle = paper;
    pen.strokeStyle = ink;
    pen.lineWidth = 1.6 * weight;
    marker(pen, SYMBOLS.circle, at, 4 * weight);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Style} style @param {Runner} runner @param {number} position */
  #head(pen, { ink, weight }, runner, position) {
    const path = this.pixels(runner);
    const step = Math.min(Math.floor(position), path.x.length - 1);
    const at = pointAt(path, position);
    const edge = within(at, this.projection.area);
    pen.fillStyle = pen.strokeStyle = runner.colors[this.theme];
    pen.lineWidth = 1.2 * weight;
    if (edge[0] !== at[0] || edge[1] !== at[1]) {
      // Out of view: point to where it went.
      arrowhead(pen, [2 * edge[0] - at[0], 2 * edge[1] - at[1]], edge, 13 * weight);
      return;
    }
    if (runner.slopes) {
      const [across, up] = this.stretch();
      const [from, angle] = [pointAt(path, step), Math.atan2(runner.slopes[step] * up, across)];
      const [dx, dy] = [70 * Math.cos(angle), 70 * Math.sin(angle)];
      line(pen, [from[0] - dx, from[1] - dy], [from[0] + dx, from[1] + dy]);
    }
    if (path.hidden?.[step]) pen.globalAlpha *= 0.45;
    pen.strokeStyle = ink;
    marker(pen, runner.shape, at, 6 * weight);
  }
}
