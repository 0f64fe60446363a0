// Keyboard shortcuts. They work anywhere on the page, except where the key already has a job.

const TYPING = "input:not(.ds-scrubber), textarea, select, [contenteditable], [role=slider], [role=combobox], [role=menu]";

/** @param {HTMLElement} root @param {Record<string, (event: KeyboardEvent) => void>} actions By `event.key`. */
export function listenToKeys(root, actions) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    const isTaken = target.closest(TYPING) || (event.key === " " && target.closest("button, summary, a"));
    if (!action || !root.isConnected || isModified || isTaken || event.defaultPrevented) return;
    event.preventDefault();
    action(event);
  });
}
