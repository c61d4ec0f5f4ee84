// An artist's work from drop to download: node artist.mjs WAY FOLDER. test_studio_browser.py makes
// the folder's files, and judges the zips that this saves there.
import assert from "node:assert/strict";
import path from "node:path";
import { openServedPage, withBrowser } from "../support/browser.mjs";
import { BUILD } from "./engine.mjs";
import { drop, openStudio, rulesOf, saveDownload, settled, shrink } from "./studio.mjs";

const [way, folder] = process.argv.slice(2);
const at = (...names) => path.join(folder, ...names);
const DESK = { viewport: { width: 1000, height: 700 } };

async function changes(page, what, act) {
  const before = await settled(page);
  await act();
  assert.ok(!before.equals(await settled(page)), `${what} changed nothing`);
}

async function clickAt(page, selector, across, down, action = "click") {
  const { width, height } = await page.locator(selector).boundingBox();
  await page[action](selector, { position: { x: across * width, y: down * height } });
}

async function pointer(browser) {
  const page = await openStudio(browser, DESK);
  assert.equal(await page.textContent("#title"), "Sample pack");
  await changes(page, "a slider on the sample", () => clickAt(page, "#glow", 0.9, 0.5));
  await drop(page, at("art"));
  assert.equal(await page.textContent("#title"), "art");
  assert.equal(await rulesOf(page), "");
  assert.ok(await page.isDisabled("#undo"), "undo would bring back what was tried on the sample");

  await page.fill("#search", "wall");
  await page.click("[role=option]:visible");
  await changes(page, "the class", () => page.selectOption("#class", "brick"));
  for (const slider of ["#smoothness", "#depth"]) await changes(page, slider, () => clickAt(page, slider, 0.7, 0.5));
  for (const [role, across, down] of [["metal", 0.7, 0.6], ["glow", 0.1, 0.1], ["joint", 0.9, 0.22]]) {
    await clickAt(page, "#art", across, down);
    await page.click(`#make-${role}`);
    await settled(page);
  }
  const rules = await rulesOf(page);
  assert.match(rules, new RegExp(["class=brick", "smoothness=0\\.7\\d?", "depth=0\\.1\\d*", "where=#e6be28 metal=albedo smoothness=0.7",
    "where=#28dcfa glow=1", "joints=#c8c4b4"].map((pairs) => `my\\\\ wall.png ${pairs}\n`).join("")));
  assert.equal(await page.textContent("#lines"), rules.trim());

  await page.click("#tab-view");
  await page.getByLabel("Plane").check();
  await page.click("#tab-material");
  await settled(page);
  await clickAt(page, "#view", 0.5 + 0.2 * 2 / 3, 0.6);
  assert.match(await page.textContent("#meaning"), /^metal, smoothness 0\.70/);
  assert.equal(await page.getAttribute("#make-metal", "aria-pressed"), "true");
  await changes(page, "Compare", () => page.click("#compare"));
  await page.click("#compare");

  const finished = await settled(page);
  await changes(page, "Reset", () => page.click("#forget"));
  await page.click("#undo");
  assert.ok(finished.equals(await settled(page)));
  await page.reload();
  await shrink(page);
  assert.equal(await rulesOf(page), rules);
  assert.ok(finished.equals(await settled(page)), "a reload changed the picture");

  for (const [offer, name] of [["Only the new maps", "art_maps.zip"], ["The whole pack", "art.zip"]]) {
    await page.click("#download");
    assert.equal(await saveDownload(page, () => page.getByText(offer).click(), at(`got_${name}`)), name);
  }
  await page.click("#clear");
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await page.waitForSelector("body.sample");
  await drop(page, at("got_art.zip"));
  assert.equal(await rulesOf(page), rules);
  await page.fill("#expression", "my wall.png");
  await changes(page, "a slider on a pack that came back", () => page.fill("#glow", "1"));
  await page.fill("#expression", "half_done.png");
  await settled(page);
  assert.ok(await page.isDisabled("#glow"), "a painted map was let go");
  return page;
}

async function keyboard(browser) {
  const page = await openStudio(browser, DESK);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
  };
  async function tabTo(selector) {
    for (let presses = 0; !await page.evaluate((wanted) => document.activeElement.matches(wanted), selector); presses++) {
      assert.ok(presses < 40, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  }
  await tabTo("#choose-files");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Enter")]);
  await chooser.setFiles(at("art.zip"));
  await page.waitForSelector("body:not(.sample)");
  await press("/", ..."old", "Enter");
  await tabTo("#class");
  await press("ArrowDown");
  await tabTo("#glow");
  await changes(page, "End", () => press("End"));
  await tabTo("[name=colour]");
  await press("ArrowRight");
  await tabTo("#make-metal");
  await press("Space");
  assert.match(await rulesOf(page), /^old_stone.png class=\w+\nold_stone.png glow=1\nold_stone.png where=#\w{6} metal=.*\n$/);
  await press("Control+z");
  assert.doesNotMatch(await rulesOf(page), /metal=/);
  await press("Control+y");
  await tabTo("#tab-material");
  await press("ArrowRight", "Tab", "Control+End");
  await page.keyboard.insertText("*glass* smoothnes=0.1");
  await settled(page);
  assert.match(await page.innerText("#rule-faults"), /^Line 4: [^]*\^{9}/);
  await press("Tab", "Enter");
  assert.match(await rulesOf(page), /\*glass\* smoothness=0.1$/);
  await tabTo("#download");
  await press("Enter", "Tab");
  await saveDownload(page, () => press("Enter"), at("got_art_maps.zip"));
  return page;
}

async function phone(browser) {
  const page = await openStudio(browser, { viewport: { width: 360, height: 640 }, hasTouch: true });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.tap("#choose-folder")]);
  await chooser.setFiles(at("art"));
  await page.waitForSelector("body:not(.sample)");
  await page.fill("#search", "wall");
  await page.tap("[role=option]:visible");
  await changes(page, "the slider", () => clickAt(page, "#smoothness", 0.8, 0.5, "tap"));
  await clickAt(page, "#art", 0.1, 0.1, "tap");
  await changes(page, "Glow", () => page.tap("#make-glow"));
  assert.ok(Math.abs((await page.locator("#view").boundingBox()).y) < 1, "the stage is out of sight");
  await page.tap("#view");
  await page.waitForSelector("#meaning:not(:empty)");
  for (const tab of ["rules", "view", "material"]) {
    await page.tap(`#tab-${tab}`);
    assert.equal(await page.textContent("#meaning"), "");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const small = await page.$$eval("button, select, [type=range], [type=text]", (controls) => controls
      .filter((control) => control.offsetHeight > 0 && control.offsetHeight < 36).map(({ id }) => id));
    assert.deepEqual(small, []);
  }
  await page.tap("#download");
  await saveDownload(page, () => page.getByText("Only the new maps").tap(), at("got_art_maps.zip"));
  return page;
}

async function expressions(browser) {
  const text = "cobble.png^gold_ore.png^[colorize:#f00:40^[hsl:+20";
  const page = await openStudio(browser, DESK, `#expression=${encodeURIComponent(text)}`);
  assert.deepEqual([await page.inputValue("#expression"), await page.textContent("#name")], [text, text]);
  assert.match(await page.innerText("#steps"), /cobble.png\ssource, \d+×\d+[^]*gold_ore.png[^]*\[hsl:\+20\srecolour/);
  await page.fill("#expression", "[fill:4x2:#f00^[invert:rg");
  await settled(page);
  assert.deepEqual(await page.$$eval("#steps canvas", (all) => all.map((canvas) =>
    String(canvas.getContext("2d").getImageData(3, 1, 1, 1).data))), ["255,0,0,255", "0,255,0,255"]);
  await page.fill("#expression", "wool.png");
  await changes(page, "an example", () => page.click("#completions button"));
  await page.fill("#expression", "wool.png^[multiply:re");
  await changes(page, "a keystroke", () => page.keyboard.press("d"));
  await page.fill("#expression", "é.png^wool.png^[multipy:red");
  await settled(page);
  assert.match(await page.innerText("#faults"), /é\.png\^wool\.png\^\[multipy:red\n {15,16}\^+\n/);
  await page.getByRole("button", { name: /^Use \[?multiply/ }).click();
  assert.equal(await page.inputValue("#expression"), "é.png^wool.png^[multiply:red");
  for (const [slip, meant] of [["[transfromR90", "[transformR90"], ["[opacity", "[opacity:"], ["[resise:8x8", "[resize:8x8"]]) {
    await page.fill("#expression", `wool.png^${slip}`);
    await settled(page);
    await page.getByRole("button", { name: /^Use \[/ }).click();
    assert.equal(await page.inputValue("#expression"), `wool.png^${meant}`);
  }
  await page.fill("#expression", "cobble.png^mos");
  await page.click("#completions button");
  assert.equal(await page.inputValue("#expression"), "cobble.png^moss.png");

  await settled(page);
  assert.ok(await page.isHidden("#smoothness"));
  await changes(page, "setting painted maps aside", () => page.click("#set-aside"));
  assert.ok(await page.isEnabled("#smoothness"));
  for (const [expression, words] of [["[fill:23000x23000:red", /memory|work/], [`${"(".repeat(300)}gold.png${")".repeat(300)}`, /deep|depth|nest/]]) {
    await page.fill("#expression", expression);
    await settled(page);
    assert.match(await page.innerText("#faults"), words);
    assert.match(await page.innerText("#trouble"), /^There is no picture/);
  }
  await page.fill("#expression", `${"(".repeat(250)}gold.png${")".repeat(250)}`);
  await settled(page);
  assert.ok(await page.isHidden("#trouble"));
  return page;
}

async function guesses(browser) {
  const page = await openStudio(browser, DESK);
  assert.equal(await page.textContent("#why"), "Guessed from “ore” in its name.");
  assert.match(await page.innerText("#guesses"), /^Its flecks are metal\./);
  await changes(page, "turning a guess off", () => page.click("#guesses button"));
  assert.deepEqual([await rulesOf(page), await page.textContent("#guesses")], ["art_gold_ore.png metal=none\n", ""]);

  for (let times = 0; times < 2; times++) await drop(page, at("notepad.rules"), at("wide.rules"));
  assert.equal(await rulesOf(page), "art_gold_ore.png metal=none\n# Mine\n*ore* class=gem\n");
  assert.match(await page.innerText("#remarks"), /^wide\.rules .*UTF-16/);
  assert.equal(await page.textContent("#why"), "Set by line 3 of your rules.");
  return page;
}

/** Firefox and Safari list a dropped folder by entries, which Chromium does only for a served page. */
async function folderByEntries(browser) {
  const page = await openServedPage(browser, { build: BUILD });
  await page.goto(new URL("build/studio.html", page.url()).href);
  await shrink(page);
  await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
  await drop(page, at("many"));
  assert.equal(await page.textContent("#count"), "120 textures");
  return page;
}

async function badInput(browser) {
  const hostile = "<img src=x onerror=alert(1)>";
  const page = await openStudio(browser, DESK, `#expression=${encodeURIComponent(hostile)}`);
  assert.equal(await page.textContent("#name"), hostile);
  await drop(page, at("notes.docx"));
  assert.equal(await page.textContent("#title"), "Sample pack");
  await drop(page, ...["cut.png", "huge.png", "bomb.zip", "broken.zip", "escape.zip", "notes.docx", `${hostile}.png`, "fine.png", "lone_s.png"].map((name) => at(name)));
  const remarks = await page.innerText("#remarks");
  for (const remark of [/cut\.png .*truncated/, /huge\.png .*memory limit/, /bomb\.zip .*at most 1 GiB/, /broken\.zip .*cannot be unzipped/,
    /\.\.\/out\.png .*leaves the pack/, /notes\.docx .*not a PNG/, /once their textures are added: lone_s\.png/]) {
    assert.match(remarks, remark);
  }
  assert.deepEqual(await page.locator("#list span").allTextContents(), [`${hostile}.png`, "fine.png"]);
  await page.click("#dismiss");
  await page.click("#material-0");
  await changes(page, "a slider on an odd name", () => page.fill("#glow", "1"));
  await page.click("#tab-rules");
  await page.fill("#rules", `fine.png ${hostile}`);
  await page.click("#download");
  await page.getByText("Only the new maps").click();
  await page.getByText("Nothing was downloaded").waitFor();
  assert.equal(await page.locator("img").count(), 0);
  return page;
}

await withBrowser(async (browser) => {
  const page = await { pointer, keyboard, phone, expressions, guesses, folderByEntries, badInput }[way](browser);
  assert.deepEqual(page.troubles ?? [], []);
});
