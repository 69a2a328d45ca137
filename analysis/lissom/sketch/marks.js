// The marks that the canvas is drawn with. Places are in metres, and sizes in pixels.
"use strict";

const Marks = (() => {
  const pen = View.canvas.getContext("2d");

  const COLOURS = {
    ink: "#1f2933",
    faint: "#8793a1",
    chosen: "#1c6fd6",
    rotor: "#d9620f",
    sensor: "#0b8457",
    fault: "#d61f2c",
    axis: "#9b59d0",
  };
  const MATERIALS = [
    "#b9d3ee",
    "#f2b24c",
    "#86cf9c",
    "#e58fb5",
    "#a996e0",
    "#e8e072",
    "#63c5cf",
    "#b59a82",
  ];

  /** Fills and strokes the path that `trace` makes. */
  function shape(trace, { fill, stroke, width = 1, dash = [] }) {
    pen.beginPath();
    trace();
    Object.assign(pen, {
      fillStyle: fill,
      strokeStyle: stroke,
      lineWidth: width,
      lineJoin: "round",
    });
    pen.setLineDash(dash);
    if (fill) pen.fill("evenodd");
    if (stroke) pen.stroke();
  }

  const through = (pixels) =>
    pixels.forEach((pixel, i) => (i ? pen.lineTo(...pixel) : pen.moveTo(...pixel)));
  const lines = (chains, style) =>
    shape(() => chains.forEach((chain) => through(chain.map(View.toPixels))), style);
  const polygons = (all, style) =>
    lines(
      all.map((polygon) => [...polygon, polygon[0]]),
      style,
    );
  const disc = (at, radius, style) =>
    shape(() => pen.arc(...View.toPixels(at), radius, 0, 2 * Math.PI), style);

  /** A Hermite curve is the Bézier curve with its handles a third of the tangents away. */
  const handleOf = (point, side) =>
    Plane.add(point.at, Plane.times(side === "after" ? 1 / 3 : -1 / 3, point[side]));

  function curves(spans, style) {
    shape(
      () =>
        spans.forEach(([from, to]) => {
          pen.moveTo(...View.toPixels(from.at));
          pen.bezierCurveTo(
            ...[handleOf(from, "after"), handleOf(to, "before"), to.at].flatMap(View.toPixels),
          );
        }),
      style,
    );
  }

  /** A polygon of pixels about a place, whose y is along `up`. */
  function glyph(at, up, corners, style) {
    const [x, y] = View.toPixels(at);
    shape(() => {
      through(corners.map(([a, b]) => [x + a * up[1] + b * up[0], y + a * up[0] - b * up[1]]));
      pen.closePath();
    }, style);
  }

  const square = (at, r, style) =>
    glyph(
      at,
      [0, 1],
      [
        [-r, -r],
        [r, -r],
        [r, r],
        [-r, r],
      ],
      style,
    );
  const diamond = (at, r, style) =>
    glyph(
      at,
      [0, 1],
      [
        [-r, 0],
        [0, -r],
        [r, 0],
        [0, r],
      ],
      style,
    );

  function label(text, at, colour, [right, up] = [0, 0], align = "center") {
    const [x, y] = View.toPixels(at);
    pen.setLineDash([]);
    Object.assign(pen, {
      font: "12px system-ui, sans-serif",
      textAlign: align,
      textBaseline: "middle",
      fillStyle: colour,
      strokeStyle: "#ffffffcc",
      lineWidth: 3,
    });
    pen.strokeText(text, x + right, y - up);
    pen.fillText(text, x + right, y - up);
  }

  /** A propeller on a mast, with the arrow of its thrust. */
  function rotor({ at, direction }, style, text) {
    glyph(
      at,
      direction,
      [
        [-2, 0],
        [2, 0],
        [2, 44],
        [7, 44],
        [0, 58],
        [-7, 44],
        [-2, 44],
      ],
      style,
    );
    glyph(
      at,
      direction,
      [
        [0, 18],
        [17, 22],
        [23, 18],
        [17, 14],
        [0, 18],
        [-17, 22],
        [-23, 18],
        [-17, 14],
      ],
      style,
    );
    if (text) label(text, at, style.stroke, Plane.times(74, direction));
  }

  function sensor(at, isCentral, style) {
    diamond(at, isCentral ? 11 : 8, style);
    if (isCentral) diamond(at, 4, { fill: "white" });
  }

  function centerOfMass(at) {
    const [x, y] = View.toPixels(at);
    disc(at, 6, { fill: "white", stroke: COLOURS.ink });
    shape(
      () =>
        [0, Math.PI].forEach((start) => {
          pen.moveTo(x, y);
          pen.arc(x, y, 6, start, start + Math.PI / 2);
        }),
      { fill: COLOURS.ink },
    );
  }

  return {
    pen,
    COLOURS,
    MATERIALS,
    lines,
    polygons,
    disc,
    handleOf,
    curves,
    square,
    label,
    rotor,
    sensor,
    centerOfMass,
  };
})();
