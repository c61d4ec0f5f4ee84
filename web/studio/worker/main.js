// The worker: it runs the page's calls on the workshop, one at a time and in order.
import { messageOf } from "../../viewer/basics.js";
import { Engine } from "./engine.js";
import { Workshop } from "./workshop.js";

const PROGRESS_MS = 80;
let lastProgress = 0;

/** @type {Progress} */
function progress(...state) {
  if (performance.now() - lastProgress < PROGRESS_MS) return;
  lastProgress = performance.now();
  postMessage({ progress: state });
}

const workshop = Engine.create().then((engine) => new Workshop(engine, progress));
let queue = Promise.resolve();

addEventListener("message", ({ data: { method, values } }) => {
  queue = queue.then(async () => {
    try {
      const result = await /** @type {Record<string, any>} */ (await workshop)[method](...values);
      const pixels = ["albedo", "normal", "specular"].flatMap((plane) => result?.[plane]?.data.buffer ?? []);
      postMessage({ result }, { transfer: pixels });
    } catch (error) {
      postMessage({ error: messageOf(error) });
    }
  });
});
