// Times a slider against the picture that follows it. `sliders.py` loads this before the page.

window.meter = {
  paints: [],
  pause: (ms) => new Promise((resume) => setTimeout(resume, ms)),

  // A picture counts as shown in the first task after the screen's next refresh.
  notePicture() {
    if (meter.awaitingRefresh) return;
    meter.awaitingRefresh = true;
    requestAnimationFrame(() => {
      meter.awaitingRefresh = false;
      scheduler.postTask(() => meter.paints.push(performance.now()), { priority: "user-blocking" });
    });
  },

  async paintsUntilQuiet(quietMs) {
    const deadline = performance.now() + 30000;
    while (!meter.paints.length || performance.now() - meter.paints.at(-1) < quietMs) {
      if (performance.now() > deadline) throw new Error("The picture did not follow the slider.");
      await meter.pause(25);
    }
    return meter.paints.splice(0);
  },

  // Milliseconds from each key press to its picture, there and back where the track has room.
  async steps(handle, count) {
    const delays = [];
    const keys = ["ArrowRight", "ArrowLeft"];
    if (handle.ariaValueMax - handle.ariaValueNow < handle.ariaValueNow) keys.reverse();
    const reach = Math.min(4, Math.floor(handle.ariaValueMax / 2));
    for (let i = 0; i < count; i++) {
      await meter.pause(50 + 17 * Math.random());
      meter.paints = [];
      const pressed = performance.now();
      const key = keys[Math.floor(i / reach) % 2];
      handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      delays.push((await meter.paintsUntilQuiet(80))[0] - pressed);
    }
    return delays;
  },

  // Two seconds of mouse moves at 60 a second, towards the far end of the track.
  async drag(handle) {
    const track = handle.closest(".noUi-base").getBoundingClientRect();
    const { left, right, top } = handle.getBoundingClientRect();
    const from = (left + right) / 2;
    const to = from - track.left < track.right - from ? track.right - 4 : track.left + 4;
    const mouse = (type, share) => {
      const place = { clientX: from + share * (to - from), clientY: top + 4 };
      handle.dispatchEvent(new MouseEvent(type, { ...place, bubbles: true, buttons: 1 }));
    };
    meter.paints = [];
    const grabbed = performance.now();
    let moved = grabbed;
    mouse("mousedown", 0);
    for (let i = 1; i <= 120; i++) {
      await meter.pause(grabbed + (i * 1000) / 60 - performance.now());
      const [before, now] = [handle.ariaValueNow, performance.now()];
      mouse("mousemove", i / 120);
      if (handle.ariaValueNow !== before) moved = now;
    }
    mouse("mouseup", 1);
    const released = performance.now();
    await meter.pause(1500);
    const paints = await meter.paintsUntilQuiet(1500);
    const shown = paints.filter((time) => time <= released).length;
    return { rate: (1000 * shown) / (released - grabbed), lag: paints.at(-1) - moved };
  },
};

document.addEventListener("load", ({ target }) => target.tagName === "IMG" && meter.notePicture(), true);
new MutationObserver(meter.notePicture).observe(document, { subtree: true, attributeFilter: ["data-frames"] });
