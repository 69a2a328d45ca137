// Outlines of cubic Hermite curves.
//
// An outline is {form, points}, and a point {at, before, after} has the curve's derivative on
// either side of it. The form is "open" while it is drawn, and then "closed"; "pair", a loop with a
// twin beyond the axis x = 0; or "half", which runs from that axis to that axis and returns by
// reflection.
"use strict";

const Outline = (() => {
  const { add, minus, times, dot, cross, norm, distance, reflected, sum } = Plane;

  const SAMPLES = 32;
  // [rad] The most that an exported edge may stand for, so that small holes stay round.
  const MOST_TURN = 0.8;

  const corner = (at) => ({ at, before: [0, 0], after: [0, 0] });
  const isCorner = (point) => norm(point.before) + norm(point.after) === 0;
  const isChain = (outline) => outline.form === "open" || outline.form === "half";

  function blend([from, to], weights) {
    return [from.at, from.after, to.at, to.before].map((v, k) => times(weights[k], v)).reduce(add);
  }

  function placeOn(span, t) {
    const s = 1 - t;
    return blend(span, [(1 + 2 * t) * s * s, t * s * s, (1 + 2 * s) * t * t, -s * t * t]);
  }

  function slopeOn(span, t) {
    const s = 1 - t;
    return blend(span, [-6 * t * s, s * (1 - 3 * t), 6 * t * s, t * (1 - 3 * s)]);
  }

  const samplesOf = (span) =>
    Array.from({ length: SAMPLES + 1 }, (_, i) => placeOn(span, i / SAMPLES));
  const isStraight = (span) =>
    samplesOf(span).every((at) => Plane.gap([span[0].at, span[1].at], at) < Plane.GRAIN);

  /** The pairs of points that the user's own curves join. */
  const spansOf = (outline) =>
    Plane.edgesOf(outline.points).slice(0, isChain(outline) ? -1 : undefined);

  /** The mirror image of some points, run backwards. */
  function returning(points) {
    const turned = ([x, y]) => [x, 0 - y];
    return points
      .map((p) => ({ at: reflected(p.at), before: turned(p.after), after: turned(p.before) }))
      .reverse();
  }

  /** The closed loops of points that an outline stands for. */
  function loopsOf({ form, points }) {
    if (form === "open") return [];
    if (form === "closed") return [points];
    const back = returning(points);
    if (form === "pair") return [points, back];
    const first = { ...points[0], before: back.at(-1).before };
    const last = { ...points.at(-1), after: back[0].after };
    return [[first, ...points.slice(1, -1), last, ...back.slice(1, -1)]];
  }

  /** The starts of even edges along a span, about `detail` to the metre. */
  function divided(span, detail) {
    if (isStraight(span)) return [span[0].at];
    const samples = samplesOf(span);
    const steps = samples.slice(1).map((at, i) => minus(at, samples[i]));
    const turns = steps.slice(1).map((b, i) => Math.atan2(cross(steps[i], b), dot(steps[i], b)));
    const length = sum(steps.map(norm));
    const count = Math.max(
      Math.min(Math.round(length * detail), 200),
      Math.ceil(sum(turns.map(Math.abs)) / MOST_TURN),
      1,
    );
    const starts = [span[0].at];
    for (let k = 1, i = 0, passed = 0; k < count; ++k) {
      const wanted = (k * length) / count;
      while (passed + norm(steps[i]) < wanted) passed += norm(steps[i++]);
      starts.push(placeOn(span, (i + (wanted - passed) / norm(steps[i])) / SAMPLES));
    }
    return starts;
  }

  /** Leaves out points within `reach` of the one before. */
  function thinned(polygon, reach) {
    const kept = [];
    for (const at of polygon) if (!kept.length || distance(at, kept.at(-1)) > reach) kept.push(at);
    while (kept.length > 1 && distance(kept[0], kept.at(-1)) <= reach) kept.pop();
    return kept;
  }

  /** What is exported of a loop. */
  const polygonOf = (loop, detail, reach) =>
    thinned(
      Plane.edgesOf(loop)
        .flatMap((span) => divided(span, detail))
        .map(Plane.rounded),
      reach,
    );

  /** A loop as the eye sees it. */
  function traceOf(loop, reach) {
    const along = (span) => (isStraight(span) ? [span[0].at] : samplesOf(span));
    return thinned(Plane.edgesOf(loop).flatMap(along), reach);
  }

  /** The span, the parameter and the place on the user's own curves that are nearest to a point. */
  function nearestOn(outline, point) {
    const places = spansOf(outline).flatMap((span, index) =>
      Array.from({ length: 199 }, (_, i) => (i + 1) / 200).map((t) => ({
        index,
        t,
        at: placeOn(span, t),
      })),
    );
    return Plane.least(places, ({ at }) => distance(at, point));
  }

  /** Adds a point to a span, which keeps its shape. */
  function split(outline, index, t) {
    const span = spansOf(outline)[index];
    const point = corner(placeOn(span, t));
    if (!isStraight(span)) {
      const slope = slopeOn(span, t);
      [point.before, point.after] = [times(t, slope), times(1 - t, slope)];
      span[0].after = times(t, span[0].after);
      span[1].before = times(1 - t, span[1].before);
    }
    outline.points.splice(index + 1, 0, point);
    return point;
  }

  /** Gives a point a tangent along the line between its neighbours. */
  function smooth(outline, index) {
    const point = outline.points[index];
    const loop = outline.form === "half" ? loopsOf(outline)[0] : outline.points;
    const neighbour = (i) =>
      outline.form === "open" ? (loop[i] ?? point) : loop.at(i % loop.length);
    const [previous, next] = [neighbour(index - 1).at, neighbour(index + 1).at];
    const chord = minus(next, previous);
    const towards = (at) => times(distance(at, point.at) / norm(chord), chord);
    if (norm(chord) > 0) [point.before, point.after] = [towards(previous), towards(next)];
  }

  /** Puts a point wherever a closed outline crosses the axis. */
  function splitAtAxis(outline) {
    for (let index = 0; index < outline.points.length; ++index) {
      const span = spansOf(outline)[index];
      const sides = samplesOf(span)
        .map(([x], i) => ({ t: i / SAMPLES, x }))
        .filter(({ x }) => Math.abs(x) > Plane.GRAIN);
      const change = sides.findIndex(({ x }) => x * sides[0].x < 0);
      if (change < 0) continue;
      let [low, high] = [sides[change - 1].t, sides[change].t];
      while (high - low > 1e-12) {
        const t = (low + high) / 2;
        if (placeOn(span, t)[0] * sides[0].x > 0) low = t;
        else high = t;
      }
      split(outline, index, low).at[0] = 0;
    }
  }

  /**
   * Makes a closed outline symmetric: beside the axis it gets a twin, and across it keeps its
   * right.
   */
  function mirror(outline) {
    const { low, high } = Plane.boundsOf(traceOf(outline.points, 0));
    if (low[0] > 0 || high[0] < 0) return void (outline.form = "pair");
    splitAtAxis(outline);
    const { points } = outline;
    const side = high[0] > Plane.GRAIN ? 1 : -1;
    const kept = spansOf(outline).map((span) => side * placeOn(span, 0.5)[0] > Plane.GRAIN);
    const starts = [...kept.keys()].filter((i) => kept[i] && !kept.at(i - 1));
    if (starts.length !== 1) {
      throw new Error(
        "To be mirrored, an outline must cross the axis exactly twice, or not at all.",
      );
    }
    const count = kept.filter(Boolean).length;
    outline.points = Array.from(
      { length: count + 1 },
      (_, k) => points[(starts[0] + k) % points.length],
    );
    outline.points[0].at[0] = outline.points.at(-1).at[0] = 0;
    outline.form = "half";
  }

  return {
    corner,
    isCorner,
    spansOf,
    returning,
    loopsOf,
    polygonOf,
    traceOf,
    nearestOn,
    split,
    smooth,
    mirror,
  };
})();
