// Questions that wait for an answer.

import { element } from "./elements.js";
import { onSubmit } from "./forms.js";

function openDialog(title, body, ...rest) {
  const words = typeof body === "string" ? element("p", {}, body) : body;
  const form = element("form", { className: "stack", method: "dialog" }, element("h2", {}, title), words, ...rest);
  const dialog = element("dialog", { className: "panel", ariaLabel: title }, form);
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve)).then(() => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, form, closed };
}

function actions(buttons, cancel) {
  const back = element("button", { type: "button", className: "quiet" }, cancel);
  back.addEventListener("click", () => back.closest("dialog").close());
  return element("div", { className: "actions" }, ...buttons, back);
}

/**
 * `body` is text or an element. `choices` maps each key to its button's words, and the first is the usual one.
 * Resolves to the chosen key, or to null.
 */
export async function ask({ title, body, choices = {}, cancel = "Cancel", isRisky = false }) {
  const usual = isRisky ? "danger" : "";
  const buttons = Object.entries(choices).map(([value, words], index) =>
    element("button", { value, className: index ? "quiet" : usual }, words),
  );
  const { dialog, closed } = openDialog(title, body, actions(buttons, cancel));
  if (isRisky) dialog.querySelector(".actions > :last-child").focus();
  await closed;
  return dialog.returnValue || null;
}

/** Resolves to what `use` makes of the text, or to null. If `use` is refused, the dialog stays open and says why. */
export async function askForText({ title, body, label, value = "", type = "text", action, use = (text) => text }) {
  const input = element("input", { name: "name", type, value, required: true, autocomplete: "off" });
  const { dialog, form, closed } = openDialog(
    title,
    body,
    element("label", {}, label, input),
    element("p", { className: "notice", role: "alert", hidden: true }),
    actions([element("button", {}, action)], "Cancel"),
  );
  let result = null;
  input.select();
  onSubmit(form, async () => {
    result = await use(input.value);
    dialog.close();
  });
  await closed;
  return result;
}

/** Each change has a `label`, and the text `before` and `after`. */
export function changeList(changes, [beforeName, afterName] = ["Now", "After"]) {
  const side = (kind, name, text) =>
    element("dd", { className: kind }, element("small", {}, name), element("div", { dir: "auto" }, text || "(nothing)"));
  const rows = changes.map(({ label, before, after }) =>
    element("div", {}, element("dt", {}, label), side("was", beforeName, before), side("becomes", afterName, after)),
  );
  return element("dl", { className: "changes" }, ...rows);
}
