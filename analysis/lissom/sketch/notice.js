// The message over the canvas.
"use strict";

const Notice = (() => {
  const box = document.getElementById("notice");

  function show(text, { level = "news", commands = [] } = {}) {
    box.className = level;
    box.querySelector("p").textContent = text;
    box.querySelector("pre").textContent = commands.join("\n");
    box.hidden = false;
  }

  const clear = () => (box.hidden = true);

  /** An action whose refusal is shown, as the message of the error that it throws. */
  const guarded =
    (action) =>
    async (...given) => {
      try {
        await action(...given);
      } catch (error) {
        show(error.message, { level: "error" });
        // Any other class is a fault of the page's own.
        if (error.constructor !== Error) throw error;
      }
    };

  box.querySelector("button").addEventListener("click", clear);
  return { show, clear, guarded };
})();
