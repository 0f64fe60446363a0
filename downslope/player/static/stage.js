// The picture with its canvas, and what the pointer does there.

import { download, element, freshContext } from "./dom.js";
import { within } from "./pen.js";
import { Picture } from "./picture.js";
import { Trails } from "./trails.js";

/** @import {Report, Show, ThemeName} from "./types.js" */
/** @import {Clock} from "./clock.js" */
/** @import {Style} from "./pen.js" */

const SLIP = 12; // pixels that a finger may move and still be tapping

export class Stage {
  canvas = element("canvas", "ds-canvas");
  tip = element("div", "ds-tip");
  /** The start under the pointer, in pixels, while it is dragged. @type {number[] | null} */ dragged = null;
  /** @type {Trails | null} */ trails = null;
  #isPressed = false;
  /** Where a finger came down, while it may still be the beginning of a scroll. @type {number[] | null} */ #touchedAt = null;
  #lastWheel = -Infinity;
  #step = 0;
  #gesture = "";

  /** @param {any} Plotly @param {Report} report @param {() => void} redraw */
  constructor(Plotly, report, redraw) {
    this.report = report;
    this.redraw = redraw;
    this.picture = new Picture(Plotly, report, redraw);
    this.root = element("div", "ds-stage", this.picture.plot, this.canvas, this.tip);
    this.tip.hidden = true;
    const { root } = this;
    root.addEventListener("pointerdown", (event) => this.#press(event), true);
    root.addEventListener("pointermove", (event) => this.#move(event));
    root.addEventListener("pointerleave", () => (this.tip.hidden = true));
    root.addEventListener("wheel", () => (this.#lastWheel = performance.now()), { capture: true, passive: true });
    // Plotly listens to these two, and must not start a gesture of its own.
    for (const type of ["mousedown", "touchstart"]) {
      root.addEventListener(type, (event) => this.dragged && event.stopPropagation(), { capture: true, passive: true });
    }
    addEventListener("pointerup", (event) => this.#release(event), true);
    addEventListener("pointercancel", () => this.#release(null), true);
  }

  /** True during a zoom, pan or orbit, when a new figure would pull the view from under the pointer. */
  get isBusy() {
    return (this.#isPressed && !this.dragged) || performance.now() - this.#lastWheel < 400;
  }

  /** Whether the view has moved since the last drawing. */
  get isStale() {
    return this.picture.projection?.key !== this.trails?.projection.key;
  }

  /** @param {Show} show @param {ThemeName} theme @param {Style} style @param {Clock} clock @param {number | null} focus */
  draw(show, theme, style, { position, playing }, focus) {
    const { projection, plot } = this.picture;
    if (!projection) return;
    if (this.trails?.show !== show || this.trails.theme !== theme || this.trails.projection.key !== projection.key) {
      this.trails = new Trails(show, projection, theme);
    }
    this.#step = Math.floor(position);
    const pen = freshContext(this.canvas, plot.layout.width, plot.layout.height);
    this.trails.draw(pen, style, position, { focus, dragged: this.dragged, paused: !playing });
  }

  /** Download the picture with its paths, which Plotly's own button would leave out. */
  async snapshot() {
    const ground = await this.picture.image(2);
    const sheet = element("canvas");
    [sheet.width, sheet.height] = [ground.width, ground.height];
    for (const layer of [ground, this.canvas]) sheet.getContext("2d")?.drawImage(layer, 0, 0, sheet.width, sheet.height);
    download(sheet.toDataURL(), "downslope.png");
  }

  /** @param {PointerEvent} event */
  #at(event) {
    const box = this.root.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#isPressed = this.tip.hidden = true;
    const projection = this.picture.projection;
    if (!projection?.locate || !this.picture.canMoveStart || this.picture.isPanning || event.shiftKey || event.button) return;
    const at = this.#at(event);
    if (String(within(at, projection.area)) !== String(at)) return;
    this.dragged = at;
    this.#gesture = String(Math.random());
    this.#touchedAt = event.pointerType === "mouse" ? null : at;
    this.root.setPointerCapture(event.pointerId);
    this.redraw();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const at = this.#at(event);
    if (this.dragged) {
      // The browser takes an upright swipe for scrolling, so a finger drags only once it has gone sideways.
      const [across, up] = at.map((value, n) => Math.abs(value - (this.#touchedAt ?? at)[n]));
      if (across > SLIP && across > up) this.#touchedAt = null;
      if (!this.#touchedAt) this.#moveStart(at, true);
      return;
    }
    this.tip.textContent = this.#isPressed ? "" : (this.trails?.describe(at, this.#step) ?? "");
    this.tip.hidden = !this.tip.textContent;
    const [isRight, isLow] = [at[0] > this.root.clientWidth / 2, at[1] > this.root.clientHeight / 2];
    const away = `translate(${isRight ? "calc(-100% - 14px)" : "14px"}, ${isLow ? "calc(-100% - 14px)" : "14px"})`;
    this.tip.style.transform = `translate(${at[0]}px, ${at[1]}px) ${away}`;
  }

  /** @param {PointerEvent | null} event Null if the browser has taken the gesture over. */
  #release(event) {
    const [at, from] = [event ? this.#at(event) : this.dragged, this.#touchedAt];
    const isTap = event && at && from && Math.hypot(at[0] - from[0], at[1] - from[1]) <= SLIP;
    if (this.dragged && at && (isTap || !from)) this.#moveStart(at, false);
    if (this.#isPressed) this.picture.reportCameraAtRest(); // Plotly says nothing after a touch
    [this.#isPressed, this.dragged] = [false, null];
    this.redraw();
  }

  /** @param {number[]} at @param {boolean} dragging */
  #moveStart(at, dragging) {
    const projection = this.picture.projection;
    if (!projection?.locate) return;
    const [left, top] = (this.dragged = within(at, projection.area));
    const [point, neighbour] = [projection.locate(left, top), projection.locate(left + 1, top + 1)];
    // No more digits than a pixel can tell apart.
    const start = point.map((value, axis) => {
      const places = Math.ceil(-Math.log10(Math.abs(neighbour[axis] - value)));
      return Number(value.toFixed(Math.min(Math.max(places, 0), 20)));
    });
    const isCurve = this.trails?.show.view.mode === "curve";
    const place = isCurve ? { path: "start.0", value: start[0] } : { path: "start", value: start };
    this.report({ do: "set", ...place, gesture: this.#gesture, isHeld: dragging });
    this.redraw();
  }
}
