// The text of a `contenteditable` editor. `innerText` doubles the break between paragraphs and after
// an empty line, so it cannot tell how many lines there are.

import { attributeOf, legible, renderedChildren, squash, tagOf } from '../see/text.js';
import { DEEPEST, lineageOf } from './tree.js';

/**
 * @param {Element} editor
 * @param {boolean} marked headings and list items begin as in Markdown
 */
export function editedText(editor, marked = false) {
  /** @type {string[]} */
  const lines = [];
  let [line, mark, collapsible] = ['', '', true];
  const endLine = (evenIfEmpty = false) => {
    if (!line && !evenIfEmpty) return;
    lines.push(mark + (collapsible ? line.replace(/ $/, '') : line));
    [line, mark, collapsible] = ['', '', true];
  };
  /** @type {(text: string, spaces: string) => void} */
  const write = (text, spaces) => {
    if (spaces === 'collapse') {
      const words = text.replace(/[ \t\r\n]+/g, ' ');
      line += collapsible && (!line || line.endsWith(' ')) ? words.replace(/^ /, '') : words;
      return void (collapsible = true);
    }
    text.split('\n').forEach((part, index) => {
      if (index > 0) endLine(true);
      [line, collapsible] = [line + part, false];
    });
  };
  /** @type {(element: Element, depth: number) => void} */
  const visit = (element, depth) => {
    const { display, visibility, whiteSpaceCollapse } = getComputedStyle(element);
    if (display === 'none' || depth > DEEPEST || isEditorButton(element)) return;
    if (tagOf(element) === 'label' && element.querySelector('input')) return;
    // A table's row is one line, in which an empty cell keeps its place.
    const isInRow = marked && depth > 0 && editor.contains(element.parentElement?.closest('td,th') ?? null);
    if (tagOf(element) === 'br') return isInRow ? write(' ', 'collapse') : endLine(true);
    const isBlock = !isInRow && !/^(?:inline|contents|ruby|table-cell)/.test(display);
    if (isInRow && display === 'block') write(' ', 'collapse');
    if (isBlock) endLine();
    if (display === 'table-cell' && marked) [line, collapsible] = [`${line.trimEnd()}${line ? ' ' : ''}| `, true];
    else if (display === 'table-cell' && line) line += '\t';
    const own = marked ? markOf(element, editor) : '';
    if (own) mark = own;
    for (const child of renderedChildren(element)) {
      if (child instanceof Element) visit(child, depth + 1);
      else if (child instanceof Text && visibility === 'visible') write(child.data, whiteSpaceCollapse);
    }
    if (display === 'table-row' && marked && line) line = `${line.trimEnd()} |`;
    if (isBlock) endLine();
    if (own) mark = '';
  };
  visit(editor, 0);
  endLine();
  return legible(lines.join('\n')).replaceAll('\u00a0', ' ');
}

/**
 * One that the editor puts between the blocks, such as "Insert paragraph". A mention stands in a line.
 * @param {Element} element
 */
function isEditorButton(element) {
  if (attributeOf(element, 'contenteditable') !== 'false' || getComputedStyle(element).display.startsWith('inline')) return false;
  const button = Element.prototype.querySelector.call(element, 'button,[role=button]');
  return button !== null && squash(button.textContent) === squash(element.textContent);
}

/**
 * @param {Element} element
 * @param {Element} editor
 */
function markOf(element, editor) {
  const tag = tagOf(element);
  if (element === editor) return '';
  if (/^h[1-6]$/.test(tag)) return `${'#'.repeat(Number(tag[1]))} `;
  if (tag !== 'li') return '';
  const around = lineageOf(element);
  const indent = '  '.repeat(around.slice(1, around.indexOf(editor)).filter((it) => tagOf(it) === 'li').length);
  const list = element.parentElement;
  return indent + (list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(element)}. ` : '- ');
}
