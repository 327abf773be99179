// Shows a notebook one slide at a time. Each heading starts a slide, and a fold-out is its answer.

addEventListener("DOMContentLoaded", () => {
  document.body.classList.add("efviz-projection");
  const page = document.querySelector("#rendered_cells > div");
  const slides = [];
  for (const cell of page.querySelectorAll(":scope > [cell-index]")) {
    if (cell.querySelector("h1, h2") || !slides.length) {
      slides.push(page.appendChild(document.createElement("section")));
    }
    slides.at(-1).append(cell);
  }

  const bar = page.appendChild(Object.assign(document.createElement("nav"), { ariaLabel: "Slides" }));
  const add = (tag, properties) => bar.appendChild(Object.assign(document.createElement(tag), properties));
  add("button", { textContent: "◂", ariaLabel: "Previous slide", onclick: () => show(current - 1) });
  const counter = add("span", { role: "status" });
  add("button", { textContent: "▸", ariaLabel: "Next slide", onclick: () => show(current + 1) });

  let current = 0;
  function show(wanted) {
    current = Math.min(Math.max(wanted, 0), slides.length - 1);
    slides.forEach((slide, i) => (slide.inert = i !== current));
    counter.textContent = `${current + 1} / ${slides.length}`;
    history.replaceState(null, "", `#${current + 1}`);
  }
  show((parseInt(location.hash.slice(1)) || 1) - 1);

  const actions = {
    PageDown: () => show(current + 1),
    PageUp: () => show(current - 1),
    // A presenter's remote sends this from its "blank screen" button.
    ".": () => slides[current].querySelector("summary")?.click(),
  };
  const onKey = (event) => {
    if (!actions[event.key] || (event.key === "." && event.target.matches("input"))) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  };
  // Before a slider can take PageDown for itself.
  addEventListener("keydown", onKey, true);
  addEventListener("efviz-linked", ({ target }) => show(slides.indexOf(target.closest("section"))));
});
