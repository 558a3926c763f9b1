// A button that only screen readers find is brought out for the length of an action, so that it takes a real, checked click.

import { isReadersButton } from '../see/canvas_layers.js';

/** @type {Animation | null} */
let placing = null;

/** @param {Element} element */
export function bringOut(element) {
  if (!isReadersButton(element)) return;
  putBack();
  const { x, y } = element.getBoundingClientRect();
  // An animation changes no attribute, which the page would have to be given back.
  const out = { translate: `${12 - x}px ${12 - y}px`, scale: '20', zIndex: '2147483647', clip: 'auto', clipPath: 'none' };
  placing = element.animate([out, out], { duration: 30_000 });
}

export function putBack() {
  placing?.cancel();
  placing = null;
}
