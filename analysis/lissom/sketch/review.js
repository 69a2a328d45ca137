// What is wrong with a sketch. An error or a step still to be taken bars the export; a warning does
// not.
"use strict";

const Review = (() => {
  const LEAST_RATIO = 1.2;
  const USUAL_TILT = (15 * Math.PI) / 180;
  const USUAL_SAG = (20 * Math.PI) / 180;
  const LEAST_TURNING = 0.1;
  const USUAL_ELEMENTS = 3000;

  const error = (text) => ({ level: "error", text });
  const step = (text) => ({ level: "step", text });
  const warning = (text) => ({ level: "warning", text });
  const place = ([x, y]) =>
    `(${Plane.rounded([x, y])
      .map((value) => +value.toFixed(2))
      .join(", ")})`;

  /** Equilateral triangles of the wanted size. */
  const elementsOf = (sketch, body) => Math.ceil(body.area / (0.433 * sketch.elementSize ** 2));

  function* aboutBody(sketch, body) {
    if (body.crossings.length) {
      const more = body.crossings.length > 1 ? " and elsewhere" : "";
      yield error(
        `The outline crosses or touches itself at ${place(body.crossings[0])}${more}. ` +
          "Red rings mark where.",
      );
    }
    for (const at of body.flats) yield error(`The outline at ${place(at)} encloses no area.`);
    if (sketch.outlines.some(({ form }) => form === "open")) {
      yield step("An outline is still open. With the pen, click its first point or press Enter.");
    } else if (!body.edges.length && !body.flats.length && !body.crossings.length) {
      yield step("There is no body yet. Draw an outline with the pen.");
    }
    if (!body.isSound) return;
    if (body.pieces > 1) {
      yield error(
        `The body is in ${body.pieces} pieces, which would fly apart. ` +
          "Draw one outline, with any holes inside it.",
      );
    }
    if (sketch.mesh && !body.isMeshed) {
      yield warning(
        "The outline or the element size has changed, so the mesh and its paint are left " +
          "out. Export, mesh and load again; the paint carries over.",
      );
    }
    if (!body.isMeshed && elementsOf(sketch, body) > USUAL_ELEMENTS) {
      yield warning(
        `About ${elementsOf(sketch, body)} elements will train slowly. Raise the element size.`,
      );
    }
    if (!Softness.stepFor(sketch, body)) {
      yield warning(
        "It is too stiff for its vibrations to be learned, and may well crash. Lower the " +
          "modulus, or fly it with controller.type rigid.",
      );
    }
    if (Math.max(...body.bounds.size) < 5 * sketch.patchRadius) {
      yield warning(
        "Rotors and sensors each cover much of so small a body. Lower the patch radius " +
          "and the element size, or draw it larger.",
      );
    }
  }

  /** The worst that can be said of a layout's hover, or null. */
  function aboutHover({ weight, ratio, balancedRatio, turning, balance, sag }, rotors) {
    if (ratio <= 1) {
      return error(
        `It cannot hover: the rotors lift ${(ratio * weight).toFixed(2)} N, and it weighs ` +
          `${weight.toFixed(2)} N. A rotor pushes straight out of the outline.`,
      );
    }
    if (!balance) {
      const turns = rotors
        .filter(({ direction }) => direction[1] > 0)
        .map(({ arm }) => Math.sign(arm));
      let cause = "the rotors push too far sideways.";
      if (balancedRatio <= 1)
        cause = "with their torques cancelled, the rotors lift less than the weight.";
      if (Math.abs(Plane.sum(turns)) === turns.length) {
        cause =
          `every lifting rotor turns it ${turns[0] > 0 ? "anticlockwise" : "clockwise"} about ` +
          "its centre of mass.";
      }
      return warning(`It cannot balance: ${cause}`);
    }
    if (balancedRatio < LEAST_RATIO)
      return warning("It has little thrust to spare for climbing and steering.");
    if (turning < LEAST_TURNING) {
      return warning(
        "It cannot keep its balance: the rotors can hardly turn it. Set them wider apart, " +
          "on both sides of the centre of mass.",
      );
    }
    if (Math.abs(balance.tilt) > USUAL_TILT) {
      return warning(
        `It balances only at a tilt of ${Math.abs((balance.tilt * 180) / Math.PI).toFixed(0)}°, ` +
          "which training from a level start may not reach.",
      );
    }
    if (sag > USUAL_SAG) {
      return warning(
        "It sags so far that it may well crash. Stiffen the material, lower the mass, " +
          "or spread the rotors more evenly.",
      );
    }
    return null;
  }

  /** `hover` exists for a sound body with rotors. `needsLayout` asks for a suggestion. */
  function of(sketch, body) {
    const findings = [...aboutBody(sketch, body)];
    if (!body.isSound) return { findings, rotors: [], hover: null, needsLayout: false };
    const rotors = sketch.rotors.map((at) => Body.rotorAt(body, at, sketch.patchRadius));
    const hover = rotors.length ? Hover.of(rotors, body, sketch) : null;
    const aboutRotors = hover ? aboutHover(hover, rotors) : step("It has no rotors yet.");
    const layout = [
      aboutRotors,
      !sketch.central.length && step("It needs a central sensor, which gives its attitude."),
      !sketch.sensors.length &&
        step("It needs a sensor besides the central one, which gives its shape."),
    ].filter(Boolean);
    return {
      findings: [...findings, ...layout],
      rotors,
      hover,
      hasGoodRotors: !aboutRotors,
      needsLayout: layout.length > 0 && body.pieces === 1,
    };
  }

  return { of, aboutHover };
})();
