// What every page's script shares. Text goes into a page only through textContent.

export const API = "/api/v1/admin";

class Refusal extends Error {
  constructor(detail) {
    const problems = Array.isArray(detail) ? detail : [{ loc: [], msg: detail }];
    const fields = problems.map(({ loc }) => loc.slice(1).join("."));
    super(problems.map(({ msg }, index) => (fields[index] ? `${fields[index]}: ${msg}` : msg)).join("\n"));
    this.fields = fields;
  }
}

/** A file is sent as it is, and anything else as JSON. */
export async function call(method, address, body) {
  const isJson = body && !(body instanceof Blob);
  const headers = {
    "X-CSRF-Token": document.querySelector("meta[name=csrf-token]").content,
    "Content-Type": isJson ? "application/json" : "application/octet-stream",
  };
  const response = await fetch(address, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new Refusal("Moodring does not answer. Check that it is running, and try again.");
  });
  if (response.status === 401) throw new Refusal("You are signed out. Sign in from another tab, then reload.");
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(answer.detail ?? `Moodring answered ${response.status}. See its log.`);
  return answer;
}

export function tell(form, words, isBad = false) {
  const notice = form.querySelector(".notice");
  notice.textContent = words;
  notice.hidden = !words;
  notice.classList.toggle("bad", isBad);
}

/** Run one of a form's actions at a time, and show any refusal beside what was typed. */
export async function attempt(form, action) {
  if (form.ariaBusy === "true") return;
  const buttons = form.querySelectorAll("button");
  form.ariaBusy = "true";
  for (const button of buttons) button.disabled = true;
  for (const input of form.elements) input.ariaInvalid = null;
  tell(form, "");
  try {
    await action();
  } catch (error) {
    tell(form, error.message, true);
    const wrong = (error.fields ?? []).map((name) => form.elements[name]).filter(Boolean);
    for (const input of wrong) input.ariaInvalid = "true";
    wrong[0]?.focus();
  } finally {
    form.ariaBusy = "false";
    for (const button of buttons) button.disabled = false;
  }
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, action);
  });
}

export function dropMissingAvatars() {
  for (const image of document.querySelectorAll(".avatar img")) {
    image.addEventListener("error", () => image.remove());
    if (image.complete && !image.naturalWidth) image.remove();
  }
}

dropMissingAvatars();
document.querySelector("#sign-out").addEventListener("click", () => {
  call("POST", "/sign-out").finally(() => location.assign("/sign-in"));
});
