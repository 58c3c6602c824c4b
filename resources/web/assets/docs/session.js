// The page's own episode on the server. It takes a slot with its first request, and gives it back on leaving.

import { urlOf } from "../common/server.js";

// randomUUID() is missing over plain HTTP.
const randomId = () =>
  `docs-${[...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("")}`;

export class Session {
  id = randomId();
  #isUsed = false;

  constructor() {
    addEventListener("pagehide", () => this.#release());
  }

  /**
   * The id, for a request that is about to be sent. If the first one needs an episode, one is begun.
   * @param {string} path
   */
  async use(path) {
    const needsReset = !this.#isUsed && ["/step", "/state"].includes(path);
    this.#isUsed = true;
    // If this fails, so will the request, whose reply is shown.
    if (needsReset)
      await fetch(urlOf("/reset"), { method: "POST", headers: { "X-Session-Id": this.id } }).catch(() => {});
    return this.id;
  }

  async renew() {
    await this.#release();
    this.id = randomId();
  }

  async #release() {
    if (!this.#isUsed) return;
    this.#isUsed = false;
    const request = { method: "DELETE", headers: { "Mcp-Session-Id": this.id }, keepalive: true };
    // If this fails, the server frees the slot once it has been idle.
    await fetch(urlOf("/mcp"), request).catch(() => {});
  }
}
