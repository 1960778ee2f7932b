import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Headless, with software WebGL and nothing that would reach for the network. */
export const launch = () => chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
