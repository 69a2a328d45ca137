// Keeps the figures, findings, fields and buttons in step with the sketch.
"use strict";

const Panel = (() => {
  const byId = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const fixed = (value, digits) => (Number(value.toFixed(digits)) + 0).toFixed(digits);

  /** Leaves a text that has not changed, so that it can be selected and is not read out again. */
  function say(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  function showFigures({ sketch, body, review: { hover } }) {
    const { balance } = hover ?? {};
    const figures = {
      ratio: hover && fixed(hover.ratio, 2),
      "balanced-ratio": hover && fixed(hover.balancedRatio, 2),
      tilt: balance && `${fixed((balance.tilt * 180) / Math.PI, 1)}°`,
      sag: balance && `${fixed((hover.sag * 180) / Math.PI, 1)}°`,
      thrusts: balance && `${balance.thrusts.map((thrust) => fixed(thrust, 2)).join(", ")} N`,
      center: body.isSound && `${body.center.map((value) => fixed(value, 3)).join(", ")} m`,
      inertia: body.isSound && `${(sketch.mass * body.gyration ** 2).toPrecision(4)} kg m²`,
      size: body.isSound && `${body.bounds.size.map((value) => fixed(value, 2)).join(" × ")} m`,
    };
    for (const [id, text] of Object.entries(figures)) say(byId(id), text || "–");
    byId("gauge").value = hover?.ratio ?? 0;
    const count = body.isMeshed
      ? `The export has the mesh's ${sketch.paint.length} triangles.`
      : `The export has ${body.edges.length} edges, the dotted polygon.`;
    say(byId("detail-note"), body.isSound ? count : "");
  }

  function showFindings({ sketch, review, suggestion }) {
    const good = { level: "good", text: "It can hover and balance. Ready to export." };
    const findings = review.findings.length ? review.findings : [good];
    const list = byId("findings");
    if (list.textContent !== findings.map(({ text }) => text).join("")) {
      list.replaceChildren(
        ...findings.map(({ level, text }) =>
          Object.assign(document.createElement("li"), { className: level, textContent: text }),
        ),
      );
    }
    byId("suggestion").hidden = !review.needsLayout;
    byId("use-suggestion").disabled = !suggestion;
    const { rotors, maxThrust, sensors, central } = suggestion ?? {};
    const sensorCount = (sensors?.length ?? 0) + (central?.length ?? 0);
    const parts = [
      rotors &&
        `${rotors.length} rotors${maxThrust === sketch.maxThrust ? "" : ` of ${maxThrust} N`}`,
      sensorCount && `${sensorCount} sensor${sensorCount > 1 ? "s" : ""}`,
    ];
    let text = `Suggested, in dashes: ${parts.filter(Boolean).join(" and ")}.`;
    if (!suggestion)
      text =
        suggestion === null
          ? "No layout was found. The body needs a flatter top, or a stiffer material."
          : "Looking for a layout…";
    say(byId("suggestion-note"), text);
  }

  function showMaterials({ sketch, body, material }) {
    const rows = byId("materials");
    while (rows.children.length > sketch.materials.length) rows.lastElementChild.remove();
    while (rows.children.length < sketch.materials.length) {
      const index = rows.children.length;
      const row = byId("material-row").content.firstElementChild.cloneNode(true);
      for (const input of row.querySelectorAll("input")) {
        input.ariaLabel = `${input.ariaLabel} ${index}`;
        if (input.dataset.field) input.dataset.field = `materials.${index}.${input.dataset.field}`;
        else input.value = index;
      }
      row.querySelector("label").style.background = Marks.MATERIALS[index];
      row.querySelector("span").textContent = index || "Base";
      rows.append(row);
    }
    all("[name=material]")[material].checked = true;
    byId("add-material").disabled = sketch.materials.length === SketchFile.MOST_MATERIALS;
    byId("mesh-help").hidden = body.isMeshed;
    say(
      byId("mesh-command"),
      `unzip -o ${sketch.name}.zip\nlissom run ${sketch.name}/design.yaml \\\n  -o mesh --overwrite`,
    );
  }

  function showFields({ sketch }) {
    for (const input of all("[data-field]")) {
      const value = input.dataset.field.split(".").reduce((part, key) => part?.[key], sketch);
      // A field is written only when the sketch changes, and so keeps what is being typed.
      if (value === undefined || input.shown === value) continue;
      input.shown = input[input.type === "checkbox" ? "checked" : "value"] = value;
    }
    for (const element of all("[data-needs]")) element.hidden = !sketch[element.dataset.needs];
  }

  function showControls({ sketch, selection, tool, isMirroring }) {
    byId("undo").disabled = !Editor.canUndo();
    byId("redo").disabled = !Editor.canRedo();
    byId("mirror").ariaPressed = isMirroring;
    for (const button of all("[data-tool]")) button.ariaPressed = button.dataset.tool === tool;
    View.canvas.className = tool;
    const { hint, mirrorHint } = document.querySelector(`[data-tool=${tool}]`).dataset;
    say(byId("hint"), (isMirroring && mirrorHint) || hint);
    say(
      byId("place"),
      Pointer.place()
        ?.map((value) => `${fixed(value, 3)} m`)
        .join(", ") ?? "",
    );
    const form = sketch.outlines[selection?.outline]?.form;
    byId("smooth").disabled = !form;
    byId("delete").disabled = !selection;
    byId("switch-mirror").disabled = !form || form === "open";
    say(
      byId("switch-mirror"),
      form === "half" || form === "pair" ? "Free the sides" : "Make symmetric",
    );
  }

  function show() {
    for (const part of [showFigures, showFindings, showMaterials, showFields, showControls])
      part(Editor);
  }

  /**
   * Takes a field's value into the sketch. A slider or a colour that still moves is only previewed.
   */
  function take({ target: input, type }) {
    const isTyped = input.type === "number" || input.type === "text";
    if (!input.dataset.field || (type === "input" && isTyped)) return;
    const path = input.dataset.field.split(".");
    const key = path.pop();
    const isNumber = (input.type === "number" || input.type === "range") && input.value !== "";
    const value =
      input.type === "checkbox"
        ? input.checked
        : isNumber
          ? Number(input.value)
          : input.value.trim();
    try {
      SketchFile.FIELDS[key](
        value,
        input.ariaLabel ?? input.labels[0].firstChild.textContent.trim(),
      );
    } catch (error) {
      input.value = input.shown;
      throw error;
    }
    Notice.clear();
    Editor.preview((sketch) => (path.reduce((part, name) => part[name], sketch)[key] = value));
    if (type === "change") Editor.commit();
  }

  return { show, take };
})();
