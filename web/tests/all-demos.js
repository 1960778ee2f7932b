// What `.ci/steps/62-web` runs. In one process, they share a build and a browser.
import "./demos.test.js";
import "./page.test.js";
import "./saves.test.js";
import "./firefox.test.js";
