// The tools that place rotors and sensors, paint the mesh and move the image.
"use strict";

const PartTools = (() => {
  const { add, minus, times, distance, reflected } = Plane;

  // [pixels]
  const REACH = 12;

  /** Rotors always lie on the border. Sensors do when they are near it, or outside. */
  function snapped(part, pointer) {
    const { body, isMirroring } = Editor;
    const isOnAxis = isMirroring && Math.abs(pointer[0]) < View.metres(REACH);
    const at = isOnAxis ? [0, pointer[1]] : pointer;
    if (!body.isSound) return at;
    const border = Body.onBorder(body, at);
    const snaps = part === "rotors" || distance(border, at) < View.metres(REACH);
    if (!snaps && Plane.encloses(body.edges, at)) return at;
    const heights = isOnAxis ? Plane.heightsAt(body.edges, 0) : [];
    const height = Plane.least(heights, (y) => Math.abs(y - at[1]));
    return Math.abs(height - border[1]) < View.metres(2 * REACH)
      ? Plane.rounded([0, height])
      : border;
  }

  /** With the mirror on, the index of the part that lies opposite; otherwise -1. */
  function twinOf(part, index) {
    const places = Editor.sketch[part];
    const isTwin = (at, i) =>
      i !== index && distance(at, reflected(places[index])) < View.metres(3);
    return Editor.isMirroring ? places.findIndex(isTwin) : -1;
  }

  /** Selects one of these parts that is drawn at `at`, and returns its drag. */
  function grab(at, parts) {
    for (const part of parts) {
      const tipOf = (index) => {
        const direction =
          part === "rotors" ? (Editor.review.rotors[index]?.direction ?? [0, 1]) : [0, 0];
        return add(Editor.sketch[part][index], times(View.metres(50), direction));
      };
      const index = Editor.sketch[part].findIndex(
        (foot, i) => Plane.gap([foot, tipOf(i)], at) < View.metres(REACH),
      );
      if (index < 0) continue;
      Editor.selection = { part, index };
      const [twin, offset] = [twinOf(part, index), minus(Editor.sketch[part][index], at)];
      return (to) => (sketch) => {
        sketch[part][index] = snapped(part, Plane.rounded(add(to, offset)));
        if (twin >= 0) sketch[part][twin] = reflected(sketch[part][index]);
      };
    }
    return null;
  }

  const placing = (part) => ({
    press(pointer) {
      const drag = grab(pointer, [part]);
      if (drag) return drag;
      if (!Editor.body.isSound)
        throw new Error("Rotors and sensors need a closed outline that does not cross itself.");
      const change = (to) => (sketch) => {
        const at = snapped(part, to);
        if (part === "central") sketch.central = [at];
        else sketch[part].push(at, ...(Editor.isMirroring && at[0] !== 0 ? [reflected(at)] : []));
      };
      Editor.selection = { part, index: part === "central" ? 0 : Editor.sketch[part].length };
      Editor.preview(change(pointer));
      return change;
    },
    overlay(pointer) {
      if (!Editor.body.isSound) return;
      const at = snapped(part, pointer);
      const style = { fill: "#1c6fd640" };
      if (part === "rotors")
        Marks.rotor(Body.rotorAt(Editor.body, at, Editor.sketch.patchRadius), style);
      else Marks.sensor(at, part === "central", style);
    },
  });

  function remove({ part, index }) {
    const twin = twinOf(part, index);
    Editor.selection = null;
    Editor.edit(
      (sketch) => (sketch[part] = sketch[part].filter((_, i) => i !== index && i !== twin)),
    );
  }

  const paint = {
    press(start) {
      if (!Editor.body.isMeshed)
        throw new Error("Painting needs a mesh of this outline. See “Materials”, on the right.");
      const covered = new Set();
      let last = start;
      const stroke = (to) => {
        // A quick hand moves further between two events than the brush is wide.
        const dabs = Math.min(Math.ceil((2 * distance(last, to)) / Editor.brush), 200) || 1;
        for (let k = 1; k <= dabs; ++k) {
          const at = Plane.between(last, to, k / dabs);
          for (const place of Editor.isMirroring ? [at, reflected(at)] : [at]) {
            for (const index of Mesh.under(Editor.sketch.mesh, place, Editor.brush))
              covered.add(index);
          }
        }
        last = to;
        return (sketch) => covered.forEach((index) => (sketch.paint[index] = Editor.material));
      };
      Editor.preview(stroke(start));
      return stroke;
    },
    overlay(at) {
      const style = { fill: `${Marks.MATERIALS[Editor.material]}80`, stroke: Marks.COLOURS.ink };
      Marks.disc(at, Editor.brush * View.pixelsPerMetre, style);
    },
  };

  const image = {
    press(from) {
      if (!Editor.sketch.image)
        throw new Error("There is no image to move. See “Reference image”, on the right.");
      return (to) => (sketch) =>
        (sketch.image.center = Plane.rounded(add(sketch.image.center, minus(to, from))));
    },
  };

  return {
    rotor: placing("rotors"),
    sensor: placing("sensors"),
    central: placing("central"),
    paint,
    image,
    grab,
    remove,
  };
})();
