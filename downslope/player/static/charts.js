// The charts beside the picture. Plotly draws the lines once; a canvas carries the playhead.

import { element, freshContext } from "./dom.js";
import { projectionOf } from "./geometry.js";
import { clipTo, line, marker, pointAt } from "./pen.js";

/** @import {Show, ThemeName} from "./types.js" */
/** @import {Style} from "./pen.js" */

export class Charts {
  /** @type {any} */ plot = element("div", "ds-plot");
  canvas = element("canvas", "ds-canvas");
  tabs = element("div", "ds-tabs");
  frame = element("div", "ds-chart-frame", this.plot, this.canvas);
  root = element("div", "ds-chart", this.tabs, this.frame);
  #chosen = 0;
  #titles = "";

  /** @param {any} Plotly @param {() => void} refresh @param {(step: number) => void} seek */
  constructor(Plotly, refresh, seek) {
    this.Plotly = Plotly;
    this.refresh = refresh;
    this.seek = seek;
  }

  /** @param {Show} show @param {ThemeName} theme */
  async update(show, theme) {
    const titles = show.charts.map((chart) => chart.title);
    if (String([show.epoch, titles]) !== this.#titles) {
      // A chart that has just been asked for comes to the front.
      const added = titles.findIndex((title) => !this.#titles.includes(title));
      const first = show.charts.findIndex((chart) => chart.name === show.view.chart);
      this.#chosen = Math.max(this.#titles.startsWith(`${show.epoch},`) ? added : first, 0);
      this.#titles = String([show.epoch, titles]);
      this.#makeTabs(titles);
    }
    [...this.tabs.children].forEach((tab, index) => (tab.ariaPressed = String(index === this.#chosen)));
    const chart = show.charts[this.#chosen];
    const { data, layout } = chart.figures[theme];
    const size = { width: Math.max(this.frame.clientWidth, 10), height: Math.max(this.frame.clientHeight, 10) };
    await this.Plotly.react(this.plot, data, { ...structuredClone(layout), ...size }, { staticPlot: true });
    this.frame.onpointerdown = this.frame.onpointermove = (event) => {
      const locate = projectionOf(this.plot)?.locate;
      if (!event.buttons || !locate || chart.lines.some((each) => each.x) || layout.xaxis.type === "log") return;
      this.seek(Math.round(locate(event.clientX - this.frame.getBoundingClientRect().left, 0)[0]));
    };
  }

  /** @param {Show} show @param {ThemeName} theme @param {Style} style @param {number} position */
  draw(show, theme, { ink, paper, weight }, position) {
    const projection = projectionOf(this.plot);
    const lines = show.charts[this.#chosen]?.lines;
    if (!projection || !lines) return;
    const { area } = projection;
    const pen = freshContext(this.canvas, this.plot.layout.width, this.plot.layout.height);
    const place = (/** @type {number} */ x, /** @type {number} */ y) =>
      pointAt(projection.project({ x: Float64Array.of(x), y: Float64Array.of(y) }), 0);
    clipTo(pen, { ...area, width: area.width + 6 });
    pen.strokeStyle = ink;
    pen.lineWidth = 1;
    if (!lines.some((each) => each.x)) {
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
    pen.restore();
  }

  /** @param {string[]} titles */
  #makeTabs(titles) {
    const tabs = titles.map((title, index) => {
      const tab = element(titles.length > 1 ? "button" : "span", "", title);
      tab.onclick = () => {
        this.#chosen = index;
        this.refresh();
      };
      return tab;
    });
    this.tabs.replaceChildren(...tabs);
  }
}
