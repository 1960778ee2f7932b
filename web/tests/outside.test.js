// A game from outside this repository, on the default page. `.ci/steps/70-packages` makes its crate and runs these.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, peek, serve } from "./support.js";

const build = (name) => serve(process.env.GAME, ["--bin", name, "--out", name, "--profile", "dev"]);
const [firstGame, broken] = [await build("first_game"), await build("broken")];
const shaded = await build("shaded");
const macroquadAudio = await build("macroquad_audio");

test("the README's game is drawn at the screen's own resolution, and its hero runs", async (t) => {
  const { page, step, assertQuiet } = await open(t, firstGame, { stepped: true, deviceScaleFactor: 2 });
  const heroColumn = () => page.evaluate("stepAndRead().indexOf(0xff80de4a) % canvas.width");
  await step(2);
  const before = await heroColumn();
  await page.keyboard.down("ArrowRight");
  await step(20);
  const after = await heroColumn();
  assert.ok(before > 0 && after > before + 20, `from ${before} to ${after}`);
  assert.deepEqual(await page.evaluate("[document.title, canvas.width]"), ["Q&A <1>", 1280]);
  assertQuiet();
});

test("a layer's material and a pass work in WebGL", async (t) => {
  const { page, step, assertQuiet } = await open(t, shaded, { stepped: true });
  await step(2);
  assert.equal(await page.evaluate("stepAndRead().filter((pixel) => pixel === 0xff00ff00).length"), 32 * 32);
  assertQuiet();
});

test("a panic shows its message, even before there is an App", async (t) => {
  const { page } = await open(t, broken);
  assert.match(await page.getByRole("alert").textContent(), /^The game panicked at src.*broken\.rs:\d+:\d+:\nno door in the café/);
});

test("a game that loads no sounds asks its page for none of their functions", () => {
  const module = new WebAssembly.Module(readFileSync(`${process.env.GAME}/first_game/game.wasm`));
  const names = WebAssembly.Module.imports(module).map(({ name }) => name);
  assert.ok(names.includes("init_webgl"));
  assert.deepEqual(names.filter((name) => name.startsWith("quadrille_sound")), []);
});

test("macroquad's own audio links, and is heard", async (t) => {
  const { page, assertQuiet } = await open(t, macroquadAudio, { listening: true, viewport: { width: 160, height: 90 } });
  await peek(page, "contexts.length > 0", { until: true });
  await page.keyboard.press("ArrowRight");
  await peek(page, "loudest > 0.05", { until: true });
  assertQuiet();
});
