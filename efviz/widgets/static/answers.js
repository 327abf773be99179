// A learner's answers. They stay in this browser, and can be saved to a file and loaded again.
// The store and the file have one format, which exercises/marking.py reads.

const STORE = "efviz-answers";
const VERSION = 1;
const LARGEST_FILE = 2e6;

function parseAnswers(text) {
  let sheet;
  try {
    sheet = JSON.parse(text);
  } catch {
    throw new Error("It is damaged, or is not a file of efviz answers.");
  }
  if (sheet?.format !== STORE) throw new Error("It is not a file of efviz answers.");
  if (sheet.version > VERSION) throw new Error("It was saved by a newer version of efviz.");
  const whole = (entry) => typeof entry?.answer === "string";
  if (sheet.version !== VERSION || !sheet.answers || !Object.values(sheet.answers).every(whole)) {
    throw new Error("It is damaged.");
  }
  return { ...sheet, name: String(sheet.name ?? "") };
}

function storedAnswers() {
  try {
    return parseAnswers(localStorage.getItem(STORE));
  } catch {
    return window.efvizUnstored ?? { format: STORE, version: VERSION, name: "", answers: {} };
  }
}

// A right answer is never replaced by a wrong one. Returns whether the browser kept them.
function storeAnswers(answers, name) {
  const sheet = storedAnswers();
  for (const [id, entry] of Object.entries(answers)) {
    if (entry.correct || !sheet.answers[id]?.correct) sheet.answers[id] = entry;
  }
  sheet.name = name ?? sheet.name;
  try {
    const before = localStorage.getItem(STORE);
    // What this version cannot read is put aside, not overwritten.
    if (before && !before.includes(`"version":${VERSION},`)) localStorage.setItem(`${STORE}-unread`, before);
    localStorage.setItem(STORE, JSON.stringify(sheet));
    return true;
  } catch {
    window.efvizUnstored = sheet;
    return false;
  }
}

function answersPanel(parent, onBinder) {
  const panel = append(parent, "details", { className: "efviz-answers" });
  append(panel, "summary", { textContent: `Save or load your answers${onBinder ? " (Binder forgets)" : ""}` });
  const textContent = onBinder
    ? "Binder wipes a server after 10 idle minutes, and the next may have another address, where " +
      "this browser has no answers. Save them to a file before you pause."
    : "Your answers to all lessons stay in this browser. Save them to hand in, or to move them.";
  append(panel, "p", { textContent });
  const row = append(panel, "div", { className: "efviz-answer" });
  const name = append(append(row, "label", { textContent: "Your name " }), "input", { type: "text" });
  const picker = append(row, "input", { type: "file", accept: ".json", hidden: true });
  const save = append(row, "button", { textContent: "Save file" });
  append(row, "button", { textContent: "Load file", onclick: () => picker.click() });
  const status = append(panel, "p", { role: "status" });
  const count = (answers) => `${Object.keys(answers).length} answer`.replace(/^(?!1 ).*/, "$&s");

  panel.ontoggle = () => (name.value ||= storedAnswers().name);
  save.onclick = () => {
    if (!name.value.trim()) return void (status.textContent = "Type your name first.");
    storeAnswers({}, name.value.trim());
    const sheet = { ...storedAnswers(), saved: new Date().toISOString() };
    const stem = sheet.name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    download(`efviz-answers-${stem}.json`, JSON.stringify(sheet, null, 1), "application/json");
    status.textContent = `Saved ${count(sheet.answers)}.`;
  };
  picker.onchange = async () => {
    const [file] = picker.files;
    try {
      const sheet = parseAnswers(file.size > LARGEST_FILE ? "" : await file.text());
      storeAnswers(sheet.answers, sheet.name);
      name.value = sheet.name;
      status.textContent = `Loaded ${count(sheet.answers)}.`;
      dispatchEvent(new Event("efviz-answers-loaded"));
    } catch ({ message }) {
      status.textContent = `${file.name} was not loaded. ${message} Your answers are unchanged.`;
    }
    picker.value = "";
  };
}
