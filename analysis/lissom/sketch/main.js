// Joins the buttons, the keys and dropped files to what they do, and redraws after each change.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);

  let isDue = false;
  Editor.onChange = () => {
    if (Editor.review.needsLayout && Editor.suggestion === undefined && Editor.isSettled()) {
      Editor.suggestion = Suggest.of(Editor.sketch, Editor.body, Editor.review);
    }
    Panel.show();
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      Scene.draw(Pointer.overlay);
    });
  };

  function removeSelected() {
    const { selection, sketch, tool } = Editor;
    if (selection?.part) PartTools.remove(selection);
    else if (tool === "pen" && sketch.outlines.some(({ form }) => form === "open"))
      OutlineTools.removeLast();
    else if (selection) OutlineTools.remove(selection);
  }

  const choosing = (id) => () => byId(id).click();
  const taking = (tool) => () => (Editor.tool = tool);

  const BUTTONS = {
    new: () => Editor.replace(SketchFile.blank()),
    open: choosing("sketch-file"),
    save: Files.save,
    export: Files.exportDesign,
    undo: Editor.undo,
    redo: Editor.redo,
    mirror: () => (Editor.isMirroring = !Editor.isMirroring),
    fit: () => View.fit(Editor.sketch, Editor.body),
    smooth: OutlineTools.smoothAll,
    "switch-mirror": OutlineTools.switchMirror,
    delete: removeSelected,
    "use-suggestion": () => {
      Editor.selection = null;
      Editor.edit((sketch) => Object.assign(sketch, Editor.suggestion));
    },
    "load-image": choosing("image-file"),
    "remove-image": () => Editor.edit((sketch) => (sketch.image = null)),
    "load-mesh": choosing("mesh-file"),
    "remove-mesh": () =>
      Editor.edit((sketch) => Object.assign(sketch, { mesh: null, meshedAt: null, paint: [] })),
    "add-material": () => Editor.edit(({ materials }) => materials.push({ ...materials[0] })),
  };

  const KEYS = {
    "ctrl+z": BUTTONS.undo,
    "ctrl+shift+z": BUTTONS.redo,
    "ctrl+y": BUTTONS.redo,
    "ctrl+s": BUTTONS.save,
    "ctrl+o": BUTTONS.open,
    m: BUTTONS.mirror,
    f: BUTTONS.fit,
    delete: removeSelected,
    backspace: removeSelected,
    enter: OutlineTools.closeOpen,
  };

  const perform = Notice.guarded((action) => {
    Notice.clear();
    try {
      action();
    } finally {
      Editor.onChange();
    }
  });

  for (const [id, action] of Object.entries(BUTTONS))
    byId(id).addEventListener("click", () => perform(action));
  for (const button of document.querySelectorAll("[data-tool]")) {
    const action = (KEYS[button.querySelector("kbd").textContent.toLowerCase()] = taking(
      button.dataset.tool,
    ));
    button.addEventListener("click", () => perform(action));
  }

  addEventListener("keydown", (event) => {
    const name = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${event.key?.toLowerCase()}`;
    if (name === "escape") return perform(Pointer.cancel);
    const isTyping = event.target.matches("input[type=text], input[type=number]");
    if (isTyping && name === "ctrl+s") event.target.blur();
    else if (isTyping || (name === "enter" && event.target.matches("button, summary"))) return;
    if (!Object.hasOwn(KEYS, name) || event.altKey) return;
    event.preventDefault();
    if (!Pointer.isBusy()) perform(KEYS[name]);
  });

  for (const type of ["input", "change"]) addEventListener(type, Notice.guarded(Panel.take));
  byId("brush").addEventListener("input", ({ target }) => (Editor.brush = Number(target.value)));
  byId("materials").addEventListener("input", ({ target }) => {
    if (target.name !== "material") return;
    Editor.material = Number(target.value);
    perform(taking("paint"));
  });

  const LOADERS = {
    "sketch-file": Files.openSketch,
    "mesh-file": Files.loadMesh,
    "image-file": Files.loadImage,
  };
  for (const [id, load] of Object.entries(LOADERS)) {
    byId(id).addEventListener("change", ({ target }) => {
      if (target.files.length) load(target.files[0]);
      // Or the same file could not be chosen twice.
      target.value = "";
    });
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) Files.loadAny(event.dataTransfer.files[0]);
  });

  addEventListener("beforeunload", (event) => {
    if (!Editor.isSaved()) event.preventDefault();
  });
  new ResizeObserver(() => Editor.onChange()).observe(View.canvas);
  Editor.onChange();
})();
