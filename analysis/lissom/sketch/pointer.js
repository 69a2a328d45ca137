// Hands the pointer's events on the canvas to the tool in hand, and pans and zooms the view.
"use strict";

const Pointer = (() => {
  const { canvas } = View;
  // [pixels] A press that moves less is a click.
  const LEAST_DRAG = 4;

  const TOOLS = {
    pen: OutlineTools.pen,
    edit: OutlineTools.edit,
    rotor: PartTools.rotor,
    sensor: PartTools.sensor,
    central: PartTools.central,
    paint: PartTools.paint,
    image: PartTools.image,
  };

  // Where it is, in metres, and what its pressed button does.
  let place = null;
  let gesture = null;

  function pixelOf(event) {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }
  const placeOf = (event) => Plane.rounded(View.toMetres(pixelOf(event)));

  function press(event) {
    if (gesture) return;
    // A number that is being typed is taken first.
    document.activeElement.blur();
    Notice.clear();
    const tool = TOOLS[Editor.tool];
    const drag = event.button === 0 ? tool.press(placeOf(event), event) : null;
    const pans = !drag && (event.button !== 0 || tool.pans);
    gesture = { drag, start: pixelOf(event), held: pans && View.toMetres(pixelOf(event)) };
    canvas.setPointerCapture(event.pointerId);
    Editor.onChange();
  }

  function move(event) {
    place = placeOf(event);
    if (gesture?.held) View.pin(gesture.held, pixelOf(event));
    if (gesture?.drag) {
      gesture.hasMoved ||= Plane.distance(gesture.start, pixelOf(event)) >= LEAST_DRAG;
      if (gesture.hasMoved) Editor.preview(gesture.drag(place, event));
    }
    Editor.onChange();
  }

  function release() {
    if (!gesture) return;
    gesture = null;
    Editor.commit();
  }

  /** Drops the gesture that is under way, and the selection. */
  function cancel() {
    gesture = null;
    Editor.cancel();
  }

  function zoom(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    View.zoom(Math.exp(-pixels / 600), pixelOf(event));
    Editor.onChange();
  }

  canvas.addEventListener("pointerdown", Notice.guarded(press));
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", cancel);
  canvas.addEventListener("pointerleave", () => {
    place = null;
    Editor.onChange();
  });
  canvas.addEventListener("dblclick", (event) => TOOLS[Editor.tool].doubleClick?.(placeOf(event)));
  canvas.addEventListener("wheel", zoom, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  function overlay() {
    if (place && (!gesture || Editor.tool === "paint")) TOOLS[Editor.tool].overlay?.(place);
  }

  return { overlay, cancel, place: () => place, isBusy: () => gesture !== null };
})();
