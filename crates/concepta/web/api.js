// Requests to the server.

/** @import { Answers, Info } from "./types.js" */

/** The status of a request that got no answer. */
export const UNANSWERED = 0;
const BUSY = 503;
const PAUSES_WHEN_BUSY = [200, 600, 1500];

export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Fails with a `Failure`, or with the signal's reason once that is aborted.
 * @param {string} call
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Blob>}
 */
export async function request(call, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  for (let attempt = 0; ; attempt++) {
    let response, content;
    try {
      response = await fetch(`/api/${call}`, { ...post, signal });
      content = await response.blob();
    } catch {
      signal?.throwIfAborted();
      throw new Failure("The server does not answer.", UNANSWERED);
    }
    if (response.ok) return content;
    if (response.status !== BUSY || attempt === PAUSES_WHEN_BUSY.length) {
      const answer = await json(content).catch(() => ({}));
      const message = answer.error ?? `the server answered with status ${response.status}`;
      throw new Failure(message[0].toUpperCase() + message.slice(1), response.status);
    }
    await pause(PAUSES_WHEN_BUSY[attempt]);
  }
}

/** @param {Blob} content */
async function json(content) {
  return JSON.parse(await content.text());
}

/** @returns {Promise<Info>} */
export async function info() {
  return json(await request("info"));
}

/** Requests of which only the latest matters. Each aborts the one before, which then fails. */
export class Line {
  controller = new AbortController();

  abort() {
    this.controller.abort();
    this.controller = new AbortController();
  }

  /**
   * @template {keyof Answers} Call
   * @param {Call} call
   * @param {object} body
   * @returns {Promise<Answers[Call]>}
   */
  async ask(call, body) {
    this.abort();
    const { signal } = this.controller;
    try {
      return await json(await request(call, body, signal));
    } finally {
      signal.throwIfAborted();
    }
  }
}

/**
 * Tells a request that failed from one that a later one superseded. Anything else is a bug, and is
 * thrown on.
 * @param {unknown} error
 * @returns {error is Failure}
 */
export function isFailure(error) {
  if (error instanceof Failure) return true;
  if (error instanceof DOMException && error.name === "AbortError") return false;
  throw error;
}
