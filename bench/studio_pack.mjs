// Times an artist's work in the studio on each of several packs: node studio_pack.mjs FOLDER...
// Prints a JSON object for each, in milliseconds.
import { withBrowser } from "../tests/support/browser.mjs";
import { drop, openStudio, saveDownload } from "../tests/studio/studio.mjs";

const TRIES = 9;

/** Runs in the page. The median time from each act until the picture shows it. */
async function timeActs(tries) {
  const byId = (id) => document.getElementById(id);
  const frame = () => new Promise(requestAnimationFrame);
  const enter = (id, value) => Object.assign(byId(id), { value }).dispatchEvent(new Event("input"));
  const acts = {
    choose: (i) => byId(`material-${i}`).click(),
    slide: (i) => enter("depth", 0.01 * (i + 1)),
    type: (i) => enter("expression", `${byId("material-0").title}^[opacity:${200 + i}`),
    search: (i) => enter("search", i % 2 ? "" : "e"),
  };
  const medians = {};
  for (const [name, act] of Object.entries(acts)) {
    const times = [];
    for (let i = 0; i < tries; i++) {
      const start = performance.now();
      act(i);
      do await frame();
      while (byId("view").ariaBusy === "true");
      await frame();
      times.push(performance.now() - start);
    }
    medians[name] = times.sort((a, b) => a - b)[tries >> 1];
  }
  return medians;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs in the page. From now on, `longestPause` is the longest that it could not answer. */
function watchPauses() {
  let last = performance.now();
  window.longestPause = 0;
  setInterval(() => {
    window.longestPause = Math.max(window.longestPause, performance.now() - last);
    last = performance.now();
  }, 5);
}

await withBrowser(async (browser) => {
  for (const folder of process.argv.slice(2)) {
    const page = await openStudio(browser, { viewport: { width: 1000, height: 700 } });
    const open = await timed(() => drop(page, folder));
    const acts = await page.evaluate(timeActs, TRIES);
    await page.click("#download");
    await page.evaluate(watchPauses);
    const download = await timed(() => saveDownload(page, () => page.getByText("The whole pack").click(), `${folder}.zip`));
    console.log(JSON.stringify({ open, ...acts, download, pause: await page.evaluate(() => window.longestPause) }));
    await page.close();
  }
});
