// Meshes of triangles: {nodes, triangles}, with each triangle anticlockwise. A mesh never changes.
"use strict";

const Mesh = (() => {
  const { add, times, distance } = Plane;

  const cornersOf = (mesh, index) => mesh.triangles[index].map((node) => mesh.nodes[node]);

  /**
   * Turns triangles that run clockwise, and refuses flat ones. `placeOf` names one for the user.
   */
  function make(nodes, corners, placeOf) {
    const triangles = corners.map((triangle, index) => {
      const points = triangle.map((node) => nodes[node]);
      const area = Plane.areaOf(points.map((at) => Plane.minus(at, points[0])));
      if (!(Math.abs(area) > 1e-13 * distance(points[0], points[1]) ** 2)) {
        throw new Error(`${placeOf(index)} has no area`);
      }
      return area > 0 ? triangle : [...triangle].reverse();
    });
    return Object.freeze({ nodes, triangles });
  }

  function piecesOf({ nodes, triangles }) {
    const parent = [...nodes.keys()];
    const root = (node) => {
      while (parent[node] !== node) node = parent[node] = parent[parent[node]];
      return node;
    };
    for (const [a, b, c] of triangles) for (const node of [b, c]) parent[root(node)] = root(a);
    return new Set(triangles.map(([a]) => root(a))).size;
  }

  const known = new WeakMap();

  /** The border's edges with the body to their left, the triangles' centres, and the pieces. */
  function factsOf(mesh) {
    if (!known.has(mesh)) {
      const sides = mesh.triangles.flatMap(Plane.edgesOf);
      const key = (a, b) => a * mesh.nodes.length + b;
      const all = new Set(sides.map(([a, b]) => key(a, b)));
      const border = sides.filter(([a, b]) => !all.has(key(b, a)));
      known.set(mesh, {
        edges: border.map((side) => side.map((node) => mesh.nodes[node])),
        centers: mesh.triangles.map((_, i) => times(1 / 3, cornersOf(mesh, i).reduce(add))),
        pieces: piecesOf(mesh),
      });
    }
    return known.get(mesh);
  }

  /** Whether the mesh's border and these edges are nowhere further apart than `reach`. */
  function follows(mesh, edges, reach) {
    const border = factsOf(mesh).edges;
    const near = (some, others) =>
      some.every(([at]) => others.some((edge) => Plane.gap(edge, at) <= reach));
    return near(edges, border) && near(border, edges);
  }

  /** The triangles under a round brush: that at its middle, and those with their centres in it. */
  function under(mesh, at, radius) {
    const { centers } = factsOf(mesh);
    const holds = (index) => {
      const [a, b, c] = cornersOf(mesh, index);
      const isLeft = (p, q) => (q[0] - p[0]) * (at[1] - p[1]) >= (q[1] - p[1]) * (at[0] - p[0]);
      return isLeft(a, b) && isLeft(b, c) && isLeft(c, a);
    };
    return [...centers.keys()].filter((i) => distance(centers[i], at) <= radius || holds(i));
  }

  /** The paint of an old mesh on a new one, each triangle taking that of the nearest. */
  function carried(old, paint, mesh) {
    const { centers } = factsOf(old);
    return factsOf(mesh).centers.map(
      ([x, y]) =>
        paint[
          Plane.least(centers.keys(), (i) => (centers[i][0] - x) ** 2 + (centers[i][1] - y) ** 2)
        ],
    );
  }

  return { make, cornersOf, factsOf, follows, under, carried };
})();
