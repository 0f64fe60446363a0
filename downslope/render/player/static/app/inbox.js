// Connects the outbox to Python's inbox.

import { outbox } from "./outbox.js";

// After a restart Streamlit reconnects, but runs nothing.
const connection = new MutationObserver(([{ target }]) => {
  if (/** @type {HTMLElement} */ (target).dataset.testConnectionState === "CONNECTED")
    outbox.resend();
});

/**
 * @param {object} component
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: any) => void} component.setStateValue
 */
export function mount({ parentElement, setStateValue }) {
  const app = parentElement.closest(".stApp");
  if (!app) return;
  connection.observe(app, { attributeFilter: ["data-test-connection-state"] });
  Object.assign(app, { outbox }); // for tests and the browser's console
  outbox.connect((message) => setStateValue("message", message));
}
