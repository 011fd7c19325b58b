// What runs on every page, and the helpers that every page's script uses.

import { callInSession } from "./api.js";
import { ask } from "./dialogs.js";
import { isAnythingUnsaved, leaveFor } from "./drafts.js";

export { API, call } from "./api.js";
export { element } from "./elements.js";
export { attempt, onSubmit, showRefusal, tell } from "./forms.js";

export function dropMissingAvatars() {
  for (const image of document.querySelectorAll(".avatar img")) {
    image.addEventListener("error", () => image.remove());
    if (image.complete && !image.naturalWidth) image.remove();
  }
}

async function signOut() {
  const question = { title: "Sign out without saving?", body: "This page has changes that are not saved." };
  if (isAnythingUnsaved() && !(await ask({ ...question, choices: { yes: "Sign out" }, isRisky: true }))) return;
  try {
    await callInSession("POST", "/sign-out");
  } catch (refusal) {
    if (refusal.status !== 401) return ask({ title: "You are still signed in", body: refusal.message, cancel: "Close" });
  }
  leaveFor("/sign-in");
}

dropMissingAvatars();
document.querySelector("#sign-out").addEventListener("click", signOut);
