// The walk as `read_page` wants it: Markdown, with addresses in place of refs.

import { gridLines, numberOf, placeBlock, rowLines, writeFigure } from './blocks.js';
import { isFurniture } from './content.js';
import { fieldText } from './controls.js';
import { blankLine, headingMarkOf, isFrameLine, ownLine } from './lines.js';
import { Look } from './look.js';
import { nameOf } from './names.js';
import { CHECKED_ROLES, FIELD_ROLES, isControlRole, isEditor, roleOf, statesOf } from './roles.js';
import { isSecret } from './secrets.js';
import { attributeOf, legible, squash, tagOf } from './text.js';
import { leafRoleOf, visitChildren, writeLeaf } from './walk.js';

/** @import { Line, LineWriter } from './lines.js' */
/** @import { Place, Walk } from './walk.js' */

const EMPHASIS = new Map(Object.entries({ strong: '**', b: '**', em: '*', code: '`', kbd: '`', samp: '`' }));
const SPACED_TAGS = new Set('p ul ol dl figure blockquote details section article'.split(' '));
/** A button with more text than this is a card or a question. */
const LONGEST_CAPTION = 40;

export class Markdown {
  /** Inside a heading, a link, a row or an item, where a blank line would break it up. */
  tight = false;
  /** Inside a code block, where nothing is marked up. */
  verbatim = false;
  /** @type {Set<string>} the emphasis marks that are open */
  open = new Set();

  /** @param {boolean} whole keeps navigation and the like */
  constructor(whole) {
    this.whole = whole;
  }

  /**
   * @param {Walk} walk
   * @param {Element} element
   * @param {string} tag
   * @param {Look} look
   * @param {Place} place
   */
  write(walk, element, tag, look, place) {
    const out = walk.out;
    if (tag === 'br') return void out.end();
    const role = roleOf(element);
    const breaks = !/^(?:inline|contents|ruby)/.test(look.display);
    const isFurnishing = !this.whole && element !== walk.root && isFurniture(element, tag, breaks);
    if (isFurnishing || isPlainButton(element, tag, role)) return void walk.met++;
    if (/^(?:table|grid|treegrid)$/.test(role)) place = { ...place, table: { spans: [], isDrawn: attributeOf(element, 'role') !== null } };
    const children = () => visitChildren(walk, look, place);
    const leaf = isEditor(element) && !isSecret(element) ? '' : leafRoleOf(element, tag, role);

    if (breaks) out.end();
    if (leaf) this.leaf(walk, element, leaf, place);
    else if (this.verbatim) children();
    else if (tag === 'pre') this.code(walk, element, children);
    else if (role === 'heading') this.spaced(out, this.heading(walk, element, look, children));
    else if (role === 'row') out.append(this.tightly(() => rowLines(walk, element, place)));
    else if (/^(?:table|grid|treegrid)$/.test(role)) this.spaced(out, delimited(place.table?.isDrawn ? gridLines(walk, element, out.aside(children)) : out.aside(children)));
    else if (role === 'listitem' && breaks) this.item(walk, element, children);
    else if (role === 'link') this.link(walk, element, children);
    else if (EMPHASIS.has(tag) && !breaks) this.emphasis(walk, element, EMPHASIS.get(tag) ?? '', children);
    else if (tag === 'blockquote') this.spaced(out, prefixed(trimmed(out.aside(children)), '> ', '> '));
    else if (SPACED_TAGS.has(tag) && breaks) this.spaced(out, out.aside(children));
    else {
      if (tag === 'sup' && /\d$/.test(out.current.text) && !out.gap) out.write('^', {});
      children();
    }
    if (breaks) out.end();
  }

  /**
   * @template T
   * @param {() => T} work
   */
  tightly(work) {
    const was = this.tight;
    this.tight = true;
    try {
      return work();
    } finally {
      this.tight = was;
    }
  }

  /**
   * @param {LineWriter} out
   * @param {Line[]} lines
   */
  spaced(out, lines) {
    const gap = { ...ownLine(''), spacer: true };
    if (lines.length) out.append(this.tight ? lines : [gap, ...lines, gap]);
  }

  /**
   * @param {Walk} walk
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   */
  leaf(walk, element, role, place) {
    const out = walk.out;
    walk.met++;
    if (role === 'frame' || role === 'math') return writeLeaf(walk, element, role, new Look(element, tagOf(element)), place);
    if (element instanceof HTMLImageElement) {
      const [name, address] = [nameOf(element, role), addressToCite(element.currentSrc || element.src)];
      if (name) out.write(` ![${bracketsEscaped(name)}]${address && `(${address})`} `, { prose: true });
    } else if (CHECKED_ROLES.has(role)) {
      out.write(statesOf(element, role).includes('checked') ? ' [x] ' : ' [ ] ', {});
    } else if (!FIELD_ROLES.has(role)) {
      if (!isControlRole(role)) writeFigure(walk, element, role, place);
    } else if (!isSecret(element)) {
      out.space();
      out.writeVerbatim(legible(fieldText(element)));
      out.space();
    }
  }

  /**
   * @param {Walk} walk
   * @param {Element} element
   * @param {Look} look
   * @param {() => void} children
   */
  heading(walk, element, look, children) {
    const lines = this.tightly(() => walk.out.aside(children));
    return walk.out.aside(() => placeBlock(walk, element, 'heading', look, lines));
  }

  /**
   * @param {Walk} walk
   * @param {Element} element
   * @param {() => void} children
   */
  code(walk, element, children) {
    this.verbatim = walk.out.keepsBlankLines = true;
    const lines = trimmed(walk.out.aside(children));
    this.verbatim = walk.out.keepsBlankLines = false;
    if (!lines.length) return;
    let fence = '```';
    for (const line of lines) {
      for (const [run] of line.text.matchAll(/`{3,}/g)) if (run.length >= fence.length) fence = `${run}\``;
    }
    const classes = [element, element.firstElementChild].map((it) => it && attributeOf(it, 'class'));
    const language = /\blang(?:uage)?-([\w+#-]{1,20})/.exec(classes.join(' '))?.[1] ?? '';
    this.spaced(walk.out, [ownLine(fence + language), ...lines, ownLine(fence)]);
  }

  /**
   * @param {Walk} walk
   * @param {Element} element
   * @param {() => void} children
   */
  item(walk, element, children) {
    const list = element.parentElement;
    const bullet = list instanceof HTMLOListElement ? `${numberOf(walk, list, element)}. ` : '- ';
    const lines = this.tightly(() => walk.out.aside(children));
    walk.out.append(prefixed(lines, bullet, ' '.repeat(bullet.length)));
  }

  /**
   * @param {Walk} walk
   * @param {Element} element
   * @param {() => void} children
   */
  link(walk, element, children) {
    const href = attributeOf(element, 'href') ?? attributeOf(element, 'xlink:href');
    const address = href === null || href === '#' ? '' : addressToCite(href);
    const lines = this.tightly(() => walk.out.aside(children));
    // A heading's link to itself, often a mere sign, says nothing.
    const isAnchor = href?.startsWith('#') && element.closest('h1, h2, h3, h4, h5, h6');
    if (href?.startsWith('#') && lines.every((line) => /^[#§¶🔗]$/u.test(line.text))) return;
    if (address && !isAnchor) {
      if (!lines.length) lines.push({ ...blankLine(), text: nameOf(element, 'link') });
      // Of a card, the heading or else the first line is the link.
      const line = lines.find(headingMarkOf) ?? lines.find((it) => it.text && !isFrameLine(it));
      const mark = headingMarkOf(line);
      const text = line?.text.slice(mark.length) ?? '';
      if (line) line.text = `${mark}[${text.includes('![') ? text : bracketsEscaped(text)}](${address})`;
    }
    placeInline(walk.out, element, lines);
  }

  /**
   * @param {Walk} walk
   * @param {Element} element
   * @param {string} mark
   * @param {() => void} children
   */
  emphasis(walk, element, mark, children) {
    const holdsLink = mark === '`' && element.querySelector('a[href]');
    if (holdsLink || this.open.has(mark) || this.open.has('`')) return children();
    this.open.add(mark);
    const lines = walk.out.aside(children);
    this.open.delete(mark);
    const [line] = lines;
    if (line && lines.length === 1 && !line.alone) {
      line.text = mark === '`' && line.text.includes(mark) ? `\`\` ${line.text} \`\`` : mark + line.text + mark;
    }
    placeInline(walk.out, element, lines);
  }
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 */
function isPlainButton(element, tag, role) {
  if (role !== 'button' || tag === 'summary' || attributeOf(element, 'aria-expanded') !== null) return false;
  return squash(element.textContent).length <= LONGEST_CAPTION && !element.closest('h1, h2, h3, h4, h5, h6');
}

/**
 * @param {LineWriter} out
 * @param {Element} element
 * @param {Line[]} lines
 */
function placeInline(out, element, lines) {
  const content = element.textContent ?? '';
  if (/^\s/.test(content)) out.space();
  if (lines.length > 1 || lines[0]?.alone) out.append(lines);
  else if (lines[0]) out.write(lines[0].text, lines[0]);
  if (/\s$/.test(content)) out.space();
}

/**
 * An absolute address that cannot end its own brackets, or '' for a script or inline data.
 * @param {string} href
 */
function addressToCite(href) {
  const url = href ? URL.parse(href, document.baseURI) : null;
  if (!url || /^(?:javascript|data|blob|about):$/.test(url.protocol)) return '';
  return url.href.replace(/[()\s]/g, (character) => ({ '(': '%28', ')': '%29' })[character] ?? '%20');
}

/** @param {string} text */
function bracketsEscaped(text) {
  return text.replace(/`[^`]*`|[[\]]/g, (part) => (part.length > 1 ? part : `\\${part}`));
}

/**
 * @param {Line[]} lines
 * @param {string} first
 * @param {string} others
 */
function prefixed(lines, first, others) {
  return lines.map((line, index) =>
    isFrameLine(line) ? line : ownLine(((index ? others : first) + line.text).trimEnd()),
  );
}

/**
 * Without blank lines at the ends, and with one spacer at most between two blocks.
 * @param {Line[]} lines
 */
export function trimmed(lines) {
  const start = lines.findIndex((line) => line.text);
  const inner = lines.slice(start, lines.findLastIndex((line) => line.text) + 1);
  return inner.filter((line, index) => !line.spacer || !inner[index - 1]?.spacer);
}

/**
 * Makes a table's first row its header, as wide as the widest row: Markdown drops cells beyond it.
 * @param {Line[]} lines
 */
function delimited(lines) {
  const rows = lines.filter((line) => line.cells);
  const [header] = rows;
  if (!header) return lines;
  const columns = rows.reduce((most, row) => Math.max(most, row.cells ?? 0), 0);
  header.text += ' |'.repeat(columns - (header.cells ?? 0));
  // A table around this one only lays it out.
  for (const row of rows) delete row.cells;
  return lines.toSpliced(lines.indexOf(header) + 1, 0, ownLine(`|${' --- |'.repeat(columns)}`));
}
