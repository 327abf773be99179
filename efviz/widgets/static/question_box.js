// The browser's half of question_box.py.

function render({ model, el }) {
  const card = append(el, "div", { className: "efviz-card efviz-question" });
  keepKeys(card);
  const form = append(card, "form");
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
  answersPanel(card, model.get("on_binder"));

  form.onsubmit = (event) => {
    event.preventDefault();
    feedback.textContent = "";
    model.send({ answer: new FormData(form).get("answer") ?? "" });
  };
  const showVerdict = () => {
    const { correct, answer, feedback: text } = model.get("verdict");
    if (!text) return;
    const kept = !answer || storeAnswers({ [model.get("name")]: { answer, correct } });
    const warning = kept ? "" : " This browser keeps nothing, so save your answers to a file.";
    feedback.dataset.correct = correct;
    feedback.textContent = `${correct ? "✓ Right." : "✗ Not yet."} ${text}${warning}`;
  };
  model.on("change:verdict", showVerdict);

  // The kernel judges a stored answer afresh, so a stored mark is never trusted.
  const restore = () => {
    const { answer } = storedAnswers().answers[model.get("name")] ?? {};
    if (!answer) return;
    if (form.elements.answer) form.elements.answer.value = answer;
    model.send({ answer });
  };
  restore();
  addEventListener("efviz-answers-loaded", restore);
  return () => removeEventListener("efviz-answers-loaded", restore);
}

export default { render };
