// The browser's half of live_figure.py.

const RESIZE_PAUSE_MS = 120;
const LOST_REPLY_MS = 5000;

// Keeps one event in flight. A newer drag, tick or size replaces one that is still waiting.
function outbox(model) {
  const waiting = [];
  let inFlight = null;
  let timer;
  const flush = () => {
    clearTimeout(timer);
    inFlight = waiting.shift();
    if (!inFlight) return;
    model.send(inFlight);
    timer = setTimeout(flush, LOST_REPLY_MS);
  };
  model.on("msg:custom", ({ done }) => done === inFlight?.id && flush());
  return (event) => {
    const replaces = ["drag", "tick", "resize"].includes(event.kind);
    const stale = waiting.findIndex(({ kind, name }) => kind === event.kind && name === event.name);
    if (replaces && stale >= 0) waiting.splice(stale, 1);
    waiting.push({ ...event, id: Math.random() });
    if (!inFlight) flush();
  };
}

function append(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function showPicture(model, canvas) {
  const pen = canvas.getContext("2d", { alpha: false });
  let background = null;
  const paint = () => {
    if (!background) return;
    pen.drawImage(background, 0, 0);
    paintFrame(pen, model.get("frame"), model.get("glyphs"));
    canvas.dataset.frames = Number(canvas.dataset.frames ?? 0) + 1;
  };
  const load = async () => {
    const png = model.get("background");
    if (!png?.byteLength) return;
    background = null;
    const bitmap = await createImageBitmap(new Blob([png], { type: "image/png" }));
    if (png !== model.get("background")) return;
    background = bitmap;
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    paint();
  };
  model.on("change:background", load);
  // After the whole message is applied, so that a new background holds the frame back.
  model.on("change:frame", () => queueMicrotask(paint));
  load();
}

function showTable(table, rows) {
  table.hidden = !rows.length;
  table.replaceChildren();
  for (const cells of rows) {
    const row = table.insertRow();
    cells.forEach((text, i) => {
      const cell = append(row, i && row.rowIndex ? "td" : "th");
      cell.textContent = text;
      if (cells.length === 1) cell.colSpan = Math.max(...rows.map(({ length }) => length));
    });
  }
}

function tickWhileAsked(model, stage, post) {
  let frame;
  const tick = (now) => {
    if (!model.get("ticking") || !stage.isConnected) return;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    post({ kind: "tick", seconds: now / 1000, still });
    frame = requestAnimationFrame(tick);
  };
  model.on("change:ticking", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(tick);
  });
}

// Calls back with the stage's width whenever it, or the screen's density, has changed.
function watchSize(stage, report) {
  let last, timer;
  const measure = () => {
    const size = { width: stage.clientWidth, ratio: devicePixelRatio };
    if (!size.width || JSON.stringify(size) === last) return;
    last = JSON.stringify(size);
    report(size);
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(measure, last ? RESIZE_PAUSE_MS : 0);
  };
  const observer = new ResizeObserver(soon);
  observer.observe(stage);
  addEventListener("resize", soon);
  return () => {
    observer.disconnect();
    removeEventListener("resize", soon);
  };
}

function render({ model, el }) {
  const figure = append(el, "figure", "efviz-figure");
  const stage = append(figure, "div", "efviz-stage");
  const canvas = append(stage, "canvas");
  const layer = append(stage, "div", "efviz-targets");
  const caption = append(figure, "figcaption");
  const table = append(append(el, "div", "efviz-table"), "table");
  const notes = append(el, "div");
  const post = outbox(model);
  const targets = new TargetLayer(layer, post);
  const explorer = () => el.closest(".efviz-explorer") ?? el;
  canvas.setAttribute("role", "img");
  layer.setAttribute("role", "group");
  layer.setAttribute("aria-label", "Parts of the picture. Arrow keys move, Enter acts.");
  caption.setAttribute("aria-live", "polite");

  const follow = (name, show) => {
    model.on(`change:${name}`, () => show(model.get(name)));
    show(model.get(name));
  };
  follow("aspect", (aspect) => (stage.style.aspectRatio = aspect));
  follow("targets", (json) => targets.update(JSON.parse(json)));
  follow("table", (rows) => showTable(table, rows));
  follow("notes", (texts) => showNotes(explorer(), notes, texts));
  follow("caption", (text) => {
    caption.textContent = text;
    canvas.setAttribute("aria-label", `${model.get("title")}. ${text}`);
  });
  showPicture(model, canvas);
  tickWhileAsked(model, stage, post);

  // The controls are other widgets, and may arrive after this one.
  const arrivals = new MutationObserver(() => nameSliders(explorer()));
  const unwatch = watchSize(stage, (size) => {
    explorer().setAttribute("role", "group");
    explorer().setAttribute("aria-label", model.get("title"));
    keepKeys(explorer());
    nameSliders(explorer());
    arrivals.observe(explorer(), { childList: true, subtree: true });
    post({ kind: "resize", ...size });
  });
  return () => {
    unwatch();
    arrivals.disconnect();
  };
}

export default { render };
