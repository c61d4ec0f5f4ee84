// Turns the pointer, touches and keys into moves of the viewer.
import { byId, minus } from "./basics.js";
/** @import { Viewer } from "./viewer.js" */

/** @type {Record<string, Vector>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, Vector>} */
const CURSOR_KEYS = { a: [-1, 0], d: [1, 0], w: [0, -1], s: [0, 1] };
const TAP_PIXELS = 5;

/** @type {(target: Element, event: {clientX: number, clientY: number}) => Vector} */
export function shareOf(target, { clientX, clientY }) {
  const box = target.getBoundingClientRect();
  return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
}

/**
 * Calls `move` on a press and as a pressed pointer moves, and `tap` if it is lifted where it was pressed.
 * @param {Viewer} viewer
 * @param {HTMLElement} target
 * @param {(event: PointerEvent, before: PointerEvent, other?: PointerEvent) => void} move
 * @param {() => void} [tap]
 */
function onDrag(viewer, target, move, tap) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travel = 0;
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    travel = pressed.size || event.button ? Infinity : 0;
    pressed.set(event.pointerId, event);
    move(event, event);
  });
  target.addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return;
    const other = [...pressed.values()].find((last) => last !== before);
    pressed.set(event.pointerId, event);
    travel += gapBetween(event, before);
    viewer.dragging = travel > TAP_PIXELS;
    move(event, before, other);
  });
  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    target.addEventListener(ending, (event) => {
      if (!pressed.delete(event.pointerId)) return;
      viewer.dragging = false;
      if (ending === "pointerup" && travel <= TAP_PIXELS) tap?.();
      viewer.refresh();
    });
  }
}

/** @type {(a: PointerEvent, b: PointerEvent) => number} */
const gapBetween = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @type {(viewer: Viewer, event: KeyboardEvent) => void} */
function onViewKey(viewer, event) {
  const arrow = ARROWS[event.key];
  const command = event.ctrlKey || event.metaKey;
  if (event.altKey || (command && !arrow)) return;
  const step = CURSOR_KEYS[event.key.toLowerCase()];
  if (arrow && command) viewer.panBy(arrow.map((way) => -way / 10));
  else if (arrow && event.shiftKey) viewer.nudgeLight(arrow[0] / 10, arrow[1] / 10);
  else if (arrow) viewer.orbit(10 * arrow[0], 10 * arrow[1]);
  else if (step) viewer.stepCursor(step);
  else if (["+", "=", "-"].includes(event.key)) viewer.zoomBy(event.key === "-" ? 0.8 : 1.25, viewer.cursor?.point);
  else if (event.key === "Enter") viewer.pick();
  else if (event.key === "Escape") viewer.point(null);
  else return;
  event.preventDefault();
}

/** @param {Viewer} viewer */
export function listenToGestures(viewer) {
  const view = viewer.canvas;
  onDrag(viewer, view, (event, before, other) => {
    const [right, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
    const moved = minus(shareOf(view, event), shareOf(view, before));
    if (other) {
      // The other finger holds its place while this one stretches the picture or takes it along.
      const factor = Math.max(gapBetween(event, other), 1) / Math.max(gapBetween(before, other), 1);
      viewer.panBy(moved.map((share) => share / 2));
      viewer.zoomBy(factor, shareOf(view, event).map((share, i) => (share + shareOf(view, other)[i]) / 2));
    } else if (event.ctrlKey || event.metaKey || event.buttons & 4) viewer.panBy(moved);
    else if (event.shiftKey || event.buttons & 2) viewer.nudgeLight(right / 200, down / 200);
    else if (viewer.dragging) viewer.orbit(0.4 * right, 0.4 * down);
  }, () => viewer.pick());
  for (const name of /** @type {const} */ (["pointermove", "pointerdown"])) {
    view.addEventListener(name, (event) =>
      viewer.point({ point: shareOf(view, event), marked: event.pointerType === "touch", stepped: false }));
  }
  view.addEventListener("pointerleave", (event) => event.pointerType === "touch" || viewer.point(null));
  // A finger never leaves, so its reading goes when something else is touched.
  document.addEventListener("pointerdown", ({ target, pointerType }) => {
    if (pointerType === "touch" && target !== view) viewer.point(null);
  });
  view.addEventListener("contextmenu", (event) => event.preventDefault());
  view.addEventListener("keydown", (event) => onViewKey(viewer, event));
  view.addEventListener("wheel", (event) => {
    event.preventDefault();
    viewer.zoomBy(1.15 ** -Math.sign(event.deltaY), shareOf(view, event));
  }, { passive: false });

  const dial = byId("dial");
  onDrag(viewer, dial, (event) => {
    const [across, down] = shareOf(dial, event);
    viewer.placeLight(2 * across - 1, 1 - 2 * down);
  });
  dial.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    viewer.nudgeLight(arrow[0] / 10, arrow[1] / 10);
  });
}
