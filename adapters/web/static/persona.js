import { call, onSubmit, tell } from "./common.js";

const form = document.querySelector("#edit");

function valueOf(input) {
  // A number that is missing or mistyped goes as text, so that the server names the field.
  return input.type === "number" && input.value ? input.valueAsNumber : input.value;
}

onSubmit(form, async () => {
  const edit = { moods: {}, temperament: {}, tastes: {} };
  for (const input of form.querySelectorAll("[name]")) {
    const [section, name] = input.name.split(/\.(.*)/);
    if (!name) edit[section] = valueOf(input);
    else if (input.value || input.required || input.validity.badInput) edit[section][name] = valueOf(input);
  }
  await call("PATCH", form.dataset.address, edit);
  tell(form, "Saved. The next reply uses it.");
});
form.addEventListener("input", () => tell(form, ""));
