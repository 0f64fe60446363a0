// The player: it holds the parts together and runs the animation loop. It only plays what it is sent.

import { Charts } from "./charts.js";
import { Clock } from "./clock.js";
import { Controls } from "./controls.js";
import { button, element, translate } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { Stage } from "./stage.js";
import { Tiles } from "./tiles.js";
import { Transport } from "./transport.js";

/** @import {Edit, Outbox, Show, Style, ThemeName} from "./types.js" */

export class Player {
  clock = new Clock();
  tiles = new Tiles();
  board = element("div", "ds-board-frame");
  hint = element("span", "ds-hint");
  /** @type {Show | null} */ show = null;
  /** @type {ThemeName} */ theme = "light";
  /** The show whose ground is on screen. Trails wait for their ground. @type {Show | null} */ #shown =
    null;
  /** @type {number | null} */ #focus = null;
  /** @type {Style | null} */ #style = null;
  /** @type {number | null} */ #reportedStep = null;
  #speed = 1;
  #chart = "";
  #shownChart = "";
  #needsPlotting = false;
  #isPlotting = false;
  #drawnState = "";

  /** @param {any} Plotly @param {Outbox | null} outbox Null where there is no server, as in a saved page. */
  constructor(Plotly, outbox = null) {
    const { clock } = this;
    this.outbox = outbox;
    this.boardControls = new Controls(this.board, (edit) => this.#send(edit));
    this.stage = new Stage(
      Plotly,
      (edit) => this.#report(edit),
      () => this.#draw(),
    );
    this.charts = new Charts(
      Plotly,
      (name) => this.#chooseChart(name),
      (step) => clock.seek(step),
    );
    this.inset = new Charts(
      Plotly,
      () => {},
      () => {},
    );
    this.transport = new Transport(
      clock,
      (speed) => this.#setSpeed(speed),
      () => this.#toggleFullscreen(),
    );
    const { picture } = this.stage;
    this.modes = /** @type {const} */ (["contours", "3d"]).map((mode) =>
      button(mode, () => this.#setView("mode", mode)),
    );
    this.pan = button("pan", () => {
      picture.togglePanning();
      this.pan.ariaPressed = String(picture.isPanning);
    });
    const tools = element(
      "div",
      "ds-tools",
      element("div", "ds-modes", ...this.modes),
      this.hint,
      this.pan,
      button("zoomIn", () => picture.zoom(0.7)),
      button("zoomOut", () => picture.zoom(1 / 0.7)),
      button("reset", () => this.#resetView()),
      button("snapshot", () => this.stage.snapshot()),
    );
    this.side = element("div", "ds-side", this.board, this.inset.root, this.charts.root);
    this.root = element(
      "div",
      "ds-player",
      element(
        "div",
        "ds-layout",
        this.tiles.root,
        tools,
        this.stage.root,
        this.transport.root,
        this.side,
      ),
    );
    this.root.dataset.testid = "player";
    this.root.role = "region";
    this.#listen();
    this.#run();
  }

  /** @param {Show} show @param {ThemeName} theme */
  update(show, theme) {
    const { clock, outbox, root } = this;
    const isNew = !this.show || show.opening !== this.show.opening;
    if (isNew) clock.restart();
    clock.steps = show.steps;
    if (isNew && show.looking.paused_at !== null) clock.seek(show.looking.paused_at);
    else if (!isNew && show.isInspected && !this.show?.isInspected) clock.seek(clock.step);
    this.#reportedStep = null;
    [this.show, this.theme] = [show, theme];
    if (isNew || !this.#isBehind)
      [this.#speed, this.#chart] = [show.looking.speed, show.looking.chart];
    clock.position = Math.min(clock.position, show.steps);
    clock.stepsPerSecond = show.pace * this.#speed;
    this.stage.picture.canMoveStart =
      Boolean(outbox && show.hasMovableStart && !show.isStartFixed) && show.mode !== "3d";
    this.tiles.root.hidden = !show.tiles;
    this.inset.root.hidden = !show.inset;
    this.transport.update(show, this.#speed);
    this.boardControls.show(show.board, show.applied ?? 0);
    this.#drawnState = "";
    for (const mode of this.modes) {
      mode.ariaPressed = String(mode.dataset.name === show.mode);
      mode.hidden = !outbox || show.mode === "curve";
    }
    this.pan.hidden = !this.stage.picture.canMoveStart;
    root.style.colorScheme = root.dataset.theme = theme;
    root.dataset.mode = show.mode;
    root.lang = show.words.language;
    this.transport.root.hidden = !show.steps;
    root.ariaLabel = show.words.player;
    translate(root, show.words);
    this.#needsPlotting = true;
  }

  /** Each runner's path, as it is drawn. */
  get paths() {
    return this.stage.layer.marks.filter(({ role }) => role === "path");
  }

  /** Whether the user has done something that the show does not reflect yet. */
  get #isBehind() {
    return (this.outbox?.last ?? 0) > (this.show?.applied ?? 0);
  }

  /** @param {Edit} edit */
  #send(edit) {
    return this.outbox?.send({ ...edit, page: this.show?.page }) ?? 0;
  }

  /** For a gesture, which means something only on the surface that is on screen. @param {Edit} edit */
  #report(edit) {
    return this.#send({ ...edit, surface: this.#shown?.surface }) > 0;
  }

  /** @param {string} name @param {any} value */
  #setView(name, value) {
    return this.#send({ do: "set", path: `view.${name}`, value }) > 0;
  }

  /** @param {string} name */
  #chooseChart(name) {
    [this.#chart, this.#needsPlotting] = [name, true];
    this.#setView("chart", name);
  }

  #listen() {
    const { clock, board } = this;
    const { picture } = this.stage;
    const stride = (/** @type {KeyboardEvent} */ event) => (event.shiftKey ? 10 : 1);
    listenToKeys(this.root, {
      " ": () => clock.toggle(),
      ArrowLeft: (event) => clock.seek(clock.step - stride(event)),
      ArrowRight: (event) => clock.seek(clock.step + stride(event)),
      Home: () => clock.seek(0),
      End: () => clock.seek(clock.steps),
      l: () => (clock.looping = !clock.looping),
      f: () => this.#toggleFullscreen(),
      "+": () => picture.zoom(0.7),
      "=": () => picture.zoom(0.7),
      "-": () => picture.zoom(1 / 0.7),
      w: () => picture.nudge(0, 1),
      a: () => picture.nudge(-1, 0),
      s: () => picture.nudge(0, -1),
      d: () => picture.nudge(1, 0),
      0: () => this.#resetView(),
    });
    const runnerOf = (/** @type {Event} */ event) => {
      const row = /** @type {HTMLElement} */ (event.target).closest("tr");
      return row?.dataset.runner ? Number(row.dataset.runner) : null;
    };
    board.onpointerover = (event) => (this.#focus = runnerOf(event));
    board.onpointerleave = () => (this.#focus = null);
    const observer = new ResizeObserver(() => (this.#needsPlotting = true));
    for (const part of [this.stage.root, this.charts.frame, this.inset.frame])
      observer.observe(part);
  }

  #run() {
    let before = performance.now();
    const frame = (/** @type {number} */ now) => {
      requestAnimationFrame(frame);
      const seconds = Math.min((now - before) / 1000, 0.25); // a hidden tab or a slow plot must not skip the race
      before = now;
      if (!this.root.isConnected) return;
      if (this.#needsPlotting && !this.#isPlotting) this.#plot();
      if (this.#shown && this.#shown.opening === this.show?.opening)
        this.clock.advance(Math.max(seconds, 0));
      const { position, playing, looping } = this.clock;
      const state = [position, playing, looping, this.#focus].join();
      if (state !== this.#drawnState || this.stage.isStale) this.#draw();
      this.#drawnState = state;
    };
    requestAnimationFrame(frame);
  }

  async #plot() {
    const { show, theme, stage } = this;
    if (!show) return;
    // A figure that predates the visitor's latest gesture would undo it. Paths on the same ground may go ahead.
    const isBehind = stage.isBusy || this.#isBehind;
    const isSame = show === this.#shown && this.#chart === this.#shownChart;
    if (isBehind && this.#shown && (isSame || show.picture.key !== this.#shown.picture.key)) return;
    [this.#isPlotting, this.#needsPlotting] = [true, isBehind];
    try {
      const { color, backgroundColor, fontSize } = getComputedStyle(this.side);
      const weight = parseFloat(fontSize) / 14;
      const style = { ink: color, paper: backgroundColor, weight, theme, outlines: show.outlines };
      if (!isBehind || !this.#shown) await stage.picture.update(show, theme, weight);
      await stage.picture.resize();
      await this.inset.update(show.inset ? [show.inset] : [], "", style);
      await this.charts.update(show.charts, (this.#shownChart = this.#chart), style);
      this.tiles.resized();
      [this.#shown, this.#style] = [show, style];
      this.#draw();
      this.root.dataset.shown = String(Number(this.root.dataset.shown ?? 0) + 1);
    } finally {
      this.#isPlotting = false;
    }
  }

  #draw() {
    const [show, style] = [this.#shown, this.#style];
    if (!show || !style) return;
    const { position, step } = this.clock;
    this.stage.draw(show, style, this.clock, this.#focus);
    for (const charts of [this.charts, this.inset]) charts.draw(style, position, this.#focus);
    this.tiles.draw(show, this.theme, step);
    this.transport.draw();
    this.root.dataset.step = String(step);
    this.#followAnatomy(show);
    for (const row of this.board.querySelectorAll("tbody tr")) {
      const index = Number(/** @type {HTMLElement} */ (row).dataset.runner);
      row.classList.toggle("ds-arrived", step >= (show.runners[index]?.arrival ?? Infinity));
      row.classList.toggle("ds-picked", index === show.picked);
    }
    this.#showReason(this.#focus ?? show.picked);
  }

  /** With no runner in hand: that of the first that failed, or else the winner's. @param {number | null} [runner] */
  #showReason(runner) {
    const reasons = [...this.board.querySelectorAll("p")].filter(({ dataset }) => dataset.reason);
    const chosen =
      reasons.find(({ dataset }) => Number(dataset.reason) === runner) ??
      reasons.find(({ dataset }) => "hasFailed" in dataset);
    for (const each of reasons) each.classList.toggle("ds-chosen", each === (chosen ?? reasons[0]));
  }

  /** The numbers of a step are Python's to write, so it must know where the playhead rests. @param {Show} show */
  #followAnatomy({ isInspected, playhead, words, mode, hasMovableStart }) {
    const { step, playing } = this.clock;
    const isBehind = Boolean(isInspected) && (playing || playhead !== step);
    if (isBehind && !playing && step !== this.#reportedStep) {
      this.#reportedStep = step;
      this.#send({
        do: "playhead",
        value: step,
        gesture: "playhead",
        isHeld: true,
        isAutomatic: true,
      });
    }
    document.body.classList.toggle("ds-numbers-behind", isBehind);
    const note = this.stage.layer.diagram?.note;
    const usage =
      mode === "3d"
        ? words.hint3d
        : this.stage.picture.canMoveStart || !hasMovableStart
          ? words.hint2d
          : "";
    const hint = note ?? usage;
    if (this.hint.textContent !== hint) this.hint.textContent = hint;
    this.hint.classList.toggle("ds-factor", Boolean(note));
  }

  /** @param {number} speed */
  #setSpeed(speed) {
    this.#speed = speed;
    this.clock.stepsPerSecond = (this.show?.pace ?? 25) * speed;
    this.#setView("speed", speed);
  }

  #resetView() {
    if (this.show?.mode === "3d") this.stage.picture.lookFrom(this.show.homeCamera);
    else if (!this.#setView("zoom", null)) {
      // With no server, the figure in hand is the home view.
      this.stage.picture.forget();
      this.#needsPlotting = true;
    }
  }

  #toggleFullscreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen?.();
  }
}
