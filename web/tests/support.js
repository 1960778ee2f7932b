// Builds and serves a game with quadrille-web, and opens it in headless Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { launch } from "./chromium.js";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const chromium = await launch();
after(() => chromium.close());

/** Returns the address. */
export async function serve(folder, flags) {
  const tool = spawn(process.env.QUADRILLE_WEB, [...flags, "--serve", "0"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  after(() => tool.kill());
  for await (const line of createInterface(tool.stdout)) return line.replace("Serving on ", "");
  await chromium.close();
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
      // Filling pixels in software takes most of a frame's time, and no test sees any frame but the last.
      const { scissor } = gl;
      if (done < count - 1) gl.scissor = () => scissor.call(gl, 0, 0, 0, 0);
      frame(now);
      gl.scissor = scissor;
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

// Measures whatever reaches the speakers.
function tapSpeakers() {
  const { connect } = AudioNode.prototype;
  window.loudest = 0;
  const meters = new Map();
  AudioNode.prototype.connect = function (target, ...rest) {
    if (target instanceof AudioDestinationNode) {
      if (!meters.has(this.context)) meters.set(this.context, new AnalyserNode(this.context, { fftSize: 32768 }));
      connect.call(this, meters.get(this.context));
    }
    return connect.call(this, target, ...rest);
  };
  const samples = new Float32Array(32768);
  setInterval(() => {
    for (const meter of meters.values()) {
      meter.getFloatTimeDomainData(samples);
      loudest = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), loudest);
    }
  }, 100);
  window.contexts = [];
  window.AudioContext = class extends window.AudioContext {
    constructor(options) {
      super(options);
      contexts.push(this);
    }
  };
}

/** Like `page.evaluate`, which a browser would take for a gesture. With `until`, it waits for a true value. */
export async function peek(page, expression, { until = false } = {}) {
  const session = await page.context().newCDPSession(page);
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
    const { result } = await session.send("Runtime.evaluate", { expression, returnByValue: true });
    if (result.value || !until) return result.value;
  }
  assert.fail(`never true: ${expression}`);
}

/** `step` runs frames, and returns how many there were before the game ended. */
export async function open(test, address, { browser = chromium, stepped = false, listening = false, ...options } = {}) {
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
  if (listening) await page.addInitScript(tapSpeakers);
  await page.goto(address);
  if (stepped) await page.waitForFunction("hasFrame()", null, { polling: 20 });
  return {
    page,
    step: (count, millis = 1000 / 60) => page.evaluate(`step(${count}, ${millis})`),
    assertQuiet: () => assert.deepEqual(complaints, []),
  };
}
