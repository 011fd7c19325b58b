// The few controls that every tab is built from. Each reads and writes one path of the persona.

import { element } from "../common.js";
import { get, set } from "./state.js";

export const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const hint = (text) => element("p", { className: "hint" }, text);
export const columns = (...children) => element("div", { className: "columns-of-fields" }, ...children);

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", className: "quiet", onclick, ...properties }, label);
}

/** A button that asks for a file, and hands it to `use`. */
export function fileButton(label, use, { accept = "", ...properties } = {}) {
  const picker = element("input", { type: "file", accept, hidden: true });
  picker.onchange = () => use(picker.files[0]).then(() => (picker.value = ""));
  const both = new DocumentFragment();
  both.append(button(label, () => picker.click(), properties), picker);
  return both;
}

export function section(title, about, ...children) {
  const heading = element("header", {}, element("h2", {}, title), about && hint(about));
  return element("section", { className: "panel stack" }, heading, ...children);
}

export function fold(title, ...children) {
  return element("details", {}, element("summary", {}, title), element("div", { className: "stack" }, ...children));
}

/** `within` names the list item that the control is in, for an error about it. */
function labelled(path, label, input, read, { about, within, placeholder = "" }) {
  Object.assign(input, { name: path.join("."), placeholder, oninput: () => set(path, read()) });
  if (within) input.dataset.label = `${within}, ${label.toLowerCase()}`;
  return element("label", {}, element("span", {}, label), input, about && element("small", {}, about));
}

/** A browser turns every line end into \n, so a text's own kind is put back. */
function withLineEndsOf(original, typed) {
  if (typed === original.replaceAll(/\r\n?/g, "\n")) return original;
  return original.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed;
}

function textBox(value, rows) {
  const box = element("textarea", { value, rows, dir: "auto" });
  box.style.setProperty("--rows", rows);
  return box;
}

/** With `isOptional`, an empty text takes its key out of the table. A box wraps a long line, so it is the usual. */
export function text(path, label, { rows = 1, isOneLine = false, isOptional = false, ...options } = {}) {
  const original = get(path) ?? "";
  const box = isOneLine ? element("input", { value: original, dir: "auto", autocomplete: "off" }) : textBox(original, rows);
  const read = () => (isOptional && !box.value ? undefined : withLineEndsOf(original, box.value));
  return labelled(path, label, box, read, options);
}

/** `blank` is what an empty box stands for. Anything mistyped goes as text, so that the server names the field. */
export function number(path, label, options = {}) {
  const input = element("input", { type: "number", step: "any", value: get(path) ?? "" });
  const blank = "blank" in options ? options.blank : "";
  const read = () => (input.value ? input.valueAsNumber : input.validity.badInput ? "?" : blank);
  return labelled(path, label, input, read, options);
}

/** `pairs` holds each value with its words. A stored value that is not among them is offered too. */
export function choice(path, label, pairs, options = {}) {
  const stored = get(path);
  const all = pairs.some(([value]) => value === stored) ? pairs : [...pairs, [stored, String(stored)]];
  const select = element("select", {}, ...all.map(([value, name]) => element("option", { selected: value === stored }, name)));
  return labelled(path, label, select, () => all[select.selectedIndex][0], options);
}

export function tick(path, label) {
  const box = element("input", { type: "checkbox", name: path.join("."), checked: get(path) });
  box.oninput = () => set(path, box.checked);
  return element("label", { className: "check" }, box, label);
}

/** A list of short texts, one to a line. */
export function lines(path, label, { isOptional = false, ...options } = {}) {
  const items = get(path) ?? [];
  if (items.some((item) => /[\r\n]/.test(item))) return list(path, label, "", (item, name) => text(item, name));
  const box = textBox(items.join("\n"), 1);
  const read = () => {
    const typed = box.value.split("\n").filter((line) => line.trim());
    return isOptional && !typed.length ? undefined : typed;
  };
  return labelled(path, label, box, read, options);
}

/** Buttons that move or remove a list's item. `redraw` is given the item's new place, if it has one. */
export function itemButtons(path, index, name, redraw) {
  const without = () => get(path).toSpliced(index, 1);
  const mover = (sign, direction, to) => {
    const move = () => {
      set(path, without().toSpliced(to, 0, get(path)[index]));
      redraw(to);
    };
    return to in get(path) && button(sign, move, { ariaLabel: `Move ${name} ${direction}` });
  };
  const remove = () => {
    set(path, without());
    redraw();
  };
  const remover = button("Remove", remove, { ariaLabel: `Remove ${name}` });
  return element("div", { className: "item-buttons" }, mover("↑", "up", index - 1), mover("↓", "down", index + 1), remover);
}

/** `draw(path, name)` makes one item's controls, and `blank` is what a new one holds. */
export function list(path, noun, blank, draw) {
  const box = element("div", { className: "stack" });
  const add = () => {
    set(path, [...get(path), blank]);
    redraw(get(path).length - 1);
  };
  const adder = button(`+ Add ${noun.toLowerCase()}`, add, { className: "quiet add" });
  const item = (_, index) => {
    const name = `${noun} ${index + 1}`;
    return element("div", { className: "item" }, draw([...path, index], name), itemButtons(path, index, name, redraw));
  };
  const fill = () => box.replaceChildren(...get(path).map(item), adder);
  function redraw(index) {
    fill();
    (box.children[index]?.querySelector("textarea") ?? adder).focus();
  }
  fill();
  return box;
}

/** Something that the persona may or may not have. */
export function optional(path, noun, blank, draw) {
  const box = element("div", { className: "stack" });
  const change = (value) => () => {
    set(path, value);
    fill();
    box.querySelector("[name], button").focus();
  };
  function fill() {
    const [label, value] = get(path) ? [`Remove ${noun}`, undefined] : [`+ Add ${noun}`, blank];
    box.replaceChildren(...(get(path) ? draw() : []), button(label, change(value), { className: "quiet add" }));
  }
  fill();
  return box;
}
