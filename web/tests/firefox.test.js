// The demos in Firefox. It has WebGL only with a display, so it needs one, such as Xvfb.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { firefox } from "playwright-core";
import { closingLine, output, pinned, site } from "./demos-site.js";
import { open } from "./support.js";

test("in Firefox", async (t) => {
  const executablePath = process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  // That channel drives an ordinary Firefox, and not Playwright's own build.
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath, headless: false });
  t.after(() => browser.close());

  await t.test("the golden checksums hold", async (t) => {
    assert.equal((await output(await open(t, `${site}?checksums`, { browser }))).trim(), pinned);
  });

  await t.test("a game is drawn, and keys play it as they do in Chromium", async (t) => {
    const play = async (options) => {
      const tab = await open(t, `${site}?platformer&ticks=20`, { stepped: true, ...options });
      assert.ok((await tab.page.evaluate("new Set(stepAndRead()).size")) > 20);
      await tab.page.keyboard.down("ArrowRight");
      await tab.page.keyboard.down("Space");
      await tab.step(30);
      return closingLine(tab);
    };
    assert.deepEqual(await play({ browser }), await play({}));
  });

  await t.test("a save outlives its page", async (t) => {
    const swarm = `${site}?swarm&entities=50&headless&data=browser`;
    const tab = await open(t, `${swarm}&seed=3&ticks=9&save=slot`, { browser });
    const saved = await closingLine(tab);
    await tab.page.goto(`${swarm}&ticks=9&load=slot`);
    assert.deepEqual(await closingLine(tab), saved);
  });
});
