// The sketch in hand, what follows from it, and its history. A sketch is never changed in place.
"use strict";

const Editor = (() => {
  const MOST_STEPS = 500;

  /** Shares what is frozen, as meshes are. */
  function copyOf(value) {
    if (Object.isFrozen(value)) return value;
    if (Array.isArray(value)) return value.map(copyOf);
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, copyOf(entry)]));
  }

  function areEqual(a, b) {
    if (a === b) return true;
    if (Object.isFrozen(a) || Object.isFrozen(b)) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => areEqual(a[key], b[key]));
  }

  const past = [];
  const future = [];
  // The last sketch that was committed, and the last that was saved or opened.
  let base = SketchFile.blank();
  let saved = base;

  const editor = {
    sketch: base,
    body: null,
    review: null,
    // Undefined until it is sought, and null if none was found.
    suggestion: undefined,
    // {outline, point?} or {part, index}, where part is "rotors", "sensors" or "central".
    selection: null,
    tool: "pen",
    isMirroring: false,
    material: 1,
    // [m]
    brush: 0.08,
    onChange: () => {},
  };

  function show(sketch, body = Body.of(sketch)) {
    Object.assign(editor, { sketch, body, review: Review.of(sketch, body), suggestion: undefined });
    editor.material = Math.min(editor.material, sketch.materials.length - 1);
    editor.onChange();
  }

  /** Shows the committed sketch with one change. A drag does so at each move, and then commits. */
  editor.preview = (change) => {
    const sketch = copyOf(base);
    change(sketch);
    const body = Body.of(sketch);
    Body.settle(sketch, body);
    show(sketch, body);
  };

  editor.commit = () => {
    if (!areEqual(editor.sketch, base)) {
      past.push(base);
      past.splice(0, past.length - MOST_STEPS);
      future.length = 0;
    }
    base = editor.sketch;
    editor.onChange();
  };

  editor.edit = (change) => {
    editor.preview(change);
    editor.commit();
  };

  editor.cancel = () => {
    editor.selection = null;
    show(base);
  };

  function travel(from, to) {
    if (!from.length) return;
    to.push(base);
    base = from.pop();
    editor.cancel();
  }

  editor.undo = () => travel(past, future);
  editor.redo = () => travel(future, past);
  editor.canUndo = () => past.length > 0;
  editor.canRedo = () => future.length > 0;
  editor.isSettled = () => areEqual(editor.sketch, base);
  editor.markSaved = () => (saved = base);
  editor.isSaved = () => areEqual(saved, base);

  /** Takes another sketch, as a step that can be undone. */
  editor.replace = (sketch) => {
    editor.selection = null;
    editor.edit((old) => Object.assign(old, sketch));
    editor.markSaved();
  };

  show(base);
  return editor;
})();
