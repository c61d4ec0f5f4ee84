// Drives every control of the page that test_preview_browser.py makes: node page_controls.mjs PAGE NAME
import assert from "node:assert/strict";
import { withBrowser } from "../support/browser.mjs";
import { openPreview, picture, resizeCanvas } from "./page.mjs";

const [file, hostileName] = process.argv.slice(2);
const text = (page, selector) => page.textContent(selector);
const control = (page, name) => page.getByLabel(name, { exact: true });

async function changes(page, what, act) {
  const before = await picture(page);
  await act();
  assert.ok(!before.equals(await picture(page)), `${what} changed nothing`);
}

async function placeIn(page, selector, across, down) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const box = await page.locator(selector).boundingBox();
  return [box.x + across * box.width, box.y + down * box.height];
}

async function drag(page, selector, button = "left") {
  await page.mouse.move(...await placeIn(page, selector, 0.5, 0.5));
  await page.mouse.down({ button });
  await page.mouse.move(...await placeIn(page, selector, 0.8, 0.7), { steps: 2 });
  await page.mouse.up({ button });
}

async function find(page, words) {
  await page.fill("#search", words);
  await page.keyboard.press("Enter");
  await picture(page);
}

async function namesStayText(page) {
  await picture(page);
  for (const selector of ["#name", "#title", "#material-0 span"]) {
    assert.equal(await text(page, selector), hostileName);
  }
  assert.equal(await page.title(), hostileName);
  assert.equal(await page.locator("img").count(), 0);
}

async function searchFindsOneInAThousand(page) {
  assert.equal(await text(page, "#count"), "1000 materials");
  await page.waitForFunction(() => document.querySelector("#material-0 canvas").width > 1);
  await page.keyboard.press("/");
  await page.keyboard.type("FILLER 99");
  assert.equal(await text(page, "#count"), "19 of 1000 materials");
  assert.equal(await page.locator("[role=option]:visible").count(), 19);
  for (const [key, name] of [["Enter", 99], ["ArrowRight", 199], ["ArrowDown", 499], ["End", 999]]) {
    await page.keyboard.press(key);
    await picture(page);
    assert.equal(await text(page, "#name"), `filler_${name}`);
  }
  await changes(page, "a click in the list", () => page.click("#material-990"));
  assert.ok(await control(page, "Specular _s").isDisabled());
  await page.fill("#search", "no such thing");
  assert.equal(await text(page, "#count"), "0 of 1000 materials");
}

async function itemsAreFlatUntilAShapeIsChosen(page) {
  for (const [name, shape] of [["item", "Plane"], ["strip", "Cube"]]) {
    await find(page, name);
    assert.ok(await control(page, shape).isChecked(), name);
  }
  await control(page, "Cube").click();
  await find(page, "item");
  assert.ok(await control(page, "Cube").isChecked());
}

async function pointerMovesTheViewAndTheLight(page) {
  await find(page, "gold.png");
  const home = await picture(page);
  await changes(page, "a drag", () => drag(page, "#view"));
  await changes(page, "the wheel", async () => {
    await page.mouse.wheel(0, -100);
    await page.waitForTimeout(300);
  });
  const sun = () => page.getAttribute("#dial", "style");
  for (const [selector, button] of [["#view", "right"], ["#dial", "left"]]) {
    const before = await sun();
    await changes(page, `a drag on ${selector}`, () => drag(page, selector, button));
    assert.notEqual(await sun(), before);
  }
  await page.click("#home");
  assert.ok(home.equals(await picture(page)), "the view was not reset");
}

async function everyChoiceChangesThePicture(page) {
  for (const name of ["Normal _n", "Specular _s", "Parallax", "Key light"]) {
    await changes(page, name, () => control(page, name).uncheck());
    await changes(page, name, () => control(page, name).check());
  }
  for (const name of ["Uniform", "Dark", "Studio", "Sphere", "Cube", "Plane", "Albedo", "Normal",
    "Occlusion", "Height", "Smoothness", "F0", "Porosity", "Metal", "Scattering", "Emission", "Lit"]) {
    await changes(page, name, () => control(page, name).check());
  }
}

async function pointingReadsATexel(page) {
  await page.mouse.move(...await placeIn(page, "#view", 0.25, 0.25));
  assert.equal(await text(page, "#meaning"), "gold, smoothness 0.71, flat");
  // The colour under an alpha of 0 has come through the browser's decoder.
  assert.equal(await text(page, "#bytes"),
    "front 0,0 · albedo 255,240,200,255 · _n 128,128,255,255 · _s 181,231,0,0");
  await page.mouse.move(...await placeIn(page, "#view", 0.75, 0.75));
  assert.equal(await text(page, "#meaning"), "dielectric, smoothness 0.20, F0 0.08, scattering 0.50, " +
    "emission 0.50, leans 35° right, occlusion 0.60, height 0.80");
  await page.mouse.move(0, 0);
  assert.equal(await text(page, "#meaning"), "");
}

async function animationPlays(page) {
  assert.ok(await page.isHidden("#animation"));
  await find(page, "strip");
  assert.equal(await text(page, "#position"), "1 / 4");
  await changes(page, "the slider", () => control(page, "Frame").fill("2"));
  assert.equal(await text(page, "#position"), "3 / 4");
  await control(page, "Play").check();
  await page.waitForFunction(() => document.getElementById("position").textContent === "1 / 4");
  await control(page, "Play").uncheck();
  const paused = await picture(page);
  await page.waitForTimeout(600);
  assert.ok(paused.equals(await picture(page)), "it played on");
}

async function keyboardIsEnough(page) {
  const press = (key) => page.keyboard.press(key);
  await find(page, "gold.png");
  await press("Tab");
  await press("w");
  await press("w");
  await press("a");
  assert.match(await text(page, "#meaning"), /^gold/);
  for (const key of ["ArrowLeft", "ArrowUp", "Shift+ArrowRight", "+", "-"]) {
    await changes(page, key, () => press(key));
  }
  // Shape, channel, three companions, the dial, the key light, the environment and the reset.
  for (const key of ["ArrowRight", "ArrowRight", "Space", "Space", "Space", "ArrowDown", "Space",
    "ArrowDown", "Enter"]) {
    await press("Tab");
    const name = await page.evaluate(() => document.activeElement.name || document.activeElement.id);
    const state = () => page.evaluate(() => [...new FormData(document.forms[0])].join() +
      document.getElementById("dial").style.cssText);
    const before = await state();
    await press(key);
    await picture(page);
    assert.notEqual(await state(), before, `${key} did nothing on ${name}`);
  }
}

async function fitsAPhone(browser) {
  const page = await openPreview(browser, file, { viewport: { width: 340, height: 640 }, hasTouch: true });
  await picture(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  for (const element of await page.locator("#view, #search, #dial, #home, label:visible").all()) {
    const { x, width, height } = await element.boundingBox();
    assert.ok(x >= 0 && x + width <= 340 && height >= 36, `${element} does not fit`);
  }
  assert.match(await page.innerText("#hint"), /^Drag to turn · Pinch/);
  await page.tap("#view");
  assert.match(await text(page, "#meaning"), /smoothness/);
  await changes(page, "a tap", () => control(page, "Sphere").tap());
  for (const [width, height] of [[340, 640], [740, 340]]) {
    await page.setViewportSize({ width, height });
    await page.tap("#home");
    const stage = await page.locator("#view").boundingBox();
    assert.ok(Math.abs(stage.y) < 1 && stage.height <= height, `the stage is out of sight at ${width}x${height}`);
  }
  assert.deepEqual(page.troubles, []);
}

await withBrowser(async (browser) => {
  const page = await openPreview(browser, file, { viewport: { width: 920, height: 320 } });
  await resizeCanvas(page, 128);
  for (const step of [namesStayText, searchFindsOneInAThousand, itemsAreFlatUntilAShapeIsChosen,
    pointerMovesTheViewAndTheLight, everyChoiceChangesThePicture, pointingReadsATexel, animationPlays,
    keyboardIsEnough]) {
    await step(page);
  }
  assert.deepEqual(page.troubles, []);
  await page.close();
  await fitsAPhone(browser);
});
