// Unsaved work. The browser keeps it, so that it outlives a crash and the Playground can try it.
// Two tabs may be editing one thing, so each draft has a slot of its own, and a page replaces only the one it holds.

const prefixOf = (key) => `moodring:draft:${key}/`;
const heldSlots = new Map();

let hasUnsaved = () => false;

/** The one that this tab last wrote, or else the newest. */
function slotOf(key) {
  const slots = Object.keys(localStorage).filter((slot) => slot.startsWith(prefixOf(key)));
  return slots.find((slot) => slot === sessionStorage.getItem(prefixOf(key))) ?? slots.sort().at(-1);
}

export function draftOf(key) {
  return JSON.parse(localStorage.getItem(slotOf(key)));
}

/** As `draftOf`, for the page that goes on with it. */
export function resumeDraft(key) {
  heldSlots.set(key, slotOf(key));
  return draftOf(key);
}

/** False when the browser has no room for it. The one it replaces goes even so, or it would be taken for this one. */
export function keepDraft(key, value) {
  const text = JSON.stringify(value);
  try {
    if (text !== localStorage.getItem(heldSlots.get(key))) {
      dropDraft(key);
      heldSlots.set(key, `${prefixOf(key)}${Date.now()}/${Math.random()}`);
      localStorage.setItem(heldSlots.get(key), text);
    }
    sessionStorage.setItem(prefixOf(key), heldSlots.get(key));
    return true;
  } catch {
    return false;
  }
}

export function dropDraft(key) {
  localStorage.removeItem(heldSlots.get(key));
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
