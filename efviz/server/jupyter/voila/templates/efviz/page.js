const KERNEL_CHECK_MS = 10000;

// Voila ends a page's kernel on leaving only if this cookie exists, and never sets it itself.
if (!document.cookie.split("; ").some((cookie) => cookie.startsWith("_xsrf="))) {
  const token = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
  document.cookie = `_xsrf=${token}; path=/; SameSite=Strict`;
}

addEventListener("efviz-live", ({ target }) => {
  const posters = target.closest("[cell-index]")?.querySelectorAll(".efviz-poster") ?? [];
  posters.forEach((poster) => (poster.hidden = true));
});

addEventListener("DOMContentLoaded", () => {
  const heading = document.querySelector("#rendered_cells h1");
  if (heading) document.title = `${heading.firstChild.textContent} · efviz`;
  document.querySelectorAll(".jp-RenderedMarkdown :is(p, li)").forEach(keepStopsWithFormulas);
  const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  mendLinks(baseUrl).catch(console.warn);
  watchKernel(baseUrl, kernelId);
});

// A line may break after any formula, and leave its full stop alone on the next.
function keepStopsWithFormulas(paragraph) {
  for (const node of [...paragraph.childNodes]) {
    if (node.nodeType !== Node.TEXT_NODE || /\$\$|\\\$/.test(node.data)) continue;
    const pieces = node.data.split(/(\$[^$]+\$[.,;:?)]*)/).map((piece, i) => {
      if (i % 2 === 0 || piece.endsWith("$")) return piece;
      return Object.assign(document.createElement("span"), { textContent: piece, style: "white-space: nowrap" });
    });
    node.replaceWith(...pieces);
  }
}

// A hub wants this token even to read.
function ask(address) {
  const token = document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1] ?? "";
  return fetch(address, { headers: { "X-XSRFToken": token } });
}

// A lecturer may have deleted a lesson. Step over it in the footer, and unlink it elsewhere.
async function mendLinks(baseUrl) {
  const folder = location.pathname.slice(`${baseUrl}voila/render/`.length).replace(/[^/]*$/, "");
  const listing = await ask(`${baseUrl}voila/api/contents/${folder}`);
  if (!listing.ok) return;
  const names = (await listing.json()).content.map(({ name }) => name);
  const lessons = names.filter((name) => /^\d\d-/.test(name) && !/\.new\d*\.ipynb$/.test(name));
  for (const link of document.querySelectorAll(".jp-RenderedMarkdown a[href]")) {
    const name = decodeURIComponent(link.getAttribute("href").split(/[?#]/)[0]);
    if (!/^[^/:]+\.ipynb$/.test(name) || names.includes(name)) continue;
    const word = link.previousSibling?.textContent.match(/(Previous|Next): $/)?.[1];
    const other = {
      Previous: lessons.findLast((each) => each < name),
      Next: lessons.find((each) => each > name),
    }[word];
    if (other) Object.assign(link, { href: encodeURIComponent(other), textContent: `Lesson ${parseInt(other)}` });
    else link.replaceWith(word ? "none" : link.textContent);
  }
}

// Tells the explorers when the server or the kernel is gone. Asking does not count as activity.
function watchKernel(baseUrl, kernelId) {
  let wasLost = false;
  setInterval(async () => {
    const reply = await ask(`${baseUrl}api/kernels/${kernelId}?no_track_activity=1`).catch(() => null);
    // A refusal says nothing about the kernel.
    const lost = !reply?.ok && reply?.status !== 403;
    if (lost || wasLost) dispatchEvent(new CustomEvent("efviz-kernel", { detail: { lost } }));
    wasLost = lost;
  }, KERNEL_CHECK_MS);
}
