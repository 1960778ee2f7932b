// Plays what the game mixes. The other half is output/web.rs, in quadrille-audio. Each frame's samples are queued to
// start where the last ones end. An AudioWorklet would gain little, and a page served over plain HTTP has none.
(() => {
  const AWAITING_GESTURE = -1;
  const UNAVAILABLE = -2;
  // The seconds that are kept queued. Running dry raises them, and they sink back while it does not.
  const MIN_LEAD = 0.06;
  const MAX_LEAD = 0.25;
  // The clock moves in steps of some milliseconds, so a start any nearer than this may be in the past.
  const MARGIN = 0.015;
  let context;
  let hasGesture = false;
  let lead = MIN_LEAD;
  // In samples, which add up exactly.
  let queuedUntil = 0;

  // Safari resumes only inside the handler, and suspends again for a phone call.
  for (const type of ["keydown", "pointerdown", "pointerup", "touchend"]) {
    window.addEventListener(type, () => {
      hasGesture = navigator.userActivation?.hasBeenActive ?? true;
      if (context && context.state !== "running") context.resume();
    }, { capture: true });
  }

  function wanted(sampleRate) {
    try {
      context ??= new window.AudioContext({ sampleRate });
    } catch {
      return UNAVAILABLE;
    }
    // A context takes a moment to start, and the sound of the gesture itself should wait for it.
    if (context.state !== "running") return hasGesture ? 0 : AWAITING_GESTURE;
    const earliest = Math.ceil((context.currentTime + MARGIN) * sampleRate);
    if (queuedUntil < earliest) {
      if (queuedUntil > 0) lead = Math.min(lead * 1.5, MAX_LEAD);
      queuedUntil = earliest;
    }
    return Math.max(0, earliest + Math.round(lead * sampleRate) - queuedUntil);
  }

  function write(pointer, count) {
    const { sampleRate } = context;
    const pairs = new Float32Array(wasm_memory.buffer, pointer >>> 0, 2 * count);
    const buffer = context.createBuffer(2, count, sampleRate);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let index = 0; index < count; index++) channel[index] = pairs[2 * index + side];
    }
    const source = context.createBufferSource();
    source.buffer = buffer;
    source.connect(context.destination);
    source.start(queuedUntil / sampleRate);
    queuedUntil += count;
    lead = Math.max(lead - (0.005 * count) / sampleRate, MIN_LEAD);
  }

  Object.assign(importObject.env, {
    quadrille_sound_wanted: wanted,
    quadrille_sound_write: write,
    quadrille_sound_warn: (pointer, length) =>
      console.warn(new TextDecoder().decode(new Uint8Array(wasm_memory.buffer, pointer >>> 0, length))),
  });
})();
