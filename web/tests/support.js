// Builds and serves a game with quadrille-web, and opens it in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(() => browser.close());

/** Returns the address. */
export async function serve(folder, flags) {
  const tool = spawn(process.env.QUADRILLE_WEB, [...flags, "--serve", "0"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  after(() => tool.kill());
  for await (const line of createInterface(tool.stdout)) return line.replace("Serving on ", "");
  await browser.close();
  throw new Error("quadrille-web did not serve the game");
}

// Frames come only when the test asks, so that a busy machine plays the same game.
function takeOverTime() {
  let [now, next] = [0, undefined];
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => void (next = callback);
  window.hasFrame = () => next !== undefined;
  window.step = (count, millis) => {
    for (let done = 0; done < count; done++) {
      if (!next) return done;
      const frame = next;
      [now, next] = [now + millis, undefined];
      frame(now);
    }
    return count;
  };
  // The canvas can be read only in the task that drew it.
  window.stepAndRead = () => {
    step(1, 1000 / 60);
    const pixels = new Uint32Array(canvas.width * canvas.height);
    gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
    return pixels;
  };
}

/** `step` runs frames, and returns how many there were before the game ended. */
export async function open(test, address, { stepped = false, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 640, height: 360 }, ...options });
  test.after(() => page.close());
  page.setDefaultTimeout(120_000);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    const isMissing = /in gl\.js|Missed function/.test(message.text());
    if (message.type() === "error" || isMissing) complaints.push(message.text());
  });
  if (stepped) await page.addInitScript(takeOverTime);
  await page.goto(address);
  if (stepped) await page.waitForFunction("hasFrame()", null, { polling: 20 });
  return {
    page,
    step: (count, millis = 1000 / 60) => page.evaluate(`step(${count}, ${millis})`),
    assertQuiet: () => assert.deepEqual(complaints, []),
  };
}
