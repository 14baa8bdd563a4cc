// The big screen. The server draws it; this fits the text to it.

import { onState } from "./live.js";

const STEP = 0.93;
// A word that is still too wide after this many steps is broken across lines.
const STEPS_BEFORE_BREAKING = 8;
// Of a 16:9 screen's height. Smaller text cannot be read across a room, so it is cut off instead.
const SMALLEST = 0.017;
const SMALLEST_PIXELS = 12;

const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);

// Letters reach a little below a tight line, which is no overflow.
function overflows(element) {
  return element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + sizeOf(element) / 5;
}

// Shrinks the text of each element with data-fit until it fits its box. A style sheet cannot know
// how long a name is, or how much of the screen the notices have taken.
function fitText() {
  const smallest = Math.max(SMALLEST * Math.min(innerHeight, (innerWidth * 9) / 16), SMALLEST_PIXELS);
  let elements = [...document.querySelectorAll("[data-fit]")];
  for (const element of elements) Object.assign(element.style, { fontSize: "", overflowWrap: "" });
  for (let step = 0; elements.length; step += 1) {
    if (step === STEPS_BEFORE_BREAKING) for (const element of elements) element.style.overflowWrap = "break-word";
    // Measuring all before changing any makes the browser lay the page out only once a step.
    const tooLarge = elements.filter(overflows).map((element) => [element, sizeOf(element) * STEP]);
    const shrinking = tooLarge.filter(([, size]) => size >= smallest);
    for (const [element, size] of shrinking) element.style.fontSize = `${size}px`;
    // A browser with a minimum font size may refuse, and asking again would never end.
    elements = shrinking.filter(([element, size]) => sizeOf(element) < size + 0.1).map(([element]) => element);
  }
}

onState(fitText);
window.addEventListener("resize", fitText);
