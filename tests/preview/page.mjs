// Opens a preview page from its file, offline, and reads its canvas.
import { pathToFileURL } from "node:url";

/** `page.troubles` gathers errors, dialogs and any request but the one for the page. */
export async function openPreview(browser, file, options = {}, hash = "") {
  const page = await browser.newPage({ offline: true, reducedMotion: "reduce", ...options });
  const address = pathToFileURL(file).href;
  page.setDefaultTimeout(120000);
  page.troubles = [];
  page.on("pageerror", (error) => page.troubles.push(error.message));
  page.on("console", (line) => line.type() === "error" && page.troubles.push(line.text()));
  page.on("dialog", (dialog) => page.troubles.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() === address || request.url().startsWith("blob:") || page.troubles.push(request.url()));
  await page.goto(address + hash);
  return page;
}

/** Software WebGL is slow, so the tests keep the canvas small. */
export async function resizeCanvas(page, size) {
  await page.addStyleTag({ content: `main { width: ${size}px; height: ${size}px }` });
  await page.waitForFunction((side) => document.getElementById("view").width === side, size);
}

/** The canvas as a PNG, once it shows what was last asked for. */
export async function picture(page) {
  await page.waitForSelector("#view[aria-busy=false]");
  const address = await page.evaluate(() => document.getElementById("view").toDataURL());
  return Buffer.from(address.split(",")[1], "base64");
}
