// What a visitor meets round the demos: the list, the download, the address and the dialog.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { OUT, PHONE, closingLine, site } from "./demos-site.js";
import { ROOT, open } from "./support.js";

const UPRIGHT = { ...PHONE, viewport: { width: 360, height: 640 } };
const visibleText = (page) => page.evaluate("document.body.innerText");

async function follow(page, name) {
  await page.getByRole("link", { name }).click();
  await page.waitForLoadState();
}

test("the download is under 1.5 MB gzipped, music aside", (t) => {
  const filesIn = (folder) => readdirSync(folder).map((name) => `${folder}/${name}`);
  const gzipped = (paths) => paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  const pictures = gzipped(filesIn(`${OUT}/web/pictures`));
  const bytes = pictures + gzipped(["index.html", "loader.js", "game.wasm"].map((name) => `${OUT}/${name}`));
  const wasm = readFileSync(`${OUT}/game.wasm`);
  const tunes = filesIn(`${ROOT}demos/assets/sounds`).filter((path) => path.endsWith(".ogg"));
  const music = gzipped(tunes.filter((path) => wasm.includes(readFileSync(path))));
  t.diagnostic(`${bytes} bytes, of which ${music} are music and ${pictures} the list's pictures`);
  assert.ok(bytes - music < 1_500_000, `${bytes - music} bytes`);
});

test("on a phone the list has a picture of each demo, fits the width, and names no keys", async (t) => {
  const { page, assertQuiet } = await open(t, site, UPRIGHT);
  const widths = await page.locator("nav a").evaluateAll((cards) => cards.map((card) => card.querySelector("img").naturalWidth));
  assert.deepEqual(new Set(widths), new Set([320]));
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  assert.doesNotMatch(await visibleText(page), /F1/);
  assertQuiet();
});

test("the tool's server answers while other connections lie idle", async (t) => {
  const idle = Array.from({ length: 12 }, () => connect(new URL(site).port, "127.0.0.1"));
  t.after(() => idle.forEach((socket) => socket.destroy()));
  const status = async (name) => (await fetch(site + name, { signal: AbortSignal.timeout(20_000) })).status;
  assert.deepEqual(await Promise.all(["", "loader.js?v=1", "nothing"].map(status)), [200, 200, 404]);
});

test("in another site's frame, under a path and gzipped, a bar shows how much has come", async (t) => {
  let sendTheRest;
  const host = createServer((request, response) => {
    const name = new URL(request.url, site).pathname.replace("/html/7/", "");
    if (name === "/") return response.end(`<!doctype html><iframe src="/html/7/index.html?v=1" width="600" height="340"></iframe>`);
    if (name === "/favicon.ico") return response.end();
    const bytes = gzipSync(readFileSync(`${OUT}/${name}`), { level: 1 });
    response.setHeader("Content-Encoding", "gzip");
    if (name !== "game.wasm") return response.end(bytes);
    const half = bytes.length >> 1;
    response.write(bytes.subarray(0, half));
    sendTheRest = () => response.end(bytes.subarray(half));
  }).listen(0, "127.0.0.1");
  t.after(() => host.close().closeAllConnections());
  await once(host, "listening");

  const { page, assertQuiet } = await open(t, `http://127.0.0.1:${host.address().port}/`);
  const frame = page.frames()[1];
  await frame.getByRole("link", { name: /^Lab/ }).click();
  await frame.waitForFunction("document.querySelector('progress')?.position > 0.25");
  assert.ok((await frame.evaluate("document.querySelector('progress').position")) < 0.9);
  assert.ok(await frame.getByRole("progressbar").isVisible());
  sendTheRest();
  await frame.getByRole("progressbar").waitFor({ state: "detached" });
  await page.keyboard.press("Escape");
  await frame.getByText("Thanks for playing.").waitFor();
  assertQuiet();
});

test("quitting shows a sentence and a way on, which no Esc and no held Enter takes away", async (t) => {
  const { page, step } = await open(t, `${site}?lab`, { stepped: true });
  await step(1);
  await page.keyboard.down("Escape");
  await step(3);
  for (const key of ["Escape", "Escape", "Enter", "Enter"]) await page.keyboard.down(key);
  await page.keyboard.press("Escape");
  assert.match(await visibleText(page), /^Thanks for playing\.\s+Play again\s*All demos\s*$/);
  await follow(page, "All demos");
  await page.getByRole("heading", { name: "Quadrille" }).waitFor();
});

test("quitting leaves fullscreen, which would hide the way on", async (t) => {
  const { page, step } = await open(t, `${site}?lab`, { stepped: true });
  await step(1);
  await page.evaluate("canvas.requestFullscreen()");
  await page.evaluate("canvas.dispatchEvent(new KeyboardEvent('keydown', { code: 'Escape' }))");
  await step(3);
  await page.waitForFunction("document.fullscreenElement === null", null, { polling: 20, timeout: 20_000 });
});

test("a phone can leave a demo by touch alone, by links that a thumb can hit", async (t) => {
  const { page, step } = await open(t, `${site}?smoothing`, { stepped: true, ...UPRIGHT });
  await step(2);
  await page.touchscreen.tap(322, 540);
  await step(3);
  for (const name of ["Play again", "All demos"]) {
    const { width, height } = await page.getByRole("link", { name }).boundingBox({ timeout: 5000 });
    assert.ok(Math.min(width, height) >= 44, `${name} is ${width} by ${height}`);
  }
});

test("a phone gets its own controls before the first touch", async (t) => {
  const firstFrames = async (options, act) => {
    const { page, step } = await open(t, `${site}?arena&ticks=99`, { stepped: true, ...PHONE, deviceScaleFactor: 1, ...options });
    await act?.(page);
    await step(3);
    return page.evaluate("stepAndRead().reduce((hash, pixel) => (hash * 31 + pixel) | 0)");
  };
  const untouched = await firstFrames({});
  assert.equal(untouched, await firstFrames({}, (page) => page.touchscreen.tap(78, 270)));
  assert.notEqual(untouched, await firstFrames({ hasTouch: false, isMobile: false }));
});

test("what another site adds to the address is ignored", async (t) => {
  const plain = await closingLine(await open(t, `${site}?platformer&headless&ticks=9`));
  assert.deepEqual(await closingLine(await open(t, `${site}?utm_source=a&platformer&fbclid=abc&help&headless&ticks=9`)), plain);
});

test("a wrong value or name is explained, and stays text", async (t) => {
  const markup = `<img src=x onerror="document.title='run'"><b>`;
  const { page } = await open(t, `${site}?swarm&speed=${encodeURIComponent(markup)}`);
  assert.equal(await page.getByRole("alert").textContent(), `This demo cannot run: speed must be a number from 0 to 16, not “${markup}”.`);
  assert.equal(await page.getByRole("link", { name: "Play it as usual" }).evaluate((link) => link.search), "?swarm");
  await page.goto(`${site}?${encodeURIComponent(markup)}`);
  assert.equal(await page.getByRole("status").textContent(), `There is no demo called “${markup}”. These are all of them.`);
  assert.ok(await page.getByRole("link", { name: /^Swarm/ }).isVisible());
});

test("a failed download offers to try again", async (t) => {
  const { page } = await open(t, site);
  await page.route("**/game.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.goto(`${site}?lab&ticks=1`);
  assert.match(await page.getByRole("alert").textContent(), /^The game did not load: .*404/);
  assert.ok(await page.getByRole("link", { name: "All demos" }).isVisible());
  await follow(page, "Try again");
  await page.getByText("The run has ended.").waitFor();
});
