// Starts the game. It follows miniquad's gl.js, whose globals it uses: canvas, importObject, wasm_exports and so on.
const quadrille = (() => {
  // gl.js already keeps Space, the arrows, Tab and Backspace from the browser.
  const SCROLLING_KEYS = ["PageUp", "PageDown", "Home", "End"];
  const progress = document.createElement("progress");
  let lastError;
  let halted = false;

  function showProgress() {
    const box = document.createElement("label");
    box.style.cssText = `position: fixed; inset: 0; display: grid; place-content: center; gap: 0.75em; text-align: center;
      font: 17px system-ui, sans-serif; color: #fff`;
    progress.style.cssText = "width: min(20em, 70vw); accent-color: #fb923c";
    box.append("Loading", progress);
    document.body.append(box);
  }

  function showFailure(message) {
    const notice = document.createElement("pre");
    notice.setAttribute("role", "alert");
    notice.style.cssText = `position: fixed; inset: 0 0 auto; margin: 0; padding: 1em; max-height: 80%; overflow: auto;
      font: 15px/1.4 monospace; white-space: pre-wrap; overflow-wrap: anywhere; color: #fff; background: #7f1d1d`;
    const again = Object.assign(document.createElement("a"), { href: "", textContent: "Try again" });
    again.style.cssText = "display: block; padding: 1em 0; color: inherit";
    notice.append(message, again);
    document.body.append(notice);
  }

  // Nothing calls into the game after this, and its last frame stays on the canvas.
  function halt() {
    halted = blocking_event_loop = true;
    wasm_exports = new Proxy({}, { get: () => () => {} });
    // What the page shows next must be seen, and clicked.
    if (document.fullscreenElement === canvas) document.exitFullscreen();
    if (document.pointerLockElement === canvas) document.exitPointerLock();
    canvas.style.cursor = "";
  }

  function fail(message) {
    if (halted) return;
    halt();
    progress.parentElement?.remove();
    quadrille.onfailure(message);
  }

  // A panic logs its message, and then traps.
  function crash(error) {
    const panicked = error instanceof WebAssembly.RuntimeError && lastError?.startsWith("panicked");
    fail(panicked ? `The game ${lastError}` : `The game has stopped: ${error.message}`);
  }

  function adaptImports(env) {
    const { console_error, init_webgl, setup_canvas_size } = env;
    env.console_error = (text) => {
      console_error(text);
      lastError = UTF8ToString(text);
      // This is how macroquad reports that `main` returned an error.
      if (lastError.startsWith("Error: ")) quadrille.onfailure(lastError);
    };
    env.init_webgl = (version) => {
      if (!canvas.getContext(version === 1 ? "webgl" : "webgl2")) throw new Error("this browser has no WebGL");
      init_webgl(version);
    };
    // Otherwise the browser stretches the canvas, and blurs every pixel.
    env.setup_canvas_size = () => setup_canvas_size(true);
    // gl.js reads the wall clock, which moves in whole milliseconds and can go back.
    env.now = () => (performance.timeOrigin + performance.now()) / 1000;
  }

  // The other half is src/storage/browser.rs. A value is kept as a string with one character for each byte.
  function addStorage(env) {
    const [DONE, MISSING, FULL, FORBIDDEN] = [1, 2, 3, 4];
    const bytesAt = (pointer, length) => new Uint8Array(wasm_memory.buffer, pointer >>> 0, length);
    let answer = [];
    const withKey = (action) => (key, keyLength, ...rest) => {
      try {
        return action(new TextDecoder().decode(bytesAt(key, keyLength)), ...rest) ?? DONE;
      } catch (error) {
        return error.name === "QuotaExceededError" ? FULL : FORBIDDEN;
      }
    };
    env.quadrille_storage_get = withKey((key) => {
      const value = localStorage.getItem(key);
      if (value === null) return MISSING;
      answer = Uint8Array.from(value, (character) => character.charCodeAt(0));
    });
    env.quadrille_storage_set = withKey((key, value, length) =>
      localStorage.setItem(key, Array.from(bytesAt(value, length), (byte) => String.fromCharCode(byte)).join("")));
    env.quadrille_storage_remove = withKey((key) => localStorage.removeItem(key));
    env.quadrille_storage_keys = withKey((prefix) => {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
      answer = keys.flatMap((key) => [...new TextEncoder().encode(key.slice(prefix.length)), 0xff]);
    });
    env.quadrille_storage_take = (into, capacity) => {
      bytesAt(into, capacity).set(answer.slice(0, capacity));
      return answer.length;
    };
  }

  function releaseEverything() {
    wasm_exports.focus(false);
    wasm_exports.focus(true);
  }

  function watchEvents() {
    canvas.style.touchAction = "none";
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("keydown", (event) => SCROLLING_KEYS.includes(event.code) && event.preventDefault());
    // With the capture, a button that comes up outside the canvas is still heard.
    canvas.addEventListener("pointerdown", (event) => {
      canvas.focus();
      if (!document.pointerLockElement) canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("blur", releaseEverything);
    // macOS tells of no key that comes up while Command is down.
    canvas.addEventListener("keyup", (event) => event.key === "Meta" && releaseEverything());
    canvas.addEventListener("webglcontextlost", () => fail("The browser took the graphics away. Reload the page."));
    new ResizeObserver(() => resize(canvas, wasm_exports.resize)).observe(canvas);
    window.addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && crash(error));
    canvas.focus();
  }

  // Not compiled as it comes, since some hosts give a .wasm file the wrong type.
  async function download(address) {
    if (location.protocol === "file:") throw new Error("a browser runs it only from a server. Try quadrille-web --serve");
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address} could not be loaded (${response.status})`);
    const reader = response.body.getReader();
    const chunks = [];
    progress.max = quadrille.bytes;
    for (let chunk; (chunk = (await reader.read()).value); ) {
      chunks.push(chunk);
      progress.value += chunk.length;
    }
    return WebAssembly.compile(await new Blob(chunks).arrayBuffer());
  }

  async function start(address = "game.wasm") {
    showProgress();
    let module;
    try {
      module = await download(address);
    } catch (error) {
      console.error(error);
      return fail(`The game did not load: ${error.message}`);
    }
    try {
      adaptImports(importObject.env);
      addStorage(importObject.env);
      register_plugins(plugins);
      add_missing_functions_stabs(module);
      const { exports } = await WebAssembly.instantiate(module, importObject);
      [wasm_exports, wasm_memory] = [exports, exports.memory];
      init_plugins(plugins);
      progress.parentElement.remove();
      if (matchMedia("(pointer: coarse)").matches) exports.quadrille_expect_touch?.();
      exports.quadrille_report_panics?.();
      exports.main();
      // Opening the window put in miniquad's hook, which drops the message. No frame has run yet.
      exports.quadrille_report_panics?.();
      if (gl) watchEvents();
    } catch (error) {
      console.error(error);
      crash(error);
    }
  }

  return { start, halt, onfailure: showFailure };
})();
