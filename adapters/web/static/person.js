import { attempt, call, onSubmit } from "./common.js";

const form = document.querySelector("#step-in");

async function change(method, ending) {
  await call(method, form.dataset.address + ending);
  location.assign(location.pathname);
}

if (form) {
  onSubmit(form, () => change("PUT", `?score=${form.elements.score.valueAsNumber}`));
  form.querySelector("#reset").addEventListener("click", () => {
    if (confirm("Erase this person's score, intimacy, history and facts with this persona? It cannot be undone.")) {
      attempt(form, () => change("POST", "/reset"));
    }
  });
}
