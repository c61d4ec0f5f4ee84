// Reads each texel of a 4x4 frame in Firefox: node firefox_bytes.mjs ART PAGE [STUDIO]. Standard
// input is the readings that are wanted. Playwright drives only a Firefox of its own, so this uses Puppeteer.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const [art, ...files] = process.argv.slice(2);
const wanted = JSON.parse(readFileSync(0, "utf8"));

// Firefox has no WebGL without a display.
const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x700x24"], { stdio: ["ignore", "pipe", "ignore"] });
let browser;
try {
  const [number] = await once(display.stdout, "data");
  browser = await puppeteer.launch({
    browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr", headless: false, timeout: 120000,
    env: { ...process.env, DISPLAY: `:${String(number).trim()}` }, defaultViewport: { width: 500, height: 500 },
    extraPrefsFirefox: { "webgl.force-enabled": true, "ui.prefersReducedMotion": 1 },
  });
  for (const file of files) {
    const page = await browser.newPage();
    page.setDefaultTimeout(120000);
    await page.goto(`${pathToFileURL(file)}#shape=plane`);
    await page.waitForSelector("body:not([aria-busy=true]) #view[aria-busy=false]");
    await (await page.$("#pick-files"))?.uploadFile(...readdirSync(art).map((name) => path.join(art, name)));
    await page.waitForFunction(() => document.getElementById("name").textContent === "sheer.png");
    await page.waitForSelector("body:not([aria-busy=true]) #view[aria-busy=false]");
    const readings = await page.evaluate(() => {
      const press = (keys) => [...keys].forEach((key) => document.getElementById("view").dispatchEvent(new KeyboardEvent("keydown", { key })));
      document.getElementById("later").click();
      press("wwwwaaa");
      return [..."0123"].flatMap(() => [..."ddd", "saaa"].map((keys) => {
        const reading = document.getElementById("bytes").textContent || document.getElementById("trouble").textContent;
        press(keys);
        return reading;
      }));
    });
    assert.deepEqual(readings, wanted, file);
    await page.close();
  }
} finally {
  await browser?.close();
  display.kill();
}
