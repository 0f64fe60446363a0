// The marks that the canvas is drawn with.

/** @import {Area, Pixels} from "./types.js" */

/** @typedef {{ink: string, paper: string, weight: number}} Style  `weight` thickens everything for a big screen. */

const FAR = 1e4; // pixels; a canvas draws much longer lines wrongly

/** The part of a segment that is not far off the canvas, or null. @param {number[]} from @param {number[]} to */
function nearPart(from, to) {
  const ends = [from, to];
  for (const axis of [0, 1]) {
    for (const end of [0, 1]) {
      const [point, other] = [ends[end], ends[1 - end]];
      if (Math.abs(point[axis]) <= FAR) continue;
      const edge = Math.sign(point[axis]) * FAR;
      if (!(other[axis] / edge < 1)) return null;
      const share = (edge - other[axis]) / (point[axis] - other[axis]);
      ends[end] = point.map((value, n) => (n === axis ? edge : other[n] + share * (value - other[n])));
    }
  }
  return ends;
}

/** Where a path is at a fractional step. @param {Pixels} path @param {number} position */
export function pointAt({ x, y }, position) {
  const index = Math.min(Math.floor(position), x.length - 1);
  const [next, share] = index + 1 < x.length && position > index ? [index + 1, position - index] : [index, 0];
  return [x[index] + share * (x[next] - x[index]), y[index] + share * (y[next] - y[index])];
}

/** @param {CanvasPath} path @param {number[]} from @param {number[]} to */
function addSegment(path, from, to) {
  const ends = nearPart(from, to);
  if (!ends) return;
  path.moveTo(ends[0][0], ends[0][1]);
  path.lineTo(ends[1][0], ends[1][1]);
}

/** A path up to `position`; what the surface hides is faint. @param {CanvasRenderingContext2D} pen @param {Pixels} path @param {number} position */
export function trail(pen, path, position) {
  const { x, y, hidden } = path;
  const last = Math.min(Math.floor(position), x.length - 1);
  const [seen, unseen] = [new Path2D(), new Path2D()];
  /** @type {Path2D | null} */
  let current = null;
  let [fromX, fromY] = [x[0], y[0]];
  for (let i = 1; i <= last + 1; i++) {
    const [toX, toY] = i <= last ? [x[i], y[i]] : pointAt(path, position);
    if (i <= last && Math.abs(toX - fromX) + Math.abs(toY - fromY) < 1) continue;
    const part = hidden?.[Math.min(i, last)] ? unseen : seen;
    if (Math.max(Math.abs(fromX), Math.abs(fromY), Math.abs(toX), Math.abs(toY)) <= FAR) {
      if (part !== current) part.moveTo(fromX, fromY);
      part.lineTo(toX, toY);
      current = part;
    } else {
      addSegment(part, [fromX, fromY], [toX, toY]);
      current = null;
    }
    [fromX, fromY] = [toX, toY];
  }
  pen.stroke(seen);
  const alpha = pen.globalAlpha;
  pen.globalAlpha *= 0.3;
  if (hidden) pen.stroke(unseen);
  pen.globalAlpha = alpha;
}

/** Fill and stroke an outline, given with y up, around a point. @param {CanvasRenderingContext2D} pen @param {number[][]} outline @param {number[]} at @param {number} size */
export function marker(pen, outline, [x, y], size) {
  pen.beginPath();
  for (const [across, up] of outline) pen.lineTo(x + size * across, y - size * up);
  pen.closePath();
  pen.fill();
  pen.stroke();
}

/** @param {number} corners @param {number[]} radii @param {number} turn In degrees. */
function polygon(corners, radii, turn) {
  return Array.from({ length: corners }, (_, i) => {
    const angle = ((turn + (360 * i) / corners) * Math.PI) / 180;
    return [radii[i % radii.length] * Math.cos(angle), radii[i % radii.length] * Math.sin(angle)];
  });
}

/** @type {Record<string, number[][]>} */
export const SYMBOLS = {
  star: polygon(10, [1.3, 0.52], 90),
  x: polygon(8, [1.3, 0.25], 45),
  diamond: polygon(4, [1], 0),
  circle: polygon(20, [1], 0),
};

/** @param {CanvasRenderingContext2D} pen @param {number[]} from @param {number[]} to */
export function line(pen, from, to) {
  pen.beginPath();
  addSegment(pen, from, to);
  pen.stroke();
}

/** A filled arrowhead whose tip is exactly at `to`. @param {CanvasRenderingContext2D} pen @param {number[]} from @param {number[]} to @param {number} size */
export function arrowhead(pen, from, to, size) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  pen.beginPath();
  pen.moveTo(to[0], to[1]);
  for (const side of [-0.42, 0.42]) pen.lineTo(to[0] - size * Math.cos(angle + side), to[1] - size * Math.sin(angle + side));
  pen.fill();
}

/** The nearest point of an area. @param {number[]} point @param {Area} area */
export function within([x, y], { left, top, width, height }) {
  return [Math.max(left, Math.min(x, left + width)), Math.max(top, Math.min(y, top + height))];
}

/** @param {CanvasRenderingContext2D} pen @param {Area} area */
export function clipTo(pen, { left, top, width, height }) {
  pen.save();
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
}
