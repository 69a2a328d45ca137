// Draws the sketch, from the image at the back to the faults in front.
"use strict";

const Scene = (() => {
  const { pen, COLOURS } = Marks;
  const { canvas } = View;

  function drawImage(image) {
    const picture = Picture.of(image);
    const width = image.width * View.pixelsPerMetre;
    const height = (width * picture.height) / picture.width;
    const [x, y] = View.toPixels(image.center);
    pen.globalAlpha = image.opacity;
    pen.drawImage(picture, x - width / 2, y - height / 2, width, height);
    pen.globalAlpha = 1;
  }

  function drawGrid() {
    const [low, high] = [
      View.toMetres([0, canvas.clientHeight]),
      View.toMetres([canvas.clientWidth, 0]),
    ];
    const decade = 10 ** Math.floor(Math.log10(View.metres(55)));
    const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= View.metres(55));
    const line = (axis, value) => [low, high].map(([x, y]) => (axis ? [x, value] : [value, y]));
    for (const axis of [0, 1]) {
      for (let k = Math.ceil(low[axis] / step); k * step < high[axis]; ++k) {
        const ends = line(axis, k * step);
        Marks.lines([ends], { stroke: k ? "#1f293310" : "#1f293330" });
        if (Plane.distance(ends[0], low) < View.metres(40)) continue;
        const text = `${Number((k * step).toPrecision(6))} m`;
        Marks.label(
          text,
          ends[0],
          COLOURS.faint,
          axis ? [5, 0] : [0, 11],
          axis ? "left" : "center",
        );
      }
    }
    if (Editor.isMirroring)
      Marks.lines([line(0, 0)], { stroke: COLOURS.axis, width: 1.5, dash: [10, 4, 2, 4] });
  }

  function drawBody({ sketch, body }) {
    if (body.isMeshed) {
      sketch.paint.forEach((tag, i) =>
        Marks.polygons([Mesh.cornersOf(sketch.mesh, i)], {
          fill: Marks.MATERIALS[tag],
          stroke: "#1f293330",
        }),
      );
      Marks.lines(body.edges, { stroke: COLOURS.faint });
      return;
    }
    Marks.polygons(body.polygons, {
      fill: body.isSound ? `${Marks.MATERIALS[0]}80` : "#d61f2c18",
      stroke: COLOURS.faint,
    });
    for (const at of body.polygons.flat()) Marks.disc(at, 1.8, { fill: COLOURS.faint });
    if (sketch.mesh)
      Marks.lines(Mesh.factsOf(sketch.mesh).edges, { stroke: COLOURS.faint, dash: [3, 3] });
  }

  function drawOutline(outline, isChosen, chosenPoint) {
    const colour = isChosen ? COLOURS.chosen : COLOURS.ink;
    if (outline.form === "open" ? Editor.isMirroring : outline.form !== "closed") {
      const twin = { form: outline.form, points: Outline.returning(outline.points) };
      Marks.curves(Outline.spansOf(twin), { stroke: COLOURS.axis, width: 1.8 });
    }
    Marks.curves(Outline.spansOf(outline), { stroke: colour, width: 1.8 });
    if (Editor.tool !== "pen" && Editor.tool !== "edit") return;
    outline.points.forEach((point, index) => {
      for (const side of isChosen ? OutlineTools.handlesOf(outline, index) : []) {
        Marks.lines([[point.at, Marks.handleOf(point, side)]], { stroke: colour });
        Marks.disc(Marks.handleOf(point, side), 3.5, { fill: colour });
      }
      Marks.square(point.at, 4, {
        fill: index === chosenPoint ? colour : "white",
        stroke: colour,
        width: 1.5,
      });
    });
  }

  function drawParts({ sketch, body, review, selection, suggestion }) {
    const style = (part, index, colour) => {
      const shown = selection?.part === part && selection.index === index ? COLOURS.chosen : colour;
      return { fill: shown, stroke: shown };
    };
    const ghost = (colour) => ({ fill: "#ffffff90", stroke: colour, width: 1.5, dash: [3, 2] });
    for (const at of suggestion?.rotors ?? [])
      Marks.rotor(Body.rotorAt(body, at, sketch.patchRadius), ghost(COLOURS.rotor));
    for (const at of [...(suggestion?.sensors ?? []), ...(suggestion?.central ?? [])]) {
      Marks.sensor(at, suggestion.central?.[0] === at, ghost(COLOURS.sensor));
    }
    sketch.rotors.forEach((at, index) => {
      const thrust = review.hover?.balance?.thrusts[index];
      const text = thrust === undefined ? "" : `${Number(Math.max(thrust, 0).toPrecision(3))} N`;
      Marks.rotor(
        review.rotors[index] ?? { at, direction: [0, 1] },
        style("rotors", index, COLOURS.rotor),
        text,
      );
    });
    for (const part of ["sensors", "central"]) {
      sketch[part].forEach((at, index) =>
        Marks.sensor(at, part === "central", style(part, index, COLOURS.sensor)),
      );
    }
    if (body.isSound) Marks.centerOfMass(body.center);
  }

  /** `overlay` draws what the tool in hand would do at the pointer. */
  function draw(overlay) {
    const { sketch, body, selection } = Editor;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    if (sketch.image) drawImage(sketch.image);
    drawGrid();
    drawBody(Editor);
    drawParts(Editor);
    sketch.outlines.forEach((outline, index) => {
      const isChosen = selection?.outline === index;
      drawOutline(
        outline,
        isChosen || outline.form === "open",
        isChosen ? selection.point : undefined,
      );
    });
    for (const at of [...body.crossings, ...body.flats])
      Marks.disc(at, 13, { stroke: COLOURS.fault, width: 3 });
    overlay();
  }

  return { draw };
})();
