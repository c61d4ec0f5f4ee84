// The page's side of the worker.
import { byId } from "../viewer/basics.js";
/** @import { Workshop } from "./worker/workshop.js" */

/** @typedef {Exclude<keyof Workshop, "engine" | "progress">} Method */

export class Client {
  #worker = new Worker(URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" })));
  /** @type {{resolve: (result: any) => void, reject: (error: Error) => void}[]} Answers come in order. */
  #waiting = [];

  /** @param {Progress} progress */
  constructor(progress) {
    this.#worker.addEventListener("message", ({ data }) => {
      if (data.progress) progress(data.progress[0], data.progress[1], data.progress[2]);
      else if ("error" in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.result);
    });
    this.#worker.addEventListener("error", ({ message }) => {
      this.#waiting.splice(0).forEach(({ reject }) => reject(new Error(message || "this browser would not start a worker")));
    });
  }

  /** @type {<M extends Method>(method: M, ...values: Parameters<Workshop[M]>) => Promise<Awaited<ReturnType<Workshop[M]>>>} */
  call(method, ...values) {
    this.#worker.postMessage({ method, values });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
