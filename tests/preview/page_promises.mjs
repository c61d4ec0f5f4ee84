// Tries the pages that test_preview_page.py makes: node page_promises.mjs FOLDER
import assert from "node:assert/strict";
import path from "node:path";
import sharp from "sharp";
import { withBrowser } from "../support/browser.mjs";
import { openPreview, picture, resizeCanvas } from "./page.mjs";

const fileOf = (name) => path.join(process.argv[2], `${name}.html`);
const control = (page, name) => page.getByLabel(name, { exact: true });
const WIDE = { viewport: { width: 920, height: 200 } };

async function find(page, words, ...choices) {
  await page.fill("#search", words);
  await page.keyboard.press("Enter");
  for (const choice of choices) await control(page, choice).check();
  await picture(page);
}

async function pointAt(page, across, down) {
  const box = await page.locator("#view").boundingBox();
  await page.mouse.move(box.x + across * box.width, box.y + down * box.height);
  await picture(page);
  return page.textContent("#bytes");
}

async function middleOf(page) {
  const { data, info } = await sharp(await picture(page)).raw().toBuffer({ resolveWithObject: true });
  const at = info.channels * (info.width * (info.height >> 1) + (info.width >> 1));
  return [...data.subarray(at, at + 3)];
}

async function theAddressKeepsTheView(page) {
  await find(page, "gold.png", "Sphere", "Normal");
  await page.focus("#view");
  for (const key of ["ArrowLeft", "+", "Control+ArrowUp"]) await page.keyboard.press(key);
  const before = await picture(page);
  await page.waitForFunction(() => location.hash.includes("pan="));
  await page.reload();
  await resizeCanvas(page, 128);
  assert.ok(before.equals(await picture(page)));
  assert.equal(await page.textContent("#name"), "gold.png");
  assert.ok(await control(page, "Sphere").isChecked() && await control(page, "Normal").isChecked());
  await page.evaluate(() => (location.hash = "material=pale.png&zoom=NaN&turn=%&channel=<b>"));
  await page.waitForFunction(() => document.getElementById("name").textContent === "pale.png");
  assert.ok(await control(page, "Lit").isChecked());
}

async function keysStepOneTexel(page) {
  await find(page, "fine.png", "Plane");
  const columns = await page.evaluate(() => {
    const press = (key) => {
      document.getElementById("view").dispatchEvent(new KeyboardEvent("keydown", { key }));
      return Number(document.getElementById("bytes").textContent.match(/\d+/)[0]);
    };
    for (let i = 0; i < 70; i++) press("a");
    return Array.from({ length: 129 }, () => press("d"));
  });
  assert.deepEqual(columns, Array.from({ length: 129 }, (_, i) => Math.min(i + 1, 127)));
}

async function zoomGoesTowardsThePointer(page) {
  await control(page, "Parallax").uncheck();
  const placeAt = async (...at) => (await pointAt(page, ...at)).match(/(\d+),(\d+)/).slice(1).map(Number);
  const corner = await placeAt(0.1, 0.1);
  for (let i = 0; i < 16; i++) await page.mouse.wheel(0, -100);
  await page.waitForFunction(() => /zoom=9/.test(location.hash));
  assert.ok((await placeAt(0.1, 0.1)).every((at, i) => Math.abs(at - corner[i]) <= 1));
  assert.ok((await placeAt(0.9, 0.9)).every((at) => at < 30), "the view is not of that corner");
}

async function resetPutsTheLightsBack(page) {
  await page.click("#home");
  const home = await picture(page);
  await control(page, "Dark").check();
  await control(page, "Key light").uncheck();
  await page.click("#home");
  assert.ok(home.equals(await picture(page)));
}

async function channelsShowTheirValues(page) {
  await find(page, "glass.png", "Smoothness");
  assert.deepEqual(await middleOf(page), [250, 250, 250]);
  await control(page, "F0").check();
  assert.deepEqual(await middleOf(page), [10, 10, 10]);
  await control(page, "Lit").check();
}

async function aLongStripIsStepped(page) {
  await find(page, "strip.png");
  await control(page, "Previous frame").click();
  assert.match(await pointAt(page, 0.7, 0.7), /^front 1,237 · albedo [\d,]+ · _n 128,128,255,255 at 5,949 · _s none$/);
  assert.equal(await page.textContent("#position"), "119 / 119");
  await control(page, "Next frame").click();
  await picture(page);
  assert.equal(await page.textContent("#position"), "1 / 119");
  await page.evaluate(() => {
    const start = performance.now();
    performance.now = () => start;
    document.querySelector("[name=play]").click();
    performance.now = () => start + 500;
  });
  await page.waitForFunction(() => document.getElementById("position").textContent !== "1 / 119");
  assert.equal(await page.textContent("#position"), "6 / 119");
  await control(page, "Play").uncheck();
}

async function theListIsWholeAndClear(page) {
  await find(page, "stone.png");
  assert.equal(await page.textContent("#name"), "stone.png");
  const boxes = await Promise.all([2, 0].map((index) => page.locator(`#material-${index}`).boundingBox()));
  assert.ok(boxes[0].x < boxes[1].x, "the very name is not first");
  await find(page, "missing");
  assert.match(await page.innerText("#trouble"), /missing\.png/);
  await page.waitForSelector("#material-8.empty");
  await page.fill("#search", "");
  const captions = await page.$$eval("#list span", (spans) =>
    spans.map((span) => (span.scrollHeight > span.clientHeight + 1 ? "cut" : span.textContent)));
  assert.equal(new Set(captions).size, 14);
  assert.equal(captions[13], "mcl_stairs_stair_polished_blackstone_brick_inner");
  ["one", "two", "ten"].forEach((word, i) => assert.ok(captions[10 + i].includes(word), captions[10 + i]));
}

async function troubleIsTold(page) {
  await find(page, "pale.png");
  const pale = await picture(page);
  await find(page, "huge");
  assert.match(await page.innerText("#trouble"), /17000×1, and this browser draws none over \d+ pixels/);
  assert.ok((await middleOf(page))[0] < 100, "the previous picture is still there");
  await find(page, "pale.png");
  await page.evaluate(() => {
    window.context = document.getElementById("view").getContext("webgl2").getExtension("WEBGL_lose_context");
    window.context.loseContext();
  });
  await page.getByText("has taken the graphics card").waitFor();
  await pointAt(page, 0.5, 0.5);
  await page.evaluate(() => window.context.restoreContext());
  await page.waitForSelector("#trouble", { state: "hidden" });
  assert.ok(pale.equals(await picture(page)));
}

async function aReadingIsLegibleOnAPhone(browser) {
  const page = await openPreview(browser, fileOf("list"), { viewport: { width: 390, height: 500 }, hasTouch: true });
  await find(page, "pale.png", "Plane");
  await page.evaluate(() => [..."+++++"].forEach((key) => document.getElementById("view").dispatchEvent(new KeyboardEvent("keydown", { key }))));
  await page.tap("#view");
  assert.ok((await middleOf(page))[0] > 230);
  const lightOf = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4 + 0.05;
  for (const line of ["#meaning", "#bytes"]) {
    const ink = await page.$eval(line, (text) => Math.min(...getComputedStyle(text).color.match(/\d+/g)));
    await page.$eval(line, (text) => (text.style.color = "transparent"));
    const { channels } = await sharp(await page.locator(line).screenshot()).stats();
    assert.ok(lightOf(ink) / lightOf(Math.max(...channels.slice(0, 3).map(({ max }) => max))) > 4.5, line);
  }
  await page.close();
}

await withBrowser(async (browser) => {
  const page = await openPreview(browser, fileOf("list"), WIDE);
  await resizeCanvas(page, 128);
  for (const step of [theAddressKeepsTheView, keysStepOneTexel, zoomGoesTowardsThePointer, resetPutsTheLightsBack,
    channelsShowTheirValues, aLongStripIsStepped, theListIsWholeAndClear, troubleIsTold]) {
    await step(page);
  }
  assert.deepEqual(page.troubles, []);
  await page.close();

  const lone = await openPreview(browser, fileOf("lone"), WIDE);
  await picture(lone);
  assert.match(await pointAt(lone, 0.5, 0.5), /albedo none · _n 128,128,255,255 · _s 9,10,0,255$/);
  await lone.close();
  const nodes = await openPreview(browser, fileOf("nodes"), WIDE);
  await find(nodes, "stone.png");
  assert.deepEqual([await nodes.textContent("#name"), await nodes.textContent("#count")], ["m:rock", "1 of 2 materials"]);
  await nodes.close();
  await aReadingIsLegibleOnAPhone(browser);
});
