// The two hosts behind one function, and the queue that gives them one question at a time.
/** @import {Host, Message} from "./types.d.ts" */

// Work that nobody waits for gets this long to finish, as stopping it also loses its tables.
const PATIENCE_MS = 1500;

/** @returns {Host} */
export function localHost() {
  return async (request, hear, signal) => {
    const response = await fetch("ask", { method: "POST", body: JSON.stringify(request), signal });
    if (!response.ok || !response.body) throw new Error(await response.text());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = "", chunk; !(chunk = await reader.read()).done;) {
      const lines = (unread + chunk.value).split("\n");
      unread = lines.pop() ?? "";
      for (const line of lines) if (line) hear(JSON.parse(line));
    }
  };
}

/** @returns {Host} */
export function staticHost() {
  const start = () => new Worker("runtime.js", { type: "module" });
  let worker = start();
  return (request, hear, signal) =>
    new Promise((resolve, reject) => {
      const giveUp = (/** @type {unknown} */ why) => {
        worker.terminate();
        worker = start();
        reject(why);
      };
      signal.onabort = () => giveUp(signal.reason);
      worker.onerror = (event) => giveUp(new Error(event.message || "Python did not start in this browser"));
      worker.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        if (message.crash) return giveUp(new Error(message.crash));
        hear(message);
        if (!("progress" in message)) resolve();
      };
      worker.postMessage(JSON.stringify(request));
    });
}

export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** @type {{controller: AbortController, wanted: () => boolean, since: number} | null} */
  #running = null;
  #host;
  #report;

  /**
   * @param {Host} host
   * @param {(doing: string | null) => void} report hears what is going on, and null once nothing is
   */
  constructor(host, report) {
    this.#host = host;
    this.#report = report;
  }

  /**
   * @param {object} request
   * @param {string} doing
   * @param {() => boolean} wanted
   * @returns {Promise<Message | null>} null if it was stopped, or is no longer wanted
   */
  ask(request, doing, wanted) {
    const asked = this.#last.then(() => (wanted() ? this.#run(request, doing, wanted) : null));
    this.#last = asked;
    return asked;
  }

  stop() {
    this.#running?.controller.abort();
  }

  /**
   * @param {object} request
   * @param {string} doing
   * @param {() => boolean} wanted
   */
  async #run(request, doing, wanted) {
    const running = { controller: new AbortController(), wanted, since: performance.now() };
    const { signal } = running.controller;
    const began = running.since;
    let progress = "";
    const look = () => {
      const now = performance.now();
      // Starting again would be no quicker than waiting for a start.
      if (wanted() || progress.startsWith("starting")) running.since = now;
      else if (now - running.since > PATIENCE_MS) this.stop();
      const seconds = now - began > 2000 ? `${Math.round((now - began) / 1000)} s` : "";
      this.#report(`${doing}… ${[progress, seconds].filter(Boolean).join(", ")}`);
    };
    /** @type {Message} */
    let reply = { error: { message: "the answer was cut short" } };
    const timer = setInterval(look, 250);
    this.#running = running;
    look();
    try {
      await this.#host(
        request,
        (heard) => ("progress" in heard ? (progress = heard.progress ?? "") : (reply = heard)),
        signal,
      );
    } catch (error) {
      const lost = error instanceof TypeError;
      const message = lost ? "the workbench's server does not answer" : /** @type {Error} */ (error).message;
      reply = { error: { message, hint: lost ? "run pysolve open again; your work is kept" : null } };
    }
    clearInterval(timer);
    this.#running = null;
    this.#report(null);
    return signal.aborted || !wanted() ? null : reply;
  }
}
