// Writes out one point of a chart beneath it. A finger, a mouse or the arrow keys choose which.

import { element } from "./elements.js";

/** Each of the figure's circles holds its words in a `<title>`. */
export function addReadout(figure) {
  const points = [...figure.querySelectorAll("circle")];
  if (!points.length) return;
  const drawing = figure.querySelector("svg");
  const readout = element("p", { className: "readout", ariaLive: "polite" }, "Tap the chart to read a point.");
  let chosen = points.length;

  function choose(index) {
    points[chosen]?.classList.remove("chosen");
    chosen = Math.max(0, Math.min(index, points.length - 1));
    points[chosen].classList.add("chosen");
    readout.textContent = points[chosen].textContent;
  }

  function chooseNearest({ clientX }) {
    const x = clientX - drawing.getBoundingClientRect().left;
    const distances = points.map((point) => Math.abs(point.cx.baseVal.value - x));
    choose(distances.indexOf(Math.min(...distances)));
  }

  drawing.tabIndex = 0;
  drawing.addEventListener("pointerdown", chooseNearest);
  drawing.addEventListener("pointermove", chooseNearest);
  drawing.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) choose(chosen + step);
  });
  figure.after(readout);
}
