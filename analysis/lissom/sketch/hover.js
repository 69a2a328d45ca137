// Whether and how rotors hold a body still, taking it to be rigid.
"use strict";

const Hover = (() => {
  const { sum } = Plane;

  const GRAVITY = 9.81;
  // [rad] Training episodes start level and end at a tilt of 1, so a steeper balance is never
  // learned.
  const MOST_TILT = Math.PI / 4;
  // Lissom's trim minds a tilt of 0.1 rad as much as one rotor's doubling its share.
  const TILT_WEIGHT = 10;

  const dot = (a, b) => sum(a.map((value, i) => value * b[i]));

  /** The greatest gain·u over 0 ≤ u ≤ most with held·u = value, as the least corner of its dual. */
  function greatest(gain, held, value, most) {
    const dual = (price) =>
      price * value + most * sum(gain.map((g, i) => Math.max(g - price * held[i], 0)));
    const prices = gain.map((g, i) => (Math.abs(held[i]) > 1e-9 ? g / held[i] : 0));
    return Math.min(dual(0), ...prices.map(dual));
  }

  /** By Gauss and Jordan, for a positive definite matrix. */
  function solve(matrix, right) {
    const rows = matrix.map((row, i) => [...row, right[i]]);
    rows.forEach((_, k) => {
      const pivot = rows[k].map((value) => value / rows[k][k]);
      rows.forEach(
        (row, i) => (rows[i] = i === k ? pivot : row.map((value, j) => value - row[k] * pivot[j])),
      );
    });
    return rows.map((row) => row.at(-1));
  }

  /**
   * The shortest v within `ranges` for which rows·v = wanted, or else one that comes nearest. It is
   * Newton's method for the equations' multipliers, which a little slack keeps finite.
   */
  function shortest(rows, wanted, ranges) {
    const SLACK = 1e-8;
    const at = (prices) => {
      const free = ranges.map((_, i) => sum(rows.map((row, k) => row[i] * prices[k])));
      const v = free.map((value, i) => Math.min(Math.max(value, ranges[i][0]), ranges[i][1]));
      const missing = rows.map((row, k) => wanted[k] - dot(row, v) - SLACK * prices[k]);
      return { prices, v, missing, isFree: v.map((value, i) => value === free[i]) };
    };
    let now = at(rows.map(() => 0));
    for (let round = 0; round < 60 && Math.hypot(...now.missing) > 1e-7; ++round) {
      const slopes = rows.map((a, k) =>
        rows.map(
          (b, l) => sum(a.map((value, i) => now.isFree[i] * value * b[i])) + (k === l) * SLACK,
        ),
      );
      const step = solve(slopes, now.missing);
      const along = (share) => at(now.prices.map((price, k) => price + share * step[k]));
      // The dual is concave, so it has risen all the way to any point where it still rises.
      let next = along(1);
      for (let share = 0.5; dot(next.missing, step) < -1e-12 && share > 1e-12; share /= 2)
        next = along(share);
      now = next;
    }
    return now.v;
  }

  /** The most even thrusts and the least tilt at which forces and torques cancel, or null. */
  function balance(rotors, weight, most, length) {
    const share = weight / rotors.length;
    // Unknowns are each thrust's excess over an even share, and the weighted tilt. Equations are in
    // the body's axes, in which the weight to be held up is (sin tilt, cos tilt).
    const pushes = [(r) => r.direction[0], (r) => r.direction[1], (r) => r.arm / length].map(
      (part) => rotors.map((rotor) => part(rotor) / rotors.length),
    );
    const ranges = [
      ...rotors.map(() => [-1, most / share - 1]),
      [-1, 1].map((s) => s * MOST_TILT * TILT_WEIGHT),
    ];
    let tilt = 0;
    let excess;
    for (let round = 0, change = 1; round < 20 && Math.abs(change) > 1e-7; ++round) {
      const [held, slope] = [
        [Math.sin(tilt), Math.cos(tilt), 0],
        [Math.cos(tilt), -Math.sin(tilt), 0],
      ];
      const rows = pushes.map((row, k) => [...row, -slope[k] / TILT_WEIGHT]);
      excess = shortest(
        rows,
        pushes.map((row, k) => held[k] - slope[k] * tilt - sum(row)),
        ranges,
      );
      change = excess.pop() / TILT_WEIGHT - tilt;
      tilt += change;
    }
    const loads = excess.map((value) => 1 + value);
    const left = [Math.sin(tilt), Math.cos(tilt), 0].map((held, k) => dot(pushes[k], loads) - held);
    return Math.hypot(...left) < 1e-4 ? { tilt, thrusts: loads.map((load) => load * share) } : null;
  }

  /**
   * For rotors from Body.rotorAt. `ratio` is the upward thrust over the weight, as Lissom tests it,
   * and `balancedRatio` what is left of that without torque. `turning` is the torque that they can
   * give to the weaker side while they hold the weight at this tilt, over the weight times the
   * radius of gyration.
   */
  function marginsOf(rotors, body, { mass, maxThrust }, tilt = 0) {
    const weight = mass * GRAVITY;
    const lifts = rotors.map(({ direction }) => direction[1]);
    const arms = rotors.map(({ arm }) => arm);
    const up = rotors.map(({ direction }) => dot(direction, [Math.sin(tilt), Math.cos(tilt)]));
    const torque = (sign) =>
      greatest(
        arms.map((arm) => sign * arm),
        up,
        weight,
        maxThrust,
      );
    return {
      weight,
      ratio: (maxThrust * sum(lifts.map((lift) => Math.max(lift, 0)))) / weight,
      balancedRatio: greatest(lifts, arms, 0, maxThrust) / weight,
      turning: Math.min(torque(1), torque(-1)) / (weight * body.gyration),
    };
  }

  /** The margins, and if there is a `balance`, that and the `sag` in it. */
  function of(rotors, body, sketch) {
    const { weight, ratio } = marginsOf(rotors, body, sketch);
    const found = ratio > 1 ? balance(rotors, weight, sketch.maxThrust, body.gyration) : null;
    const hover = { ...marginsOf(rotors, body, sketch, found?.tilt), balance: found };
    return { ...hover, sag: found && Softness.sagOf(sketch, body, rotors, hover) };
  }

  return { GRAVITY, marginsOf, of };
})();
