// Saved games in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { closingLine, site } from "./demos-site.js";
import { ROOT, open } from "./support.js";

const SWARM = "swarm&entities=50&headless";

async function output(page, query) {
  await page.goto(`${site}?${query}`);
  await page.waitForFunction("document.querySelector('dialog[open] pre')", null, { polling: 20 });
  return page.evaluate("document.querySelector('dialog[open] pre').textContent");
}

function native(...flags) {
  const words = ["swarm", "--entities", "50", "--headless", ...flags];
  return JSON.parse(execFileSync(`${ROOT}target/debug/quadrille-demos`, words, { encoding: "utf8" }));
}

test("a native save plays on, and a slot survives a reload", async (t) => {
  const folder = mkdtempSync(`${tmpdir()}/saves`);
  t.after(() => rmSync(folder, { recursive: true }));
  native("--ticks", "20", "--save", "desk", "--data", folder);
  const { page } = await open(t, site);
  const slot = readFileSync(`${folder}/desk.slot`, "latin1");
  await page.evaluate((slot) => localStorage.setItem("quadrille/15:Quadrille demos/desk", slot), slot);
  for (const [ticks, slots] of [[40, "load=desk&save=web"], [60, "load=web"]]) {
    const { checksum } = JSON.parse(await output(page, `${SWARM}&data=browser&seed=9&ticks=${ticks}&${slots}`));
    assert.equal(checksum, native("--ticks", `${ticks}`).checksum);
  }
});

test("the quest goes on from its lantern after the tab is closed in mid-game", async (t) => {
  const tab = await open(t, `${site}?quest`, { stepped: true, viewport: { width: 320, height: 180 } });
  const press = async (...keys) => {
    for (const key of keys) {
      await tab.page.keyboard.press(key);
      await tab.step(3);
    }
  };
  const reload = async () => {
    await tab.page.reload();
    await tab.page.waitForFunction("hasFrame()", null, { polling: 20 });
  };
  // The title's first button is Continue if there is a save, and otherwise New game.
  const begin = async () => {
    await tab.step(3);
    await press("Enter");
    await tab.step(10, 50);
  };
  // The last button of the pause menu, and then of the title.
  const quit = async () => {
    await press("Escape", "ArrowUp", "Enter", "ArrowUp", "Enter");
    return (await closingLine(tab)).hero[0];
  };
  await begin();
  const start = await quit();

  await tab.page.evaluate("localStorage.clear()");
  await reload();
  await begin();
  await tab.page.keyboard.down("ArrowRight");
  await tab.step(20, 50);
  await tab.page.keyboard.up("ArrowRight");
  await reload();
  await begin();
  const lantern = await quit();
  assert.ok(lantern > start + 1, `from ${start} to ${lantern}`);
});

for (const [name, message] of [["QuotaExceededError", /storage is full/], ["SecurityError", /does not let this page/]]) {
  test(`a browser's ${name} is a message`, async (t) => {
    const { page } = await open(t, site);
    await page.addInitScript(`Storage.prototype.setItem = () => { throw new DOMException("", "${name}"); }`);
    await page.goto(`${site}?${SWARM}&data=browser&ticks=1&save=web`);
    await page.getByText(message).waitFor();
  });
}
