// Unsaved work. The browser keeps it, so that it outlives a crash and the Playground can try it.

const PREFIX = "moodring:draft:";

let hasUnsaved = () => false;

/** False when the browser has no room for it. An older draft then goes too, so that it is not taken for this one. */
export function keepDraft(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    dropDraft(key);
    return false;
  }
}

export function draftOf(key) {
  return JSON.parse(localStorage.getItem(PREFIX + key));
}

export function dropDraft(key) {
  localStorage.removeItem(PREFIX + key);
}

/** While `isUnsaved()` holds, leaving the page or signing out asks first. */
export function guardUnsaved(isUnsaved) {
  hasUnsaved = isUnsaved;
}

export function isAnythingUnsaved() {
  return hasUnsaved();
}

/** Leave without asking, because they have been asked, or the draft goes with them. */
export function leaveFor(address) {
  const guard = hasUnsaved;
  hasUnsaved = () => false;
  addEventListener("pagehide", () => (hasUnsaved = guard), { once: true });
  location.assign(address);
}

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
