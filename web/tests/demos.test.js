// The demos in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, closingLine, output, pinned, site } from "./demos-site.js";
import { open, peek } from "./support.js";

/** Runs the platformer for 40 ticks. `hold` comes before the first, and `release` after the tenth. */
async function play(t, hold, release, options) {
  const tab = await open(t, `${site}?platformer&ticks=40`, { stepped: true, ...options });
  await tab.step(1);
  await hold(tab.page);
  await tab.step(10);
  await release(tab.page, tab.step);
  const frames = await tab.step(100);
  return { frames, ...(await closingLine(tab)) };
}

const holdRight = (page) => page.keyboard.down("ArrowRight");
const releaseRight = (page) => page.keyboard.up("ArrowRight");
const nothing = () => {};

test("keys move the hero, in real time", async (t) => {
  const idle = await play(t, nothing, nothing);
  const tab = await open(t, `${site}?platformer&ticks=120`);
  await tab.page.waitForFunction("canvas.onkeydown !== null");
  await holdRight(tab.page);
  const { tick, hero } = await closingLine(tab);
  assert.equal(tick, 120);
  assert.ok(hero[0] > idle.hero[0] + 2, `from ${idle.hero} to ${hero}`);
});

test("the golden checksums hold, the ring of bullets among them", async (t) => {
  assert.match(pinned, / bullets$/m);
  assert.equal((await output(await open(t, `${site}?checksums`))).trim(), pinned);
});

test("the page lists every demo, and each one draws the game that it plays with no window", async (t) => {
  const { page } = await open(t, site);
  const links = await page.locator("nav a:visible").evaluateAll((links) => links.map((link) => link.search));
  const demos = pinned.split("\n").map((line) => `?${line.split(" ")[1]}`).filter((name) => name !== "?bullets");
  assert.deepEqual(links.toSorted(), demos.toSorted());
  for (const link of links) {
    await t.test(link, async (t) => {
      const address = `${site}${link}&input=ai&ticks=5`;
      const tab = await open(t, address, { stepped: true });
      const colors = await tab.page.evaluate("new Set(stepAndRead()).size");
      await tab.step(20);
      assert.deepEqual(await closingLine(tab), await closingLine(await open(t, `${address}&headless`)));
      assert.ok(colors > 4, `${colors} colors`);
    });
  }
});

test("a thumb on a button plays as its key does, on a sharp screen", async (t) => {
  let session;
  const touch = async (page) => {
    assert.deepEqual(await page.evaluate("[canvas.width, canvas.height]"), [1280, 720]);
    session = await page.context().newCDPSession(page);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 122, y: 244 }] });
  };
  const lift = () => session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.deepEqual(await play(t, touch, lift, PHONE), await play(t, holdRight, releaseRight));
});

test("the mouse presses the menu's last button, which quits", async (t) => {
  const quit = async (page, step) => {
    await page.keyboard.press("Escape");
    await step(2);
    await page.mouse.click(320, 255);
  };
  const { tick, frames } = await play(t, nothing, quit, { deviceScaleFactor: 1 });
  assert.ok(tick < 15 && frames < 5, `tick ${tick}, after ${frames} frames`);
});

test("a hidden tab leaves no key down, and a minute away costs at most three ticks", async (t) => {
  const hide = async (page, step) => {
    for (const value of ["hidden", "visible"]) {
      await page.evaluate((value) => {
        Object.defineProperty(document, "visibilityState", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    }
    await step(1, 60_000);
  };
  const [away, stayed] = [await play(t, holdRight, hide), await play(t, holdRight, releaseRight)];
  assert.deepEqual(away, { ...stayed, frames: stayed.frames - 3 });
  assert.notDeepEqual((await play(t, holdRight, nothing)).hero, stayed.hero);
});

test("the game's keys neither scroll the page nor leave the canvas", async (t) => {
  const { page } = await open(t, `${site}?platformer`, { stepped: true });
  await page.evaluate(() => {
    window.unclaimed = [];
    window.addEventListener("keydown", (event) => event.defaultPrevented || unclaimed.push(event.code));
  });
  for (const key of ["ArrowDown", "ArrowRight", "Space", "Tab", "PageDown", "End", "KeyD"]) await page.keyboard.press(key);
  assert.deepEqual(await page.evaluate("[unclaimed, document.activeElement.id]"), [["KeyD"], "glcanvas"]);
});

test("the platformer's music starts at the first gesture, and a demo with no sound opens no device", async (t) => {
  const { page, assertQuiet } = await open(t, `${site}?platformer`, { listening: true, viewport: { width: 340, height: 200 } });
  await peek(page, "contexts.length > 0", { until: true });
  assert.deepEqual(await peek(page, "[contexts.map((context) => context.state), loudest]"), [["suspended"], 0]);
  await page.keyboard.press("ArrowRight");
  await peek(page, "loudest > 0.05", { until: true });
  assert.ok((await peek(page, "loudest")) < 1);
  assertQuiet();
  await page.close();

  const silent = await open(t, `${site}?lab`, { listening: true, stepped: true });
  await silent.step(3);
  assert.equal(await peek(silent.page, "contexts.length"), 0);
});
