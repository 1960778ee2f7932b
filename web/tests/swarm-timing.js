// The browser's half of benches/in-browser: times two modules in turns.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { launch } from "./chromium.js";

async function measure(modules) {
  const load = async (base64) => WebAssembly.instantiate(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  const swarms = (await Promise.all(modules.map(load))).map(({ instance }) => instance.exports);
  const time = (swarm, frames) => {
    const start = performance.now();
    swarm.run(frames);
    return ((performance.now() - start) * 1e6) / frames / 20_000;
  };
  // The browser optimizes what has run for a while, in the background.
  swarms.forEach((swarm) => swarm.run(60));
  await new Promise((done) => setTimeout(done, 3000));
  const rounds = Array.from({ length: 11 }, () => swarms.map((swarm) => time(swarm, 20)));
  return { rounds, checksums: swarms.map((swarm) => swarm.checksum().toString()) };
}

const browser = await launch();
const modules = process.argv.slice(2).map((path) => readFileSync(path, "base64"));
const { rounds, checksums } = await (await browser.newPage()).evaluate(measure, modules);
await browser.close();
assert.equal(checksums[0], checksums[1]);
const median = (value) => rounds.map(value).sort((a, b) => a - b)[5].toFixed(1);
console.log(`In Chromium a body of the swarm costs ${median(([simd]) => simd)} ns with SIMD and ` +
  `${median(([, plain]) => plain)} without: ${median(([simd, plain]) => plain / simd)}x the speed.`);
