/**
 * What Python sends (see ../show.py), and what the player sends back.
 *
 * @typedef {"light" | "dark"} ThemeName
 * @typedef {Float64Array | Float32Array} Numbers
 * @typedef {{x: Numbers, y: Numbers, z?: Numbers}} Path  In the figure's coordinates.
 * @typedef {{data: any[], layout: any}} Figure
 * @typedef {{elevation: number, azimuth: number, distance: number, center: number[]}} Camera
 * @typedef {{mode: "contours" | "3d" | "curve", zoom: number[][] | null, camera: Camera, speed: number,
 *   chart: string, paused_at: number | null}} View
 *
 * @typedef {Path & {label: string, colors: Record<ThemeName, string>, shape: number[][], losses: Numbers,
 *   arrival: number | null, slopes?: Numbers, average?: Path,
 *   swarm?: Path & {count: number, stride: number}, workers?: Path & {staleness: Int32Array[]}}} Runner
 * @typedef {Path & {name: string, symbol: string, size: number, losses: Numbers}} Landmark
 * @typedef {{name: string, title: string, figures: Record<ThemeName, Figure>,
 *   lines: {runner: number, x: Numbers | null, y: Numbers}[], fit?: "line" | "boundary",
 *   profiles?: {steps: Int32Array, values: Float32Array[]}[]}} Chart
 *
 * @typedef {Path & {dx: Numbers, dy: Numbers}} Field
 * @typedef {{origin: number[], downhill: number[], fan: number[][],
 *   lens: {axes: number[][], negative: boolean[]} | null,
 *   arrows: {name: string, role: "part" | "aside", points: number[][]}[],
 *   probes: {name: string, points: number[][], closed: boolean}[]}} Diagram
 * @typedef {{runner: number, playhead: number, first: number, diagrams: Diagram[], magnify: number | null}} Anatomy
 *
 * @typedef {object} Show
 * @property {string} [opening]  Changes when another scene is opened, which restarts playback.
 * @property {number} [applied]  The number of the last edit that this reflects.
 * @property {string} [page]
 * @property {string} [surface]  A digest of it.
 * @property {number | null} [picked]  The runner being edited.
 * @property {boolean} [isStartFixed]
 * @property {Record<string, string>} words
 * @property {number} steps
 * @property {number} pace  Steps a second at normal speed.
 * @property {View} view
 * @property {Camera} homeCamera
 * @property {string[]} axes
 * @property {{key: string, figures: Record<ThemeName, Figure>}} picture
 * @property {Landmark[]} landmarks
 * @property {Path | null} start  Null where it cannot be moved.
 * @property {number[][]} goals  Circles: x, y and radius.
 * @property {Runner[]} runners
 * @property {string} board  HTML, escaped in Python.
 * @property {Chart[]} charts
 * @property {Chart | null} [inset]  Always in view, above the others.
 * @property {{size: number, x: Numbers, y: Numbers, classes: Uint8Array,
 *   runners: {steps: Int32Array, frames: Uint8Array[]}[]}} [tiles]
 * @property {Anatomy | null} [anatomy]
 * @property {Field | null} [field]
 *
 * @typedef {object} Edit  See ui/state/tab.py.
 * @property {string} do
 * @property {number} [number]
 * @property {string} [page]
 * @property {string} [path]
 * @property {any} [value]
 * @property {string | null} [runner]
 * @property {string} [surface]
 * @property {string} [gesture]
 * @property {boolean} [isHeld]  More of this gesture is to come.
 * @property {boolean} [isAutomatic]  Not the user's doing just now, so it does not end her typing.
 *
 * @typedef {(edit: Edit) => boolean} Report  False if there is no server, as in a saved page.
 * @typedef {{send: (edit: Edit) => number, last: number, isIdle: boolean}} Outbox
 * @typedef {{x: Float64Array, y: Float64Array, hidden?: Uint8Array}} Pixels  NaN where not drawable.
 * @typedef {{left: number, top: number, width: number, height: number}} Area
 */
export {};
