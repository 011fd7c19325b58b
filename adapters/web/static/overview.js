// Keeps the Overview current. It fetches its own page, and swaps only the parts that have changed.

const REFRESH_MS = 10_000;

const stale = document.querySelector("#stale");
const liveParts = (page) => [...page.querySelectorAll("[data-live]")];
// As the server sent them, since a reader who opens a list changes the part's own HTML.
const sent = new Map(liveParts(document).map((part) => [part.id, part.outerHTML]));
const opened = new Map();
let updatedAt = new Date();
let timer;

function holdsSelection(part) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(part, true);
}

function swap(part, fresh) {
  const controls = (within) => [...within.querySelectorAll("a, summary")];
  const focused = controls(part).indexOf(document.activeElement);
  sent.set(part.id, fresh.outerHTML);
  for (const list of fresh.querySelectorAll("details")) list.open = opened.get(list.id) ?? list.open;
  part.replaceWith(fresh);
  controls(fresh)[focused]?.focus({ preventScroll: true });
}

function show(page) {
  for (const fresh of liveParts(page)) {
    const part = document.getElementById(fresh.id);
    const isNews = fresh.dataset.status !== part.dataset.status;
    if (isNews) document.querySelector("#news").textContent = fresh.querySelector("h2").textContent;
    if (isNews || (fresh.outerHTML !== sent.get(part.id) && !holdsSelection(part))) swap(part, fresh);
  }
  document.title = page.title;
}

/** Why the page could not be brought up to date, or "" if it was. */
async function update() {
  const response = await fetch(location.href, { cache: "no-store", signal: AbortSignal.timeout(3 * REFRESH_MS) });
  if (response.redirected || response.status === 401) return "You are signed out. Reload the page to sign in.";
  if (response.status === 503) return "The database is not available, so nobody is getting replies.";
  if (!response.ok) return `Moodring answered ${response.status}. See its log.`;
  show(new DOMParser().parseFromString(await response.text(), "text/html"));
  updatedAt = new Date();
  return "";
}

async function refresh() {
  if (!document.hidden) {
    const problem = await update().catch(() => "Moodring does not answer. Check that it is running.");
    const words = `${problem} What follows is from ${updatedAt.toISOString().slice(11, 16)} UTC.`;
    if (problem && stale.textContent !== words) stale.textContent = words;
    stale.hidden = !problem;
  }
  clearTimeout(timer);
  timer = setTimeout(refresh, REFRESH_MS);
}

document.addEventListener("click", ({ target }) => {
  const list = target.closest("summary")?.parentElement;
  if (list) opened.set(list.id, !list.open);
});
document.addEventListener("visibilitychange", refresh);
timer = setTimeout(refresh, REFRESH_MS);
