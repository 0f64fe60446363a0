// Connects the outbox to Python's inbox.

import { outbox } from "./outbox.js";
import { loadPlotly } from "./plotly.js";

// After a restart Streamlit reconnects, but runs nothing.
const connection = new MutationObserver(([{ target }]) => {
  if (/** @type {HTMLElement} */ (target).dataset.testConnectionState === "CONNECTED")
    outbox.resend();
});

/** @param {{parentElement: HTMLElement, setStateValue: (name: string, value: any) => void}} component */
export function mount({ parentElement, setStateValue }) {
  const app = parentElement.closest(".stApp");
  if (!app) return;
  loadPlotly(); // long before there is anything to draw
  connection.observe(app, { attributeFilter: ["data-test-connection-state"] });
  Object.assign(app, { outbox }); // for tests and the browser's console
  outbox.connect((message) => setStateValue("message", message));
}
