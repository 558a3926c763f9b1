// An element's text, as WebDriver defines it: by the rules that Selenium had before there was `innerText`.

import { DEEPEST } from '../core/tree.js';
import { follow, tagOf } from '../see/text.js';
import { isShown } from './shown.js';

const STAYS_ON_LINE = /^(?:inline|inline-block|inline-table|none|table-cell|table-column|table-column-group)$/;
/** It stands for each space that must not be collapsed, until the end. */
const KEPT_SPACE = '\xa0';

/**
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 */
function styled(text, { whiteSpace, textTransform }) {
  let shown = text.replace(/[\u200b\u200e\u200f]/g, '').replace(/\r\n?/g, '\n');
  if (whiteSpace === 'normal' || whiteSpace === 'nowrap') shown = shown.replaceAll('\n', ' ');
  const keepsSpaces = whiteSpace === 'pre' || whiteSpace === 'pre-wrap';
  shown = shown.replace(/[ \f\t\v\u2028\u2029]+/g, (run) => (keepsSpaces ? KEPT_SPACE.repeat(run.length) : ' '));
  if (textTransform === 'capitalize') return shown.replace(/(?<![\p{L}\p{N}\p{M}_]|\p{L}['’])\p{L}/gu, (it) => it.toUpperCase());
  if (textTransform === 'uppercase') return shown.toUpperCase();
  return textTransform === 'lowercase' ? shown.toLowerCase() : shown;
}

/**
 * @param {Element} element
 * @returns {Node[]}
 */
function contentOf(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const root = element.shadowRoot instanceof ShadowRoot ? element.shadowRoot : element;
  for (let child = follow(root, 'firstChild'); child; child = follow(child, 'nextSibling')) assigned.push(child);
  return assigned;
}

/** @param {Element} root */
export function visibleText(root) {
  /** @type {string[]} */
  const lines = [];
  let line = '';
  const endLine = () => {
    lines.push(line);
    line = '';
  };
  /**
   * @param {Element} element
   * @param {() => boolean} isAroundShown whether the text of a slot is shown
   * @param {number} depth
   */
  const add = (element, isAroundShown, depth) => {
    const [tag, style] = [tagOf(element), getComputedStyle(element)];
    if (tag === 'br') return endLine();
    const isSlot = tag === 'slot' && style.display === 'contents';
    const isBlock = tag !== 'td' && !isSlot && !STAYS_ON_LINE.test(style.display);
    if (isBlock && line.trim()) endLine();
    /** @type {boolean | undefined} */
    let known;
    const shows = isSlot ? isAroundShown : () => (known ??= isShown(element));
    for (const child of contentOf(element)) {
      if (child instanceof Element && depth < DEEPEST) add(child, shows, depth + 1);
      if (!(child instanceof Text) || !shows()) continue;
      const text = styled(child.data, style);
      line += line.endsWith(' ') && text.startsWith(' ') ? text.slice(1) : text;
    }
    if ((tag === 'td' || style.display === 'table-cell') && line && !line.endsWith(' ')) line += ' ';
    if (isBlock && line.trim()) endLine();
  };
  add(root, () => isShown(root), 0);
  const trimmed = (/** @type {string} */ text) => text.replace(/^[^\S\xa0]+|(?<![^\S\xa0])[^\S\xa0]+$/g, '');
  return trimmed([...lines, line].map(trimmed).join('\n')).replaceAll(KEPT_SPACE, ' ').toWellFormed();
}
