// The reference image: decoding it, and tinting it.
"use strict";

const Picture = (() => {
  // [pixels] Of the copy that is drawn.
  const LONGEST_SIDE = 2048;

  const decoded = new Map();
  let last = {};

  /** Must have finished before a sketch with these data is shown. */
  async function decode(data) {
    const element = new Image();
    element.src = data;
    await element.decode().catch(() => {
      throw new Error("its picture is damaged, or of a format that this browser does not show");
    });
    decoded.set(data, element);
    return element;
  }

  /** A canvas of the image. The tint is a screen blend, which turns black lines to that colour. */
  function of({ data, isTinted, tint }) {
    const colour = isTinted ? tint : null;
    if (last.data === data && last.colour === colour) return last.canvas;
    const element = decoded.get(data);
    const canvas = document.createElement("canvas");
    const scale = Math.min(LONGEST_SIDE / Math.max(element.width, element.height), 1);
    canvas.width = Math.ceil(scale * element.width);
    canvas.height = Math.ceil(scale * element.height);
    const pen = canvas.getContext("2d");
    const whole = [0, 0, canvas.width, canvas.height];
    pen.fillStyle = "white";
    pen.fillRect(...whole);
    pen.drawImage(element, ...whole);
    if (colour) {
      pen.globalCompositeOperation = "screen";
      pen.fillStyle = colour;
      pen.fillRect(...whole);
    }
    last = { data, colour, canvas };
    return canvas;
  }

  return { decode, of };
})();
