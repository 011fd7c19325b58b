// Requests to Moodring. They outlive a restart or a new session, so that no typed text is lost to one.

import { askForText } from "./dialogs.js";

export const API = "/api/v1/admin";

let csrfToken = document.querySelector("meta[name=csrf-token]").content;
let signingIn;

class Refusal extends Error {
  constructor(status, answer) {
    const { detail = `Moodring answered ${status}. See its log.` } = answer;
    const details = Array.isArray(detail) ? detail : [{ loc: [], msg: detail }];
    super(details.map(({ msg }) => msg).join("\n"));
    this.status = status;
    this.answer = answer;
    this.problems = details.map(({ loc, msg }) => ({ field: loc.slice(1).join("."), msg }));
  }
}

/** A file is sent as it is, and anything else as JSON. */
async function send(method, address, body) {
  const isJson = body && !(body instanceof Blob);
  const headers = {
    "X-CSRF-Token": csrfToken,
    "Content-Type": isJson ? "application/json" : "application/octet-stream",
  };
  const response = await fetch(address, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new Refusal(0, { detail: "Moodring does not answer. Check that it is running, and try again." });
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

/** Another tab may have signed in since this page was loaded, which changes the CSRF token. */
export async function callInSession(method, address, body) {
  try {
    return await send(method, address, body);
  } catch (refusal) {
    if (refusal.status !== 403) throw refusal;
    csrfToken = (await send("GET", "/session")).csrf_token;
    return send(method, address, body);
  }
}

function signInAgain() {
  signingIn ??= askForText({
    title: "Sign in again",
    body: "Your session has ended, as it does when Moodring restarts. Nothing on this page is lost.",
    label: "Admin token",
    type: "password",
    action: "Sign in",
    use: (token) => send("POST", "/sign-in/again", { token }),
  }).finally(() => (signingIn = undefined));
  return signingIn;
}

export async function call(method, address, body) {
  try {
    return await callInSession(method, address, body);
  } catch (refusal) {
    if (refusal.status !== 401) throw refusal;
    if (!(await signInAgain())) throw new Refusal(401, { detail: "You are signed out. Try again to sign in." });
    return callInSession(method, address, body);
  }
}
