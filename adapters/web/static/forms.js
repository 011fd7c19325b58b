// Running a form's actions, and saying what went wrong beside what was typed.

export function tell(form, words, isBad = false) {
  const notice = form.querySelector(".notice[role]") ?? form.querySelector(".notice");
  notice.textContent = words;
  notice.hidden = !words;
  notice.classList.toggle("bad", isBad);
}

/** For `keys.2`, the input named `keys` will do. */
function inputFor(form, field) {
  if (!field) return null;
  return form.querySelector(`[name="${CSS.escape(field)}"]`) ?? inputFor(form, field.split(".").slice(0, -1).join("."));
}

function labelOf(input) {
  const words = [...(input.labels?.[0]?.childNodes ?? [])].find((node) => node.textContent.trim());
  return input.dataset.label ?? input.ariaLabel ?? words?.textContent.trim();
}

/** A page that keeps inputs in tabs listens for `reveal`. */
export function reveal(input) {
  for (let around = input; around; around = around.parentElement) if (around.matches("details")) around.open = true;
  input.dispatchEvent(new Event("reveal", { bubbles: true }));
  input.focus();
}

export function showRefusal(form, refusal) {
  const problems = refusal.problems ?? [{ field: "", msg: refusal.message }];
  const inputs = problems.map(({ field }) => inputFor(form, field));
  const lines = problems.map(({ field, msg }, index) => {
    const label = (inputs[index] && labelOf(inputs[index])) || field.replaceAll(/[._]/g, " ");
    return label ? `${label}: ${msg}` : msg;
  });
  tell(form, [...new Set(lines)].join("\n"), true);
  const wrong = inputs.filter(Boolean);
  for (const input of wrong) input.ariaInvalid = "true";
  if (wrong.length) reveal(wrong[0]);
}

/** Run one of a form's actions at a time. */
export async function attempt(form, action) {
  if (form.ariaBusy === "true") return;
  const buttons = form.querySelectorAll("button:enabled");
  const focused = document.activeElement;
  form.ariaBusy = "true";
  for (const button of buttons) button.disabled = true;
  for (const input of form.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
  tell(form, "");
  try {
    await action();
  } catch (error) {
    showRefusal(form, error);
  } finally {
    form.ariaBusy = "false";
    for (const button of buttons) button.disabled = false;
    if (document.activeElement === document.body) focused.focus({ preventScroll: true });
  }
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, action);
  });
}
