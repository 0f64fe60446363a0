// Hands Python's receipt to the outbox.

import { outbox } from "./outbox.js";

/** @param {{data: import("./outbox.js").Receipt}} component */
export function mount({ data }) {
  outbox.received(data);
}
