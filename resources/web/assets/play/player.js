// Plays episodes. It holds a session only while one is under way and the visitor is there.

import { Refusal, Socket } from "./socket.js";

/**
 * @typedef {object} Turn A reset or a step, and what came of it.
 * @property {number} index 0 for the reset.
 * @property {Record<string, any>} input
 * @property {Record<string, any>} observation
 * @property {Record<string, any> | undefined} metadata
 * @property {Record<string, any>} state
 * @property {number | null} reward
 * @property {number} total The return so far.
 * @property {boolean} done
 */

const patienceMinutes = 10;

export class Player {
  /** @type {Socket | undefined} */
  #socket;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #idleTimer = 0;
  #listener;
  /** @type {Turn | undefined} */
  latest;
  isPlaying = false;
  /** How many resets and steps are unanswered. */
  pending = 0;

  /** @param {{onTurn: (turn: Turn, previous?: Turn) => void, onLost: (reason: string) => void}} listener */
  constructor(listener) {
    this.#listener = listener;
    addEventListener("pagehide", () => this.#leave("The session ended when you left the page."));
  }

  /** @param {Record<string, any>} input */
  reset(input) {
    return this.#inOrder(() => this.#play("reset", input));
  }

  /**
   * Does nothing if the episode has ended by the time that its turn comes.
   * @param {Record<string, any>} action
   */
  step(action) {
    return this.#inOrder(async () => (this.isPlaying ? this.#play("step", action) : undefined));
  }

  /** @param {() => Promise<void>} work */
  #inOrder(work) {
    ++this.pending;
    const result = this.#queue.then(work).finally(() => --this.pending);
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * @param {"reset" | "step"} type
   * @param {Record<string, any>} input
   */
  async #play(type, input) {
    clearTimeout(this.#idleTimer);
    const socket = (this.#socket ??= new Socket((reason) => this.#leave(reason)));
    try {
      const { observation: withMetadata, metadata, reward, done } = await socket.ask(type, input);
      // The result has the same metadata, where that is not empty.
      const { metadata: _, ...observation } = withMetadata;
      // The server counts no step for a tool call that failed.
      if (input.type === "call_tool" && observation.error) throw new Refusal(observation.error);
      // The step has happened even if the state cannot be had.
      const state = await socket
        .ask("state")
        .catch((error) => ({ error: error.message || "The session ended" }));
      const previous = type === "step" ? this.latest : undefined;
      const index = previous ? previous.index + 1 : 0;
      const total = previous ? previous.total + Number(reward ?? 0) : 0;
      this.latest = { index, input, observation, metadata, state, reward, total, done };
      this.isPlaying = !done && !socket.isClosed;
      this.#listener.onTurn(this.latest, previous);
    } finally {
      if (this.isPlaying) {
        const reason = `The session was given up after ${patienceMinutes} minutes without a step.`;
        this.#idleTimer = setTimeout(() => this.#leave(reason), patienceMinutes * 60_000);
      } else {
        this.#release();
      }
    }
  }

  /** @param {string} reason */
  #leave(reason) {
    if (!this.#socket) return;
    this.#release();
    this.#listener.onLost(reason);
  }

  #release() {
    clearTimeout(this.#idleTimer);
    this.#socket?.close();
    this.#socket = undefined;
    this.isPlaying = false;
  }
}
