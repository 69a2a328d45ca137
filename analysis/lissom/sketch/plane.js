// Points, edges and polygons in the plane. A point is [x, y] in metres, and an edge is [start,
// end].
"use strict";

const Plane = (() => {
  const add = (a, b) => [a[0] + b[0], a[1] + b[1]];
  const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
  const times = (k, a) => [k * a[0], k * a[1]];
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
  const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
  const norm = (a) => Math.sqrt(dot(a, a));
  const distance = (a, b) => norm(minus(a, b));
  const between = (a, b, share) => add(a, times(share, minus(b, a)));
  const reflected = (a) => [0 - a[0], a[1]];
  const sum = (values) => values.reduce((total, value) => total + value, 0);

  // [m] What is exported lies on this grid, so the page reckons with the numbers that Lissom reads.
  const GRAIN = 1e-5;
  const rounded = (a) => a.map((value) => Math.round(value * 1e5) / 1e5 + 0);

  /** The item of the least cost, the first among equals; undefined if there are none. */
  function least(items, cost) {
    let best;
    let lowest = Infinity;
    for (const item of items) {
      const value = cost(item);
      if (value < lowest) [best, lowest] = [item, value];
    }
    return best;
  }

  const edgesOf = (polygon) => polygon.map((at, i) => [at, polygon[(i + 1) % polygon.length]]);

  /** Outward, where the body lies to the left of the edge. */
  const normalOf = ([a, b]) => times(1 / distance(a, b), [b[1] - a[1], a[0] - b[0]]);

  function nearestOn([a, b], point) {
    const side = minus(b, a);
    const share = dot(minus(point, a), side) / dot(side, side) || 0;
    return between(a, b, Math.min(Math.max(share, 0), 1));
  }

  const gap = (edge, point) => distance(nearestOn(edge, point), point);
  const nearest = (edges, point) =>
    nearestOn(
      least(edges, (edge) => gap(edge, point)),
      point,
    );

  /** The heights at which edges pass the upright line through x. */
  function heightsAt(edges, x) {
    return edges
      .filter(([a, b]) => a[0] > x !== b[0] > x)
      .map(([a, b]) => between(a, b, (x - a[0]) / (b[0] - a[0]))[1]);
  }

  /** Whether the point lies within an odd number of the loops that the edges make. */
  const encloses = (edges, [x, y]) => heightsAt(edges, x).filter((top) => top > y).length % 2 === 1;

  /** Positive if the polygon runs anticlockwise. */
  const areaOf = (polygon) => sum(edgesOf(polygon).map(([a, b]) => cross(a, b))) / 2;

  function boundsOf(points) {
    const end = (pick) => points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])]);
    const [low, high] = [end(Math.min), end(Math.max)];
    return { low, high, size: minus(high, low), center: between(low, high, 0.5) };
  }

  function meeting(e, f, reach) {
    // Neighbours share the very same point, and meet elsewhere only if one folds back on the other.
    const touch = (ends, edge) => ends.find((at) => !edge.includes(at) && gap(edge, at) <= reach);
    const touching = touch(e, f) ?? touch(f, e);
    if (touching || e[0] === f[1] || e[1] === f[0]) return touching;
    const [along, other, offset] = [minus(e[1], e[0]), minus(f[1], f[0]), minus(f[0], e[0])];
    const turn = cross(along, other);
    if (Math.abs(turn) < 1e-9 * norm(along) * norm(other)) return undefined;
    const [s, t] = [cross(offset, other) / turn, cross(offset, along) / turn];
    return s > 0 && s < 1 && t > 0 && t < 1 ? between(e[0], e[1], s) : undefined;
  }

  /** Up to 50 places where edges cross, or come within `reach` of each other. */
  function crossings(edges, reach) {
    const left = ([a, b]) => Math.min(a[0], b[0]);
    const sorted = [...edges].sort((e, f) => left(e) - left(f));
    const found = [];
    for (let i = 0; i < sorted.length && found.length < 50; ++i) {
      const [a, b] = sorted[i];
      const right = Math.max(a[0], b[0]) + reach;
      const [bottom, top] = [Math.min(a[1], b[1]) - reach, Math.max(a[1], b[1]) + reach];
      for (let j = i + 1; j < sorted.length && left(sorted[j]) <= right; ++j) {
        const [c, d] = sorted[j];
        if (Math.max(c[1], d[1]) < bottom || Math.min(c[1], d[1]) > top) continue;
        const at = meeting(sorted[i], sorted[j], reach);
        if (at && found.every((known) => distance(known, at) > 10 * reach)) found.push(at);
      }
    }
    return found;
  }

  return {
    add,
    minus,
    times,
    dot,
    cross,
    norm,
    distance,
    between,
    reflected,
    sum,
    GRAIN,
    rounded,
    least,
    edgesOf,
    normalOf,
    gap,
    nearest,
    heightsAt,
    encloses,
    areaOf,
    boundsOf,
    crossings,
  };
})();
