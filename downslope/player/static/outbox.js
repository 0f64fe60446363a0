// Messages to Python, one in flight at a time. Unthrottled, a drag would restart the script faster than it can finish.

/** @import {Change} from "./types.js" */

const PATIENCE = 10_000; // milliseconds; after that the message is taken for lost, and sent again

export class Outbox {
  /** Null when there is no server, as in a saved page. @type {((message: object) => void) | null} */
  transmit = null;
  /** @type {string | undefined} */ #epoch;
  /** @type {Change | null} */ #waiting = null;
  /** @type {{id: string, change: Change} | null} */ #inFlight = null;
  #timer = 0;

  get isIdle() {
    return !this.#inFlight && !this.#waiting;
  }

  /** Returns whether there is anyone to send it to. @param {Change} change */
  send(change) {
    if (!this.transmit) return false;
    this.#waiting = { ...this.#waiting, ...change };
    this.#flush();
    return true;
  }

  /** @param {string | undefined} epoch @param {string | undefined} ack */
  received(epoch, ack) {
    if (epoch !== this.#epoch) this.#waiting = this.#inFlight = null;
    if (ack === this.#inFlight?.id) this.#inFlight = null;
    this.#epoch = epoch;
    this.#flush();
  }

  #flush() {
    if (this.#inFlight) return;
    clearTimeout(this.#timer);
    if (!this.#waiting) return;
    const sent = (this.#inFlight = { id: Math.random().toString(36).slice(2), change: this.#waiting });
    this.#waiting = null;
    this.transmit?.({ ...sent, epoch: this.#epoch });
    this.#timer = window.setTimeout(() => {
      this.#waiting = { ...sent.change, ...this.#waiting };
      this.#inFlight = null;
      this.#flush();
    }, PATIENCE);
  }
}
