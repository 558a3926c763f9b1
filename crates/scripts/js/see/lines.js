// The lines of a snapshot while they are being written.

import { FRAME_MARK } from './text.js';

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {boolean} prose it holds text that is not a control's
 * @property {boolean} control it holds a ref
 * @property {boolean} [alone] it is never joined to another: a heading, a row, a list item, code
 * @property {number[]} [items] the lengths, in lines, of the rows and items that start here
 * @property {number} [heads] it is a table's header, and this many lines belong to the table
 * @property {number} [cells] it is a table's row
 * @property {import('./grids.js').GridRow} [row] it is a row, or a part of one, of a grid that is not yet arranged
 * @property {boolean} [indented] the spaces at its start are the page's, as in code
 * @property {boolean} [spacer] it is the blank line between two blocks of Markdown
 */

/** The longest line that is made by joining short ones. */
export const JOINED_LENGTH = 300;

export class LineWriter {
  /** @type {Line[]} */
  lines = [];
  /** @type {Line} */
  current = blankLine();
  /** What the next text needs before it. */
  gap = '';
  keepsBlankLines = false;

  /**
   * @param {string} text with its spaces already collapsed
   * @param {{prose?: boolean, control?: boolean}} holds
   */
  write(text, holds) {
    const line = this.current;
    const trimmed = text.trim();
    if (text.startsWith(' ')) this.space();
    if (!trimmed) return;
    if (this.gap && holds.control && trimmed.startsWith('[')) this.gap = ' ';
    line.text += line.text ? this.gap + trimmed : trimmed;
    line.prose ||= holds.prose ?? false;
    line.control ||= holds.control ?? false;
    this.gap = text.endsWith(' ') ? ' ' : '';
  }

  space() {
    this.gap ||= ' ';
  }

  /** @param {string} text whose spaces and line breaks count */
  writeVerbatim(text) {
    text.split('\n').forEach((part, index) => {
      if (index > 0) {
        this.current.alone = true;
        this.end();
      }
      this.writePart(part.replace(/[^\S\t]/g, ' '));
    });
  }

  /** @param {string} part of one line, whose spaces count */
  writePart(part) {
    const line = this.current;
    if (!line.text && /^[ \t]/.test(part)) line.indented = true;
    line.text += line.text ? this.gap + part : part;
    line.prose ||= /\S/.test(part);
    this.gap = '';
  }

  /** Ends the current line, if it has begun. Returns the number of lines so far. */
  end() {
    const line = this.current;
    if (line.text || line.alone) {
      line.text = line.text.trimEnd();
      if (line.text || this.keepsBlankLines) this.lines.push(line);
      this.current = blankLine();
    }
    this.gap = '';
    return this.lines.length;
  }

  /** @param {Line[]} lines */
  append(lines) {
    this.end();
    for (const line of lines) this.lines.push(line);
  }

  /**
   * The lines that `work` writes, which the caller then places.
   * @param {() => void} work
   */
  aside(work) {
    const { lines, current, gap } = this;
    this.lines = [];
    this.current = blankLine();
    try {
      work();
      this.end();
      return this.lines;
    } finally {
      this.lines = lines;
      this.current = current;
      this.gap = gap;
    }
  }
}

/** @returns {Line} */
export function blankLine() {
  return { text: '', prose: false, control: false };
}

/**
 * A line of Berth's own, such as the head of a dialog.
 * @param {string} text
 * @returns {Line}
 */
export function ownLine(text) {
  return { text, prose: false, control: false, alone: true };
}

/** @param {Line} line */
export function isFrameLine(line) {
  return line.text.startsWith(FRAME_MARK);
}

/**
 * The `## ` of a heading, or ''.
 * @param {Line | undefined} line
 */
export function headingMarkOf(line) {
  return (line?.alone && /^#+ /.exec(line.text)?.[0]) || '';
}

/** @param {Line[]} lines */
export function canJoin(lines) {
  let length = 0;
  return lines.every((line) => !line.alone && !line.items && (length += line.text.length) <= JOINED_LENGTH);
}

/**
 * The dot keeps the page's words from being read as the state of the control before them.
 * @param {Line[]} lines
 * @returns {Line}
 */
export function joined(lines) {
  const all = blankLine();
  for (const line of lines) {
    const text = line.indented ? line.text : line.text.trim();
    if (!all.text && line.indented) all.indented = true;
    const separator = text.startsWith('[') && line.control ? ' ' : ' · ';
    all.text += all.text ? separator + text : text;
    all.prose ||= line.prose;
    all.control ||= line.control;
  }
  return all;
}

/**
 * Marks the lines as one row or item, which `find` shows whole.
 * @param {Line[]} lines
 */
export function markItem(lines) {
  if (lines[0]) (lines[0].items ??= []).push(lines.length);
}
