// Opens the studio from its file, offline, and does what several tests do with it.
import path from "node:path";
import { openPreview, picture } from "../preview/page.mjs";
import { BUILD } from "./engine.mjs";

/** The picture, once the worker has nothing more to change in it. */
export async function settled(page) {
  await page.waitForSelector("body[aria-busy=false]:has(#progress[hidden])");
  return picture(page);
}

/** Software WebGL is slow, so the stage and the list are kept small. */
export async function openStudio(browser, options, hash = "") {
  const page = await openPreview(browser, path.join(BUILD, "studio.html"), options, hash);
  // Playwright takes a moment to start catching these, so it would miss one that is opened at once.
  page.on("filechooser", () => {});
  await shrink(page);
  return page;
}

export async function shrink(page) {
  await page.addStyleTag({ content: "@media (min-width: 901px) { main { width: 300px; height: 200px } #list { height: 100px } }" });
  await settled(page);
}

/** Drags files from the disk onto the page, as a file manager does. */
export async function drop(page, ...files) {
  await page.evaluate(() => (document.getElementById("summary").textContent = ""));
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 100, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await page.waitForSelector("#summary:not(:empty)");
  await settled(page);
}

export async function saveDownload(page, act, file) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  await download.saveAs(file);
  return download.suggestedFilename();
}

export const rulesOf = (page) => page.inputValue("#rules");
