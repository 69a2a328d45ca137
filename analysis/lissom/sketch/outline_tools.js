// The pen, and the editing of outlines.
//
// A tool's `press(at, event)` may return a drag: a function of the pointer's place and event that
// returns a change to the sketch as it was before the press.
"use strict";

const OutlineTools = (() => {
  const { add, minus, times, norm, distance } = Plane;

  // [pixels]
  const REACH = 8;
  const isNear = (a, b) => distance(a, b) <= View.metres(REACH);
  const toAxis = (at) => (Editor.isMirroring && isNear(at, [0, at[1]]) ? [0, at[1]] : at);
  const openIndex = () => Editor.sketch.outlines.findIndex(({ form }) => form === "open");
  const isEnd = ({ form, points }, index) =>
    form === "half" && (index === 0 || index === points.length - 1);

  /** The sides of a point that have a handle. The ends of a half have one, on their own curve. */
  function handlesOf(outline, index) {
    const sides = isEnd(outline, index) ? [index ? "before" : "after"] : ["before", "after"];
    return sides.filter((side) => norm(outline.points[index][side]) > 0);
  }

  /**
   * The tangent of a handle at `at`. On the axis a nearly level one is level, and so leaves no
   * kink.
   */
  function tangentTo(point, at) {
    const isLevel = Editor.isMirroring && point.at[0] === 0 && isNear(at, [at[0], point.at[1]]);
    const [x, y] = Plane.rounded(times(3, minus(at, point.at)));
    return [x, isLevel ? 0 : y];
  }

  function close(outline) {
    const { points } = outline;
    const isHalf = Editor.isMirroring && points[0].at[0] === 0;
    if (isHalf && points.at(-1).at[0] !== 0) points.push(Outline.corner([0, points.at(-1).at[1]]));
    const isAside = [1, -1].some((side) => points.every(({ at }) => side * at[0] > 0));
    outline.form = isHalf ? "half" : Editor.isMirroring && isAside ? "pair" : "closed";
  }

  function pressPen(pointer) {
    const at = toAxis(pointer);
    const isNew = openIndex() < 0;
    const index = isNew ? Editor.sketch.outlines.length : openIndex();
    const points = isNew ? [] : Editor.sketch.outlines[index].points;
    const returns = points.length > 1 && isNear(at, points[0].at);
    if (!returns && points.length && isNear(at, points.at(-1).at)) return null;
    const lands = Editor.isMirroring && points.length > 1 && points[0].at[0] === 0 && at[0] === 0;
    Editor.selection = { outline: index };
    const change = (to) => (sketch) => {
      const outline = (sketch.outlines[index] ??= { form: "open", points: [] });
      if (!returns) outline.points.push(Outline.corner(at));
      const point = outline.points.at(returns ? 0 : -1);
      if (to) [point.before, point.after] = [tangentTo(point, to), tangentTo(point, to)];
      if (returns && lands) outline.form = "pair";
      else if (returns || lands) close(outline);
    };
    Editor.preview(change(null));
    return change;
  }

  function overlayPen(pointer) {
    const points = Editor.sketch.outlines[openIndex()]?.points;
    if (!points) return;
    const returns = points.length > 1 && isNear(pointer, points[0].at);
    const next = returns ? points[0] : Outline.corner(toAxis(pointer));
    Marks.curves([[points.at(-1), next]], { stroke: Marks.COLOURS.chosen, dash: [4, 4] });
    if (returns) Marks.disc(next.at, 10, { stroke: Marks.COLOURS.chosen, width: 2 });
  }

  function closeOpen() {
    const index = openIndex();
    if (Editor.sketch.outlines[index]?.points.length > 1)
      Editor.edit(({ outlines }) => close(outlines[index]));
  }

  const dragHandle =
    ({ outline, point }, side) =>
    (at, event) =>
    (sketch) => {
      const moved = sketch.outlines[outline].points[point];
      const other = side === "after" ? "before" : "after";
      const [own, opposite] = [moved[side], moved[other]];
      const isSmooth = Plane.dot(own, opposite) > 0.9999 * norm(own) * norm(opposite);
      moved[side] = times(side === "after" ? 1 : -1, tangentTo(moved, at));
      if (isSmooth && !event.altKey) moved[other] = times(norm(opposite) / norm(own), moved[side]);
    };

  const dragPoint =
    ({ outline, point }) =>
    (at) =>
    (sketch) => {
      const chosen = sketch.outlines[outline];
      chosen.points[point].at = isEnd(chosen, point) ? [0, at[1]] : toAxis(at);
    };

  const dragOutline =
    ({ outline }, from) =>
    (at) =>
    (sketch) => {
      const { form, points } = sketch.outlines[outline];
      const [x, y] = minus(at, from);
      for (const point of points)
        point.at = Plane.rounded(add(point.at, [form === "half" ? 0 : x, y]));
    };

  /** The point, or the handle of the selected outline, that is nearest to `at` and within reach. */
  function gripAt(at) {
    const grips = Editor.sketch.outlines.flatMap((each, outline) =>
      each.points.flatMap((knot, point) => {
        const sides =
          Editor.selection?.outline === outline || each.form === "open"
            ? handlesOf(each, point)
            : [];
        return [
          { outline, point, at: knot.at },
          ...sides.map((side) => ({ outline, point, side, at: Marks.handleOf(knot, side) })),
        ];
      }),
    );
    return Plane.least(
      grips.filter((grip) => isNear(grip.at, at)),
      (grip) => distance(grip.at, at),
    );
  }

  function curveAt(at) {
    const places = Editor.sketch.outlines.map((each, outline) => ({
      outline,
      ...Outline.nearestOn(each, at),
    }));
    return places.find((place) => place.at && isNear(place.at, at));
  }

  function pressEdit(at) {
    const grip = gripAt(at);
    if (grip) {
      Editor.selection = { outline: grip.outline, point: grip.point };
      return grip.side ? dragHandle(grip, grip.side) : dragPoint(grip);
    }
    const dragPart = PartTools.grab(at, ["sensors", "central", "rotors"]);
    if (dragPart) return dragPart;
    const curve = curveAt(at);
    Editor.selection = curve ? { outline: curve.outline } : null;
    return curve ? dragOutline(curve, at) : null;
  }

  /** Switches a point between corner and smooth, or adds one to a curve. */
  function doubleClick(at) {
    const [grip, curve] = [gripAt(at), curveAt(at)];
    if (grip) {
      Editor.edit(({ outlines }) => {
        const { points } = outlines[grip.outline];
        if (Outline.isCorner(points[grip.point]))
          Outline.smooth(outlines[grip.outline], grip.point);
        else points[grip.point] = Outline.corner(points[grip.point].at);
      });
    } else if (curve) {
      Editor.selection = { outline: curve.outline, point: curve.index + 1 };
      Editor.edit(({ outlines }) => Outline.split(outlines[curve.outline], curve.index, curve.t));
    }
  }

  /** Removes a point, or without one the outline. */
  function remove({ outline, point }) {
    Editor.selection = null;
    Editor.edit(({ outlines }) => {
      const { form, points } = outlines[outline];
      if (point === undefined || points.length <= (form === "open" ? 1 : 2))
        return void outlines.splice(outline, 1);
      points.splice(point, 1);
      if (form === "half") points[0].at[0] = points.at(-1).at[0] = 0;
    });
  }

  function removeLast() {
    const outline = openIndex();
    if (outline >= 0) remove({ outline, point: Editor.sketch.outlines[outline].points.length - 1 });
  }

  /** Changes the selected outline. */
  const changing = (change) => () => {
    const index = Editor.selection.outline;
    Editor.selection = { outline: index };
    Editor.edit(({ outlines }) => change(outlines[index], outlines));
  };

  const smoothAll = changing((outline) =>
    outline.points.forEach((_, index) => Outline.smooth(outline, index)),
  );

  /** Makes an outline symmetric, or frees the two sides of one that is. */
  const switchMirror = changing((outline, outlines) => {
    if (outline.form === "closed") return Outline.mirror(outline);
    const freed = Outline.loopsOf(outline).map((points) => ({ form: "closed", points }));
    outlines.splice(outlines.indexOf(outline), 1, ...freed);
  });

  return {
    pen: { press: pressPen, overlay: overlayPen },
    edit: { press: pressEdit, doubleClick, pans: true },
    handlesOf,
    closeOpen,
    remove,
    removeLast,
    smoothAll,
    switchMirror,
  };
})();
