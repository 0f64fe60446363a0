// Puts the player into a Streamlit page. There is one player, and it survives being mounted again.

import { Player } from "./player.js";
import { fromBytes } from "./wire.js";

/** @type {Promise<any> | undefined} */
let plotly;
/** @type {Player | undefined} */
let player;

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

/** Give the player the rest of the window, however tall the things above it are. @param {HTMLElement} root */
function fillWindow(root) {
  const page = root.closest("[data-testid=stMain]");
  if (!(page instanceof HTMLElement) || document.fullscreenElement) return;
  const top = root.getBoundingClientRect().top + page.scrollTop;
  page.style.setProperty("--ds-height", `max(420px, calc(100dvh - ${Math.round(top) + 10}px))`);
}

const pageObserver = new ResizeObserver(() => requestAnimationFrame(() => player && fillWindow(player.root)));

// After a restart Streamlit reconnects but runs nothing, and the new session would miss the visitor's first change.
const connectionObserver = new MutationObserver(([{ target }]) => {
  if (/** @type {HTMLElement} */ (target).dataset.testConnectionState === "CONNECTED") player?.outbox.send({});
});

/**
 * @param {{parentElement: HTMLElement, data: Uint8Array, setTriggerValue: (name: string, value: any) => void}} component
 * @param {string} plotlyUrl
 */
export async function mount({ parentElement, data, setTriggerValue }, plotlyUrl) {
  const Plotly = await loadPlotly(plotlyUrl);
  if (!parentElement.isConnected) return;
  player ??= new Player(Plotly);
  if (player.root.parentElement !== parentElement) parentElement.append(player.root);
  pageObserver.observe(parentElement.closest("[data-testid=stMainBlockContainer]") ?? parentElement);
  connectionObserver.observe(parentElement.closest(".stApp") ?? parentElement, { attributeFilter: ["data-test-connection-state"] });
  fillWindow(player.root);
  Object.assign(player.root, { player }); // for tests and the browser's console
  player.outbox.transmit = (message) => setTriggerValue("message", message);
  player.update(fromBytes(data), themeOf(parentElement));
  document.documentElement.lang = player.root.lang;
}
