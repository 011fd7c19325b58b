// A text box with line numbers, whose lines can be marked and gone to.

import { element } from "../elements.js";

// Past this, a pasted text would freeze the page. Its lines still take up their room.
const MAX_NUMBERED = 5000;

export class CodeBox {
  constructor(frame) {
    this.input = frame.querySelector("textarea");
    this.lines = frame.querySelector(".lines");
    this.input.addEventListener("input", () => this.#draw());
    this.input.addEventListener("keydown", (event) => this.#keepIndentation(event));
  }

  get text() {
    return this.input.value;
  }

  set text(text) {
    this.input.value = text;
    this.#draw();
  }

  mark(numbers) {
    for (const line of this.lines.querySelectorAll(".wrong")) line.classList.remove("wrong");
    for (const number of numbers) this.#line(number).classList.add("wrong");
    this.input.ariaInvalid = numbers.length ? "true" : null;
  }

  goTo(number) {
    const lines = this.text.split("\n").slice(0, number);
    const end = lines.join("\n").length;
    this.input.focus({ preventScroll: true });
    this.input.setSelectionRange(end, end);
    const [frame, line] = [this.lines.parentElement, this.#line(number)];
    frame.scrollTop += line.getBoundingClientRect().top - frame.getBoundingClientRect().top - frame.clientHeight / 2;
    line.scrollIntoView({ block: "nearest" });
  }

  #line(number) {
    return this.lines.children[number - 1] ?? this.lines.lastElementChild;
  }

  #draw() {
    const texts = this.text.split("\n");
    if (texts.length > MAX_NUMBERED) texts.push(texts.splice(MAX_NUMBERED - 1).join("\n"));
    while (this.lines.childElementCount > texts.length) this.lines.lastElementChild.remove();
    const drawn = [...this.lines.children];
    texts.forEach((text, index) => {
      const line = drawn[index] ?? this.lines.appendChild(element("div"));
      if (line.textContent !== text) line.textContent = text;
    });
    this.input.scrollTop = 0; // it scrolled to the caret before the new line had made room
  }

  /** Tab is left alone, so that the keyboard can leave the box. */
  #keepIndentation(event) {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    const [indentation] = this.text.slice(0, this.input.selectionStart).split("\n").at(-1).match(/^ */);
    // Unlike setting the value, this can be undone.
    if (indentation && document.execCommand("insertText", false, `\n${indentation}`)) event.preventDefault();
  }
}
