// Plotly, and the theme that it is to be drawn in.

/** @type {Promise<any> | undefined} */
let plotly;

/** @param {string} url @returns {Promise<any>} */
export function loadPlotly(url) {
  return (plotly ??= (async () => {
    // The address holds the version, so a cached copy is always good.
    const source = await (await fetch(url, { cache: "force-cache" })).text();
    const script = document.createElement("script");
    script.src = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    // Take it at once: Streamlit's own copy of Plotly uses the same global name.
    return new Promise((resolve, reject) => {
      script.onload = () => resolve(/** @type {any} */ (window).Plotly);
      script.onerror = reject;
      document.head.append(script);
    });
  })());
}

/** @param {Element} inside */
export function themeOf(inside) {
  const page = inside.closest(".stApp") ?? inside;
  const [red, green, blue] = (getComputedStyle(page).backgroundColor.match(/\d+/g) ?? []).map(Number);
  return red + green + blue < 384 ? "dark" : "light";
}
