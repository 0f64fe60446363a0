// Figures side by side, on which a click reports the exact place. Plotly's own click snaps to data points.

import { element } from "../dom.js";
import { projectionOf } from "../geometry.js";
import { enlarged, PLOTLY_CONFIG } from "../picture.js";
import { fromBytes } from "../wire.js";
import { outbox } from "./outbox.js";
import { loadPlotly, themeOf } from "./plotly.js";

/**
 * `heading` and `legend` are HTML, escaped in Python.
 * @typedef {{heading: string, legend: string, description: string, runner: string | null,
 *   cells: {path: string, values: Float64Array}[], figures: Record<string, import("../types.js").Figure>}} Sheet
 */

/** @param {Float64Array} values @param {number} at In the axis's own units. @param {boolean} isLog */
function nearest(values, at, isLog) {
  const distances = values.map((value) => Math.abs((isLog ? Math.log10(value) : value) - at));
  return values[distances.indexOf(Math.min(...distances))];
}

/** @param {{parentElement: HTMLElement, data: Uint8Array}} component @param {string} plotlyUrl */
export async function mount({ parentElement, data }, plotlyUrl) {
  const Plotly = await loadPlotly(plotlyUrl);
  /** @type {{page: string, sheets: Sheet[]}} */
  const { page, sheets } = fromBytes(data);
  const root = parentElement.querySelector(".ds-sheets") ?? parentElement.appendChild(element("div", "ds-sheets"));
  while (root.children.length > sheets.length) {
    Plotly.purge(root.lastElementChild?.children[1]);
    root.lastElementChild?.remove();
  }
  while (root.children.length < sheets.length) {
    root.append(element("figure", "", element("figcaption"), element("div", "ds-sheet"), element("div", "ds-legend")));
  }
  sheets.forEach((sheet, index) => {
    const [heading, plot, legend] = /** @type {HTMLElement[]} */ ([...root.children[index].children]);
    const { data: traces, layout } = enlarged(sheet.figures[themeOf(parentElement)], parseFloat(getComputedStyle(root).fontSize) / 14);
    [heading.innerHTML, legend.innerHTML] = [sheet.heading, sheet.legend];
    Object.assign(plot, { role: "img", ariaLabel: sheet.description });
    plot.classList.toggle("ds-clickable", sheet.cells.length > 0);
    Plotly.react(plot, traces, { ...layout, dragmode: false }, { ...PLOTLY_CONFIG, responsive: true });
    plot.onclick = (event) => {
      const projection = projectionOf(plot);
      const box = plot.getBoundingClientRect();
      const [left, top] = [event.clientX - box.left, event.clientY - box.top];
      if (!sheet.cells.length || !projection?.locate) return;
      const { area } = projection;
      const isInside = left >= area.left && left <= area.left + area.width && top >= area.top && top <= area.top + area.height;
      if (!isInside) return;
      const at = projection.locate(left, top);
      const isLog = [layout.xaxis, layout.yaxis].map((axis) => axis.type === "log");
      const values = sheet.cells.map(({ path, values }, axis) => [path, nearest(values, at[axis], isLog[axis])]);
      outbox.send({ do: "race-with", page, runner: sheet.runner, value: Object.fromEntries(values) });
    };
  });
}
