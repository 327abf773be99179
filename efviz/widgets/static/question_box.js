// The browser's half of question_box.py.

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function render({ model, el }) {
  const form = append(el, "form", { className: "efviz-card efviz-question" });
  // JupyterLab takes bare keys for its own commands, unless an element opts out.
  form.dataset.lmSuppressShortcuts = "true";
  const fields = append(form, "fieldset");
  const legend = append(fields, "legend");
  append(legend, "span", { className: "efviz-kicker", textContent: model.get("heading") });
  append(legend, "span", { textContent: model.get("prompt") });
  for (const value of model.get("options")) {
    const label = append(fields, "label", { className: "efviz-option" });
    append(label, "input", { type: "radio", name: "answer", value });
    append(label, "span", { textContent: value });
  }
  const row = append(fields, "div", { className: "efviz-answer" });
  if (model.get("typed")) {
    const label = append(row, "label", { textContent: "Your answer " });
    append(label, "input", { type: "text", name: "answer", autocomplete: "off", maxLength: 100 });
  }
  append(row, "button", { textContent: "Check" });
  const feedback = append(form, "p", { className: "efviz-feedback" });
  feedback.setAttribute("role", "status");

  form.onsubmit = (event) => {
    event.preventDefault();
    feedback.textContent = "";
    model.send({ answer: new FormData(form).get("answer") ?? "" });
  };
  const showVerdict = () => {
    const { correct, feedback: text } = model.get("verdict");
    if (!text) return;
    feedback.dataset.correct = correct;
    feedback.textContent = `${correct ? "✓ Right." : "✗ Not yet."} ${text}`;
  };
  model.on("change:verdict", showVerdict);
  showVerdict();
}

export default { render };
