// Small tools for the other scripts. Text only ever enters a page as textContent.

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function download(name, contents, type) {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// JupyterLab takes bare keys for its own commands, unless an element opts out.
function keepKeys(element) {
  element.dataset.lmSuppressShortcuts = "true";
}
