// The race as plain Plotly frames.

import { element } from "../dom.js";
import { PLOTLY_CONFIG } from "../picture.js";
import { unpack } from "./parts.js";
import { loadPlotly, themeOf } from "./plotly.js";

/** @param {{parentElement: HTMLElement, data: Uint8Array}} component */
export async function mount({ parentElement, data }) {
  const show = unpack("frames", data);
  const Plotly = await loadPlotly();
  if (!show) return;
  /** @type {any} */
  const plot =
    parentElement.querySelector(".ds-frames") ??
    parentElement.appendChild(element("div", "ds-frames"));
  const { data: traces, layout } = show.figures[themeOf(parentElement)];
  const playhead = plot.layout?.sliders[0].active;
  const config = { ...PLOTLY_CONFIG, responsive: true };
  const kept = { uirevision: "view", template: undefined };
  await Plotly.react(plot, {
    data: traces,
    layout: { ...layout, ...kept },
    frames: show.frames,
    config,
  });
  // New data keeps the step on show, unless Python has laid one open.
  const frame = layout.title ? null : show.frames[playhead];
  const atOnce = { frame: { duration: 0 }, transition: { duration: 0 }, mode: "immediate" };
  if (frame) await Plotly.animate(plot, [frame.name], atOnce).catch(() => {});
}
