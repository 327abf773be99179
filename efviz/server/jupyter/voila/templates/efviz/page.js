// Voila ends a page's kernel on leaving only if this cookie exists, and never sets it itself.
if (!document.cookie.split("; ").some((cookie) => cookie.startsWith("_xsrf="))) {
  const token = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
  document.cookie = `_xsrf=${token}; path=/; SameSite=Strict`;
}

addEventListener("DOMContentLoaded", () => {
  const heading = document.querySelector("#rendered_cells h1");
  if (heading) document.title = `${heading.firstChild.textContent} · efviz`;
});
