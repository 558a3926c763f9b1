// What a page shows, found without any of Berth's code, and how much of it a snapshot lacks.

/** @typedef {{text: string, pieces: string[], controls: {link: boolean, label: string, html: string}[]}} Survey */

/**
 * Runs in the page.
 * @returns {Survey}
 */
export function survey() {
  const CONTROLS = `a[href], button, input, select, textarea, summary, [contenteditable=""], [contenteditable=true],
    [role=button], [role=link], [role=checkbox], [role=radio], [role=tab], [role=menuitem], [role=switch]`;

  /**
   * @param {Element} element
   * @param {DOMRect} box of the element, or of text in it
   */
  function shown(element, box) {
    let boxed = element;
    while (getComputedStyle(boxed).display === "contents" && boxed.parentElement) boxed = boxed.parentElement;
    if (!boxed.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    if (box.width < 2 || box.height < 2 || box.right + scrollX <= 0 || box.bottom + scrollY <= 0) return false;
    for (let outer = boxed; outer !== document.body && outer.parentElement; outer = outer.parentElement) {
      const { overflow, display } = getComputedStyle(outer);
      const clips = overflow !== "visible" && display !== "inline" && display !== "contents";
      if (clips && Math.min(outer.clientWidth, outer.clientHeight) < 2) return false;
    }
    return true;
  }

  /**
   * The text in a select is its options', and that in a control around others is theirs.
   * @param {Element} element
   */
  const hasOwnText = (element) => !element.matches("select") && !element.querySelector(CONTROLS);

  const pieces = [];
  const range = document.createRange();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (!node.nodeValue?.trim() || !node.parentElement) continue;
    range.selectNodeContents(node);
    if (shown(node.parentElement, range.getBoundingClientRect())) pieces.push(node.nodeValue);
  }
  const controls = [...document.querySelectorAll(CONTROLS)]
    .filter((element) => shown(element, element.getBoundingClientRect()))
    .map((element) => ({
      label: hasOwnText(element) ? /** @type {HTMLElement} */ (element).innerText ?? "" : "",
      link: element.matches("a[href]:not([role]), [role=link]"),
      html: element.outerHTML.slice(0, 160),
    }));
  return { text: document.body.innerText.replace(/\s*\n\s*/g, "\n").replace(/[^\S\n]+/g, " "), pieces, controls };
}

/**
 * Letters and digits only, since a snapshot adds punctuation and changes spacing.
 * @param {string} text
 */
const squeeze = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

const REF = /\]\(e\d+\)|\[e\d+\]/g;

/**
 * A piece of text must be in the snapshot as many times as it is on the page.
 * @param {string[]} pieces
 * @param {string} snapshot
 */
function missingText(pieces, snapshot) {
  const all = squeeze(snapshot.replace(REF, ""));
  /** @type {Map<string, number>} */
  const searchFrom = new Map();
  return pieces.filter((piece) => {
    const wanted = squeeze(piece);
    const at = all.indexOf(wanted, searchFrom.get(wanted));
    searchFrom.set(wanted, at < 0 ? all.length : at + wanted.length);
    return at < 0;
  });
}

/**
 * Each control needs a ref of its own, of its kind, written beside its text if it has any.
 * @param {Survey["controls"]} controls
 * @param {string} snapshot
 */
function missingControls(controls, snapshot) {
  const between = snapshot.split(REF);
  // A link's text comes before its ref, and another control's after it.
  const free = [...snapshot.matchAll(REF)].map(([ref], n) => {
    const link = ref.startsWith("]");
    const text = link ? between[n].slice(between[n].search(/(?<![\\!])\[/) + 1) : between[n + 1];
    return { link, beside: squeeze(text) };
  });
  /**
   * @param {boolean} link
   * @param {(beside: string) => boolean} fits
   */
  const take = (link, fits) => {
    const at = free.findIndex((ref) => ref.link === link && fits(ref.beside));
    return at >= 0 && free.splice(at, 1).length > 0;
  };
  return controls
    .map((control) => ({ ...control, label: squeeze(control.label) }))
    .filter(({ link, label }) => !label || !take(link, (beside) => beside === label))
    .sort((a, b) => b.label.length - a.label.length)
    .filter(({ link, label }) => !take(link, (beside) => beside.includes(label.slice(0, 40))))
    .map(({ html }) => html);
}

/**
 * @param {Survey} page
 * @param {string[]} parts of one of Berth's snapshots
 */
export function dropped({ pieces, controls }, parts) {
  const snapshot = parts.map((part) => part.replace(/^\[more: .*/m, "")).join("\n");
  return [...missingText(pieces, snapshot), ...missingControls(controls, snapshot)];
}

/**
 * Whether a snapshot in any format is of this page at all: it has most of a sample of the page's text.
 * @param {Survey} page
 * @param {string[]} parts
 */
export function resembles({ pieces }, parts) {
  const sample = pieces.filter((_, n) => n % Math.ceil(pieces.length / 50) === 0);
  return missingText(sample, parts.join("\n")).length < sample.length / 4;
}
