// The charts beside the picture. Plotly draws the axes, one canvas the lines, and another the playhead.

import { element, freshContext } from "./dom.js";
import { projectionOf } from "./geometry.js";
import { clipTo, line, marker, pointAt, trail } from "./pen.js";
import { enlarged } from "./picture.js";
import { snapshotAt } from "./tiles.js";

/** @import {Chart, Show, ThemeName} from "./types.js" */
/** @import {Style} from "./pen.js" */

export class Charts {
  /** @type {any} */ plot = element("div", "ds-plot");
  lineCanvas = element("canvas", "ds-canvas");
  canvas = element("canvas", "ds-canvas");
  tabs = element("div", "ds-tabs");
  frame = element("div", "ds-chart-frame", this.plot, this.lineCanvas, this.canvas);
  root = element("div", "ds-chart", this.tabs, this.frame);
  /** @type {Chart | null} */ #chart = null;
  #revision = 0;

  /** @param {any} Plotly @param {(name: string) => void} choose @param {(step: number) => void} seek */
  constructor(Plotly, choose, seek) {
    this.Plotly = Plotly;
    this.seek = seek;
    this.tabs.onclick = (event) => {
      const { chart } = /** @type {HTMLElement} */ (event.target).dataset;
      if (chart) choose(chart);
    };
  }

  /** @param {Chart[]} charts @param {string} chosen @param {ThemeName} theme @param {number} weight */
  async update(charts, chosen, theme, weight) {
    this.root.hidden = !charts.length;
    this.#chart = null;
    if (!charts.length) return;
    const chart = charts.find(({ name }) => name === chosen) ?? charts[0];
    this.#showTabs(charts, chart);
    const { data, layout } = enlarged(chart.figures[theme], weight);
    const size = { width: Math.max(this.frame.clientWidth, 10), height: Math.max(this.frame.clientHeight, 10) };
    // Plotly is slow on long lines, so it gets them only where it has to choose the ranges.
    const lines = layout.xaxis.range && layout.yaxis.range ? data.filter((trace) => trace.mode === "lines") : [];
    const rest = data.filter((trace) => !lines.includes(trace));
    // Given the same data twice, Plotly keeps the picture but forgets the ranges that it chose.
    await this.Plotly.react(this.plot, rest, { ...layout, ...size, datarevision: ++this.#revision }, { staticPlot: true });
    this.#drawLines(lines);
    this.#chart = chart;
    this.frame.onpointerdown = this.frame.onpointermove = (event) => {
      const locate = projectionOf(this.plot)?.locate;
      if (!event.buttons || !locate || !isOverSteps(chart) || layout.xaxis.type === "log") return;
      this.seek(Math.round(locate(event.clientX - this.frame.getBoundingClientRect().left, 0)[0]));
    };
  }

  /** @param {Show} show @param {ThemeName} theme @param {Style} style @param {number} position */
  draw(show, theme, { ink, paper, weight }, position) {
    const projection = projectionOf(this.plot);
    if (!projection || !this.#chart) return;
    const { lines, fit, profiles } = this.#chart;
    const { area } = projection;
    const pen = freshContext(this.canvas, this.plot.layout.width, this.plot.layout.height);
    const place = (/** @type {number} */ x, /** @type {number} */ y) =>
      pointAt(projection.project({ x: Float64Array.of(x), y: Float64Array.of(y) }), 0);
    clipTo(pen, { ...area, width: area.width + 6 });
    pen.strokeStyle = ink;
    pen.lineWidth = 1;
    if (isOverSteps(this.#chart)) {
      const now = Math.max(place(position, 1)[0] || 0, area.left);
      pen.fillStyle = paper;
      pen.globalAlpha = 0.6; // what is still to come
      pen.fillRect(now, area.top, area.left + area.width - now, area.height);
      pen.globalAlpha = 0.4;
      line(pen, [now, area.top], [now, area.top + area.height]);
      pen.globalAlpha = 1;
    }
    for (const { runner, x, y } of lines) {
      const step = Math.min(Math.floor(position), y.length - 1);
      pen.fillStyle = show.runners[runner].colors[theme];
      marker(pen, show.runners[runner].shape, place(x ? x[step] : step, y[step]), 4 * weight);
    }
    pen.lineWidth = 2 * weight;
    show.runners.forEach((runner, index) => {
      pen.strokeStyle = pen.fillStyle = runner.colors[theme];
      const step = Math.min(Math.floor(position), runner.x.length - 1);
      if (fit) trail(pen, projection.project(fitted(fit, runner.x[step], runner.y[step])), 1);
      if (!profiles) return;
      const y = profiles[index].values[snapshotAt(profiles[index].steps, step)];
      const profile = projection.project({ x: y.map((_, layer) => layer + 1), y });
      trail(pen, profile, Infinity);
      y.forEach((_, layer) => marker(pen, runner.shape, pointAt(profile, layer), 2.5 * weight));
    });
    pen.restore();
  }

  /** @param {any[]} traces As Plotly would take them. */
  #drawLines(traces) {
    const pen = freshContext(this.lineCanvas, this.plot.layout.width, this.plot.layout.height);
    const projection = projectionOf(this.plot);
    if (!projection) return;
    clipTo(pen, projection.area);
    for (const { x, y, line: look } of traces) {
      [pen.strokeStyle, pen.lineWidth] = [look.color, look.width];
      pen.setLineDash(look.dash === "dot" ? [1, 2 * look.width] : []);
      trail(pen, projection.project({ x: x ?? Float64Array.from(y.keys()), y }), Infinity);
    }
    pen.restore();
  }

  /** @param {Chart[]} charts @param {Chart} chosen */
  #showTabs(charts, chosen) {
    const titles = charts.map(({ title }) => title);
    if (this.tabs.textContent !== titles.join("")) {
      this.tabs.replaceChildren(...titles.map((title) => element(titles.length > 1 ? "button" : "span", "", title)));
    }
    this.tabs.querySelectorAll("button").forEach((tab, index) => {
      tab.dataset.chart = charts[index].name;
      tab.ariaPressed = String(charts[index] === chosen);
    });
  }
}

/** @param {Chart} chart */
function isOverSteps({ lines }) {
  return lines.length > 0 && !lines.some((each) => each.x);
}

/** Two far points on y = ax + b, or on the boundary ax + by = 0. @param {"line" | "boundary"} fit @param {number} a @param {number} b */
function fitted(fit, a, b) {
  const [far, size] = [60, Math.hypot(a, b)];
  if (fit === "line") return { x: Float64Array.of(-far, far), y: Float64Array.of(b - far * a, b + far * a) };
  return { x: Float64Array.of((-far * b) / size, (far * b) / size), y: Float64Array.of((far * a) / size, (-far * a) / size) };
}
