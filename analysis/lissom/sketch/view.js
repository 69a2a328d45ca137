// Which part of the plane the canvas shows. Pixels are CSS pixels from its upper left corner.
"use strict";

const View = (() => {
  const canvas = document.getElementById("canvas");
  let center = [0, 0];

  const view = { canvas, pixelsPerMetre: 300 };
  const middle = () => [canvas.clientWidth / 2, canvas.clientHeight / 2];
  const limited = (scale) => Math.min(Math.max(scale, 5), 20000);

  view.toPixels = ([x, y]) => {
    const [left, top] = middle();
    return [
      left + (x - center[0]) * view.pixelsPerMetre,
      top - (y - center[1]) * view.pixelsPerMetre,
    ];
  };

  view.toMetres = ([column, row]) => {
    const [left, top] = middle();
    return [
      center[0] + (column - left) / view.pixelsPerMetre,
      center[1] - (row - top) / view.pixelsPerMetre,
    ];
  };

  /** The length in metres of so many pixels. */
  view.metres = (pixels) => pixels / view.pixelsPerMetre;

  /** Moves the view so that a point lies at a pixel. */
  view.pin = (at, pixel) => (center = Plane.add(center, Plane.minus(at, view.toMetres(pixel))));

  view.zoom = (factor, pixel) => {
    const at = view.toMetres(pixel);
    view.pixelsPerMetre = limited(view.pixelsPerMetre * factor);
    view.pin(at, pixel);
  };

  /** Shows all of the sketch, with room for the arrows of its rotors. */
  view.fit = ({ outlines, mesh }, body) => {
    const points = [
      ...body.edges.flat(),
      ...outlines.flatMap((o) => o.points.map(({ at }) => at)),
      ...(mesh?.nodes ?? []),
    ];
    const bounds = Plane.boundsOf(
      points.length > 1
        ? points
        : [
            [-1, -0.5],
            [1, 0.5],
          ],
    );
    center = bounds.center;
    view.pixelsPerMetre = limited(
      Math.min(...middle().map((half, axis) => (1.35 * half) / bounds.size[axis])),
    );
  };

  return view;
})();
