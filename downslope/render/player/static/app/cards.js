// Figures side by side, on which a click reports the exact place. Plotly's own click snaps to data points.

import { element } from "../dom.js";
import { projectionOf } from "../geometry.js";
import { enlarged, PLOTLY_CONFIG } from "../picture.js";
import { outbox } from "./outbox.js";
import { unpack } from "./parts.js";
import { loadPlotly, themeOf } from "./plotly.js";

/**
 * `heading` and `legend` are HTML, escaped in Python.
 * @typedef {{heading: string, legend: string, description: string, runner: string | null,
 *   shapes: string[] | null,
 *   cells: {path: string, values: Float64Array}[], figure: Record<string, import("../types.js").Figure>}} Card
 */

/** @param {Float64Array} values @param {number} at In the axis's own units. @param {boolean} isLog */
function nearest(values, at, isLog) {
  const distances = values.map((value) => Math.abs((isLog ? Math.log10(value) : value) - at));
  return values[distances.indexOf(Math.min(...distances))];
}

/** @param {{parentElement: HTMLElement, data: Uint8Array}} component */
export async function mount({ parentElement, data }) {
  const show = unpack("cards", data);
  const Plotly = await loadPlotly();
  if (!show) return;
  /** @type {{page: string, cards: Card[]}} */
  const { page, cards } = show;
  const root =
    parentElement.querySelector(".ds-figures") ??
    parentElement.appendChild(element("div", "ds-figures"));
  while (root.children.length > cards.length) {
    Plotly.purge(root.lastElementChild?.children[1]);
    root.lastElementChild?.remove();
  }
  while (root.children.length < cards.length) {
    root.append(
      element(
        "figure",
        "",
        element("figcaption"),
        element("div", "ds-figure"),
        element("div", "ds-legend"),
      ),
    );
  }
  cards.forEach((card, index) => {
    const [heading, plot, legend] = /** @type {HTMLElement[]} */ ([
      ...root.children[index].children,
    ]);
    const { data: traces, layout } = enlarged(
      card.figure[themeOf(parentElement)],
      parseFloat(getComputedStyle(root).fontSize) / 14,
    );
    [heading.innerHTML, legend.innerHTML] = [card.heading, card.legend];
    Object.assign(plot, { role: "img", ariaLabel: card.description });
    plot.classList.toggle("ds-clickable", card.cells.length > 0);
    Plotly.react(
      plot,
      traces,
      { ...layout, dragmode: false },
      { ...PLOTLY_CONFIG, responsive: true },
    );
    const plotted = /** @type {any} */ (plot);
    plotted.removeAllListeners?.("plotly_click");
    plotted.on?.("plotly_click", (/** @type {any} */ { points: [point] }) => {
      const runner = card.shapes?.[point.data.meta];
      if (runner) outbox.send({ do: "race-with", page, runner, value: { "runner.lr": point.x } });
    });
    plot.onclick = (event) => {
      const projection = projectionOf(plot);
      const box = plot.getBoundingClientRect();
      const [left, top] = [event.clientX - box.left, event.clientY - box.top];
      if (!card.cells.length || !projection?.locate) return;
      const { area } = projection;
      const isInside =
        left >= area.left &&
        left <= area.left + area.width &&
        top >= area.top &&
        top <= area.top + area.height;
      if (!isInside) return;
      const at = projection.locate(left, top);
      const isLog = [layout.xaxis, layout.yaxis].map((axis) => axis.type === "log");
      const values = card.cells.map(({ path, values }, axis) => [
        path,
        nearest(values, at[axis], isLog[axis]),
      ]);
      outbox.send({
        do: "race-with",
        page,
        runner: card.runner,
        value: Object.fromEntries(values),
      });
    };
  });
}
