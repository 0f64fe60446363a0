// A form that asks for a picture is told on which step the player rests.

addEventListener(
  "submit",
  (event) => {
    const field = /** @type {Element} */ (event.target).querySelector("[data-playhead]");
    const root = /** @type {any} */ (document.querySelector("[data-testid=player]"));
    const isPaused = root?.player && !root.player.clock.playing;
    if (field instanceof HTMLInputElement) field.value = isPaused ? root.dataset.step : "";
  },
  { capture: true },
);
