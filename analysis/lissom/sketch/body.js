// The body that a sketch gives Lissom: its border, its matter, and how rotors sit on it.
"use strict";

const Body = (() => {
  const { add, minus, times, dot, cross, norm, distance, sum, edgesOf } = Plane;

  /** Turns each polygon so that the body is on its left, and counts those that are no holes. */
  function oriented(polygons) {
    const isHole = polygons.map((polygon) =>
      Plane.encloses(polygons.filter((other) => other !== polygon).flatMap(edgesOf), polygon[0]),
    );
    return {
      polygons: polygons.map((p, i) => (Plane.areaOf(p) < 0 === isHole[i] ? p : [...p].reverse())),
      pieces: isHole.filter((hole) => !hole).length,
    };
  }

  /**
   * Of polygons with densities: the centre of mass, and the polar and principal radii of gyration.
   */
  function matterOf(parts) {
    // Each edge makes a triangle with the origin. Its edges' midpoints integrate quadratics
    // exactly.
    const samples = parts.flatMap(({ polygon, density }) =>
      edgesOf(polygon).flatMap(([a, b]) =>
        [a, b, add(a, b)].map((twice) => ({
          at: times(0.5, twice),
          weight: density * cross(a, b),
        })),
      ),
    );
    const total = sum(samples.map(({ weight }) => weight));
    const mean = (value) => sum(samples.map(({ at, weight }) => weight * value(at))) / total;
    const center = [mean(([x]) => x), mean(([, y]) => y)];
    const spread = (i, j) => mean((at) => (at[i] - center[i]) * (at[j] - center[j]));
    const [xx, yy, xy] = [spread(0, 0), spread(1, 1), spread(0, 1)];
    const radii = [1, -1].map((sign) =>
      Math.sqrt(Math.abs(xx + yy + sign * Math.hypot(xx - yy, 2 * xy)) / 2),
    );
    return { center, gyration: norm(radii), radii };
  }

  function fromOutlines({ outlines, detail, elementSize }) {
    // Lissom moves a border by a hundredth of an element, so two that are closer may come to cross.
    const reach = 0.02 * Math.min(elementSize, 1 / detail);
    const loops = outlines.flatMap(Outline.loopsOf);
    const drawn = loops.map((loop) => Outline.polygonOf(loop, detail, 2 * reach));
    const isFlat = (polygon) => Math.abs(Plane.areaOf(polygon)) < 4 * reach ** 2;
    const { polygons, pieces } = oriented(drawn.filter((polygon) => polygon.length > 2));
    const edges = polygons.flatMap(edgesOf);
    // A small loop in a curve can vanish between two exported points, and is a slip all the same.
    let crossings = Plane.crossings(
      loops.flatMap((loop) => edgesOf(Outline.traceOf(loop, reach))),
      1e-9,
    );
    if (!crossings.length) crossings = Plane.crossings(edges, reach);
    const flats = crossings.length ? [] : drawn.filter(isFlat).map(([at]) => at);
    return {
      polygons,
      edges,
      pieces,
      crossings,
      flats,
      parts: polygons.map((polygon) => ({ polygon, density: 1 })),
    };
  }

  function fromMesh({ mesh, paint, materials }) {
    const { edges, pieces } = Mesh.factsOf(mesh);
    const parts = paint.map((tag, i) => ({
      polygon: Mesh.cornersOf(mesh, i),
      density: materials[tag].density,
    }));
    return { polygons: [], edges, pieces, crossings: [], flats: [], parts };
  }

  /** A mesh stands for the outlines for as long as it has their shape and the size asked for. */
  function usesMesh(sketch, drawn) {
    if (!sketch.mesh || !drawn.edges.length) return Boolean(sketch.mesh);
    // Lissom merges corners within a twentieth of an element.
    return (
      sketch.meshedAt === sketch.elementSize &&
      Mesh.follows(sketch.mesh, drawn.edges, 0.07 * sketch.elementSize)
    );
  }

  /** `isSound` says that it has a border with one inside, and only then do its figures exist. */
  function of(sketch) {
    const drawn = fromOutlines(sketch);
    const hasFaults = drawn.crossings.length + drawn.flats.length > 0;
    const isMeshed = !hasFaults && usesMesh(sketch, drawn);
    const { parts, ...body } = isMeshed ? fromMesh(sketch) : drawn;
    if (hasFaults || !body.edges.length) return { ...body, isMeshed, isSound: false };
    return {
      ...body,
      isMeshed,
      isSound: true,
      ...matterOf(parts),
      area: sum(parts.map(({ polygon }) => Plane.areaOf(polygon))),
      bounds: Plane.boundsOf(body.edges.flat()),
    };
  }

  const onBorder = (body, at) => Plane.rounded(Plane.nearest(body.edges, at));
  const within = (body, at) =>
    Plane.encloses(body.edges, at) ? Plane.rounded(at) : onBorder(body, at);

  /** Brings rotors back to the border and sensors back to the body, after either has changed. */
  function settle(sketch, body) {
    if (!body.isSound) return;
    const moved = (snap) => (at) => {
      const snapped = snap(body, at);
      return distance(snapped, at) > 2 * Plane.GRAIN ? snapped : at;
    };
    sketch.rotors = sketch.rotors.map(moved(onBorder));
    sketch.sensors = sketch.sensors.map(moved(within));
    sketch.central = sketch.central.map(moved(within));
  }

  /**
   * Where a rotor's force acts and which way, by the rule of src/studies/multicopter/rotor.cpp: the
   * means over the border within `radius` that faces as the nearest edge does, weighted 1 - r²/R².
   */
  function rotorAt(body, at, radius) {
    const near = body.edges.map((edge) => ({ edge, gap: Plane.gap(edge, at) }));
    const closest = Plane.least(near, ({ gap }) => gap).gap;
    const touched = near.filter(({ gap }) => gap <= closest + 1e-6 * radius);
    const facing = Plane.least(
      touched.map(({ edge }) => Plane.normalOf(edge)),
      ([, y]) => -y,
    );
    let [total, place, direction] = [0, [0, 0], [0, 0]];
    for (const { edge } of near.filter(({ gap }) => gap < radius)) {
      const normal = Plane.normalOf(edge);
      if (dot(normal, facing) < 0.5) continue;
      const length = distance(...edge);
      const cuts = Math.min(Math.max(Math.ceil((8 * length) / radius), 2), 1e5);
      for (let i = 0; i < cuts; ++i) {
        const point = Plane.between(...edge, (i + 0.5) / cuts);
        const weight = (length / cuts) * Math.max(0, 1 - (distance(point, at) / radius) ** 2);
        total += weight;
        place = add(place, times(weight, point));
        direction = add(direction, times(weight, normal));
      }
    }
    [place, direction] =
      total > 0 ? [times(1 / total, place), times(1 / norm(direction), direction)] : [at, facing];
    return { at, direction, arm: cross(minus(place, body.center), direction) };
  }

  return { of, onBorder, within, settle, rotorAt };
})();
