// The parts of the page around the work: tabs, notices, progress and the comparison.
import { byId, element, inputById, messageOf } from "../viewer/basics.js";
/** @import { Viewer } from "../viewer/viewer.js" */

const MOST_REMARKS = 500;
const NOTICE_MS = 7000;
// A cube's edge is in the middle, so the comparison starts across its lit face: this share of its size to the left.
const DIVIDER_OFFSET = 0.15;
let noticeTimer = 0;
let jobs = 0;

export function dismissNotice() {
  byId("notice").hidden = true;
}

/**
 * One with remarks stays until it is closed.
 * @type {(summary: string, remarks?: string[]) => void}
 */
export function notify(summary, remarks = []) {
  const more = remarks.length > MOST_REMARKS ? [`and ${remarks.length - MOST_REMARKS} more`] : [];
  byId("summary").textContent = summary;
  byId("remarks").replaceChildren(...[...remarks.slice(0, MOST_REMARKS), ...more].map((text) => element("li", {}, text)));
  byId("notice").hidden = false;
  clearTimeout(noticeTimer);
  if (!remarks.length) noticeTimer = window.setTimeout(dismissNotice, NOTICE_MS);
}

/** @type {Progress} */
export function showProgress(doing, done, total) {
  byId("doing").textContent = total ? `${doing}: ${done?.toLocaleString("en")} of ${total.toLocaleString("en")}` : `${doing}…`;
  if (total) byId("bar").setAttribute("value", String((done ?? 0) / total));
  else byId("bar").removeAttribute("value");
}

/**
 * Shows progress while a job runs, and tells of its failure.
 * @type {(doing: string, job: () => Promise<void>) => Promise<void>}
 */
export async function withProgress(doing, job) {
  if (jobs++ === 0) showProgress(doing);
  byId("progress").hidden = false;
  try {
    await job();
  } catch (error) {
    notify(`${doing} failed.`, [messageOf(error)]);
  } finally {
    byId("progress").hidden = --jobs === 0;
  }
}

/** @param {string} name */
export function showTab(name) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const chosen = tab.id === `tab-${name}`;
    Object.assign(tab, { ariaSelected: String(chosen), tabIndex: chosen ? 0 : -1 });
    byId(tab.getAttribute("aria-controls") ?? "").hidden = !chosen;
  }
}

/** @param {Viewer} viewer */
export function listenToChrome(viewer) {
  const names = ["material", "rules", "view"];
  names.forEach((name, i) => {
    byId(`tab-${name}`).addEventListener("click", () => showTab(name));
    byId(`tab-${name}`).addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
      if (!step) return;
      showTab(names[(i + step) % names.length]);
      byId(`tab-${names[(i + step) % names.length]}`).focus();
    });
  });
  byId("dismiss").addEventListener("click", dismissNotice);

  const divide = () => {
    const comparing = byId("compare").ariaPressed === "true";
    byId("comparison").hidden = !comparing;
    byId("comparison").style.setProperty("--at", `${inputById("divider").value}%`);
    viewer.plainShare = comparing ? inputById("divider").valueAsNumber / 100 : 0;
    viewer.refresh();
  };
  byId("divider").addEventListener("input", divide);
  byId("compare").addEventListener("click", () => {
    byId("compare").ariaPressed = String(byId("compare").ariaPressed !== "true");
    const { clientWidth: width, clientHeight: height } = viewer.canvas;
    inputById("divider").valueAsNumber = 100 * (0.5 - DIVIDER_OFFSET * Math.min(height / width, 1));
    divide();
  });
}
