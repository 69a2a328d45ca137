// Finds a layout of rotors and sensors of which the review has nothing to say.
"use strict";

const Suggest = (() => {
  const { distance, least, sum } = Plane;

  const MOST_ROTORS = 8;
  const STATIONS = 24;
  const WANTED_RATIO = 1.6;
  const WANTED_TURNING = 0.25;

  /**
   * Rotors with open air ahead: on the top, in even steps from the centre of mass, and on the
   * sides.
   */
  function candidatesOn(body, radius) {
    const steps = (axis, count) =>
      Array.from(
        { length: 4 * count + 1 },
        (_, k) => body.center[axis] + ((k - 2 * count) * body.bounds.size[axis]) / (2 * count + 1),
      );
    const swapped = body.edges.map((edge) => edge.map(([x, y]) => [y, x]));
    const tops = steps(0, STATIONS).map((x) => [x, Math.max(...Plane.heightsAt(body.edges, x))]);
    const sides = steps(1, STATIONS / 3).flatMap((y) =>
      [Math.min, Math.max].map((end) => [end(...Plane.heightsAt(swapped, y)), y]),
    );
    return [...tops, ...sides]
      .filter((at) => at.every(Number.isFinite))
      .map((at) => Body.rotorAt(body, Plane.rounded(at), radius))
      .filter(({ direction }) => direction[1] > -0.1);
  }

  /** Where along x rotors would bend a uniform bar of this width and centre least. */
  function wishesFor(body, count) {
    const [left, right] = [body.bounds.low[0], body.bounds.high[0]].map((x) =>
      Math.abs(x - body.center[0]),
    );
    return Array.from({ length: count }, (_, k) => {
      const share = (2 * k - count + 1) / Math.sqrt(count * count - 1);
      return body.center[0] + share * Math.sqrt(left * right);
    });
  }

  /** `count` rotors near their wishes and upright, moved one by one if that is not good enough. */
  function place(body, candidates, count, sketch) {
    const wishes = wishesFor(body, count);
    const misfit = (rotor, k) =>
      4 * ((rotor.at[0] - wishes[k]) / body.bounds.size[0]) ** 2 + 0.3 * (1 - rotor.direction[1]);
    const isCrowded = (rotors) =>
      rotors.some((a, i) =>
        rotors.slice(0, i).some((b) => distance(a.at, b.at) < sketch.patchRadius),
      );
    // Seeking each trial's balance would take seconds, so this asks how near even thrust comes to
    // one.
    const cost = (rotors) => {
      const { balancedRatio, turning } = Hover.marginsOf(rotors, body, sketch);
      const mean = (part) => sum(rotors.map(part)) / count;
      const unrest =
        mean(({ direction }) => direction[0]) ** 2 + mean(({ arm }) => arm / body.gyration) ** 2;
      const lack =
        Math.max(WANTED_RATIO - balancedRatio, 0) + 8 * Math.max(WANTED_TURNING - turning, 0);
      return 100 * isCrowded(rotors) + 8 * unrest + lack + mean(misfit);
    };
    let rotors = wishes.map((_, k) => least(candidates, (rotor) => misfit(rotor, k)));
    for (let sweep = 0; sweep < 4; ++sweep) {
      if (!isCrowded(rotors) && !Review.aboutHover(Hover.of(rotors, body, sketch), rotors)) {
        return rotors.map(({ at }) => at).sort((a, b) => a[0] - b[0]);
      }
      for (let moved = 0; moved < count; ++moved) {
        rotors = least(
          candidates.map((rotor) => rotors.map((old, k) => (k === moved ? rotor : old))),
          cost,
        );
      }
    }
    return null;
  }

  /** Keeps the rotors' strength if up to eight will do, and otherwise raises it. */
  function rotorsFor(sketch, body) {
    const candidates = candidatesOn(body, sketch.patchRadius);
    if (candidates.length < 2) return null;
    const weight = sketch.mass * Hover.GRAVITY;
    // A slender body sags between two rotors.
    const slenderness = body.bounds.size[0] ** 2 / body.area;
    const usual = Math.min(Math.max(Math.round(slenderness / 2.5), 2), 5);
    const needed = Math.max(usual, Math.ceil((WANTED_RATIO * weight) / sketch.maxThrust));
    const stronger = Math.max(Number((2 * weight).toPrecision(2)), sketch.maxThrust);
    const plans = [
      ...[needed, needed + 1, needed + 2].map((count) => [count, sketch.maxThrust]),
      ...[usual, 2, 4].map((count) => [count, stronger]),
    ];
    for (const [count, maxThrust] of plans.filter(([count]) => count <= MOST_ROTORS)) {
      const rotors = place(body, candidates, count, { ...sketch, maxThrust });
      if (rotors) return { rotors, maxThrust };
    }
    return null;
  }

  /**
   * The centre of mass, or where that is in the open, the middle of the matter above or below it.
   */
  function centralOn(body) {
    if (Plane.encloses(body.edges, body.center)) return Plane.rounded(body.center);
    const heights = Plane.heightsAt(body.edges, body.center[0]).sort((a, b) => a - b);
    const middles = heights.flatMap((y, i) =>
      i % 2 ? [[body.center[0], (heights[i - 1] + y) / 2]] : [],
    );
    return Plane.rounded(least(middles, (at) => distance(at, body.center)));
  }

  /** One at each rotor, whose direction it then follows, and one at each far end that has none. */
  function sensorsFor(body, rotors, central) {
    const far = 0.3 * Math.max(...body.bounds.size);
    const sensors = rotors.map((at) => [...at]);
    const gap = (at) => Math.min(...[central, ...sensors].map((other) => distance(at, other)));
    const corners = body.edges.map(([at]) => at);
    while (sensors.length < rotors.length + 4) {
      const end = least(corners, (at) => -gap(at));
      if (gap(end) < far) break;
      sensors.push(Plane.rounded(end));
    }
    return sensors;
  }

  /** The keys of the sketch that should change, or null if no layout was found. */
  function of(sketch, body, review) {
    const lift = review.hasGoodRotors ? {} : rotorsFor(sketch, body);
    if (!lift) return null;
    const central = sketch.central[0] ?? centralOn(body);
    return {
      ...lift,
      ...(!sketch.central.length && { central: [central] }),
      ...(!sketch.sensors.length && {
        sensors: sensorsFor(body, lift.rotors ?? sketch.rotors, central),
      }),
    };
  }

  return { of };
})();
