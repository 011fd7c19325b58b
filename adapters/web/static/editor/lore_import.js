// Adding the lore of a card, or of a world-info file, to this persona.

import { attempt, tell } from "../common.js";
import { importInto } from "../importing.js";
import { fileButton } from "./controls.js";
import { showAgain } from "./manage.js";
import { settleUnsaved } from "./saving.js";
import { form, id } from "./state.js";

async function addLoreOf(file) {
  if (!(await settleUnsaved())) return;
  const answer = await importInto(file, id);
  if (!answer) return;
  if (answer.outcome === "unchanged") return tell(form, `Already here: ${answer.label} has all of that.`);
  const leftOut = answer.left_out.map((thing) => `\nNot carried over: ${thing}`).join("");
  await showAgain(`Added from ${file.name}, and saved. The history can undo it.${leftOut}`);
}

export const loreImporter = () => fileButton("Add from a card or lorebook", (file) => attempt(form, () => addLoreOf(file)));
