// Figures side by side, on which a click reports the exact place. Plotly's own click snaps to data points.

import { element } from "./dom.js";
import { projectionOf } from "./geometry.js";
import { loadPlotly, themeOf } from "./mount.js";
import { enlarged, PLOTLY_CONFIG } from "./picture.js";
import { fromBytes } from "./wire.js";

/**
 * `heading` and `legend` are HTML, escaped in Python.
 * @typedef {{heading: string, legend: string, description: string, clickable: boolean,
 *   figures: Record<string, import("./types.js").Figure>}} Sheet
 */

/**
 * @param {{parentElement: HTMLElement, data: Uint8Array, setTriggerValue: (name: string, value: any) => void}} component
 * @param {string} plotlyUrl
 */
export async function mount({ parentElement, data, setTriggerValue }, plotlyUrl) {
  const Plotly = await loadPlotly(plotlyUrl);
  /** @type {Sheet[]} */
  const sheets = fromBytes(data);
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
    plot.classList.toggle("ds-clickable", sheet.clickable);
    Plotly.react(plot, traces, { ...layout, dragmode: false }, { ...PLOTLY_CONFIG, responsive: true });
    plot.onclick = (event) => {
      const projection = projectionOf(plot);
      const box = plot.getBoundingClientRect();
      const [left, top] = [event.clientX - box.left, event.clientY - box.top];
      if (!sheet.clickable || !projection?.locate) return;
      const { area } = projection;
      const isInside = left >= area.left && left <= area.left + area.width && top >= area.top && top <= area.top + area.height;
      if (isInside) setTriggerValue("message", { index, at: projection.locate(left, top) });
    };
  });
}
