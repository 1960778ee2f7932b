// The demos' page, built and served once for all of its tests.
import { readFileSync } from "node:fs";
import { ROOT, serve } from "./support.js";

export const OUT = `${ROOT}target/web/demos`;
export const site = await serve(ROOT, ["--package", "quadrille-demos", "--out", OUT]);
export const pinned = readFileSync(`${ROOT}demos/golden/checksums.txt`, "utf8").replaceAll("\r", "").trim();
export const PHONE = { hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** Waits for the demo to end, and returns what it printed. */
export async function output({ page, assertQuiet }) {
  await page.waitForFunction("document.querySelector('dialog').open", null, { polling: 20 });
  const text = await page.evaluate("document.querySelector('dialog pre').textContent");
  assertQuiet();
  return text;
}

export const closingLine = async (tab) => JSON.parse(await output(tab));
