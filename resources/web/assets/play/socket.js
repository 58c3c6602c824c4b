// One WebSocket, and so one session on the server. The wire has no request ids: ask once at a time.

import { parseJson, toJson } from "../common/json.js";
import { socketUrl } from "../common/server.js";

/** The server did not do what was asked. */
export class Refusal extends Error {
  /** @param {{message: string, errors?: {loc: (string | number)[], msg: string}[]}} data */
  constructor(data) {
    super(data.message);
    this.faults = data.errors ?? [];
  }
}

/** The session has ended, for a reason that the socket's owner has been told. */
export class SessionEnded extends Error {}

const fatalCodes = ["CAPACITY_REACHED", "FACTORY_ERROR", "SESSION_ERROR"];

export class Socket {
  #socket = new WebSocket(socketUrl);
  #opened = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
  /** @type {{resolve: (data: any) => void, reject: (error: Error) => void} | undefined} */
  #waiting;
  #onLost;
  isClosed = false;

  /** @param {(reason: string) => void} onLost Called at most once, and never after close(). */
  constructor(onLost) {
    this.#onLost = onLost;
    let cause = "The server cannot be reached.";
    this.#opened.then(() => (cause = "The connection to the server was lost."));
    this.#socket.addEventListener("message", (event) => this.#receive(parseJson(event.data)));
    this.#socket.addEventListener("close", (event) => this.#lose(event.reason ? `${event.reason}.` : cause));
  }

  /**
   * @param {string} type
   * @param {unknown} [data]
   * @returns {Promise<any>} The reply's data.
   */
  ask(type, data) {
    return new Promise((resolve, reject) => {
      if (this.isClosed) return reject(new SessionEnded());
      this.#waiting = { resolve, reject };
      const text = toJson(data === undefined ? { type } : { type, data });
      this.#opened.then(() => this.isClosed || this.#socket.send(text));
    });
  }

  close() {
    this.isClosed = true;
    this.#socket.close();
    this.#waiting?.reject(new SessionEnded());
  }

  /** @param {{type: string, data: any}} message */
  #receive({ type, data }) {
    if (type !== "error") this.#waiting?.resolve(data);
    else if (!fatalCodes.includes(data.code)) this.#waiting?.reject(new Refusal(data));
    else if (data.code === "CAPACITY_REACHED") this.#lose("The server is full: every session is in use.");
    else this.#lose(data.message.replace(/\.?$/, "."));
  }

  /** @param {string} reason */
  #lose(reason) {
    if (this.isClosed) return;
    this.close();
    this.#onLost(reason);
  }
}
