// Which part of a document is its content, and documents that are not HTML.

import { lineageOf } from '../core/tree.js';
import { attributeOf, defused, legible, squash } from './text.js';
import { isShown } from './visibility.js';

const FURNITURE_ROLES = /\b(?:navigation|search|menubar|toolbar)\b/;
/** These frame a page. Inside an article they hold its title, its notes and its sources. */
const FRAMING_ROLES = /\b(?:banner|contentinfo|complementary)\b/;
const FURNITURE_NAMES = /nav(?:bar|igation)?(?![a-z])|menu|sidebar|breadcrumb|footer|share|social/i;
const MAIN = 'main, [role=main]';

/** The page's `main`, or else the article that bears its title, unless most of the text is elsewhere. */
export function mainContent() {
  const lengthOf = (/** @type {Element | null} */ it) => (it instanceof HTMLElement ? it.innerText.length : 0);
  const selector = document.querySelector(MAIN) ? MAIN : 'article:has(h1)';
  const [main, ...others] = [...document.querySelectorAll(selector)].filter(isShown);
  if (!main || others.some((other) => !main.contains(other))) return document.documentElement;
  const length = lengthOf(main);
  return length > 500 || length * 4 > lengthOf(document.body) ? main : document.documentElement;
}

/**
 * Whether the element is navigation, or something else that a site puts around every page.
 * @param {Element} element
 * @param {string} tag
 * @param {boolean} isBlock
 */
export function isFurniture(element, tag, isBlock) {
  const role = attributeOf(element, 'role') ?? '';
  if (tag === 'nav' || tag === 'search' || FURNITURE_ROLES.test(role)) return true;
  if (!isBlock || tag === 'body' || tag === 'form') return false;
  const frames = tag === 'header' || tag === 'footer' || tag === 'aside' || FRAMING_ROLES.test(role);
  if (!frames && !FURNITURE_NAMES.test(`${attributeOf(element, 'id')} ${attributeOf(element, 'class')}`)) {
    return false;
  }
  if (element.querySelector(`h1, ${MAIN}`)) return false;
  if (frames) return !lineageOf(element).some((it) => Element.prototype.matches.call(it, `article, section, ${MAIN}`));
  // A name alone is no proof: a restaurant has a menu too.
  const linked = [...element.querySelectorAll('a[href]')].map((link) => squash(link.textContent)).join(' ');
  return linked.length > squash(element.textContent).length * 0.7;
}

export function isPdf() {
  return document.contentType === 'application/pdf';
}

/** The source of a JSON, XML or plain-text document, or null for any other. */
export function sourceText() {
  if (/html|svg/.test(document.contentType)) return null;
  const xml = document.getElementById('webkit-xml-viewer-source-xml')?.firstElementChild;
  if (xml) return new XMLSerializer().serializeToString(xml);
  return document.querySelector('body > pre')?.textContent ?? null;
}

/** @param {string} text */
export function plainLines(text) {
  const lines = legible(text.trimEnd()).split(/\r\n|[\n\r\u2028\u2029]/);
  return lines.map((line) => line.replace(/[\v\f]/g, ' '));
}

/** For text that Rust got out of this document's file. */
export function defusedLines(/** @type {string} */ text) {
  return plainLines(text).map(defused);
}

/**
 * The file that this document shows, in base64. Chrome's viewer does not give it out, so it comes
 * from the cache or else from the server.
 * @param {number} most bytes
 * @param {number} patience milliseconds
 * @returns {Promise<{bytes: string} | {refused: number} | 'tooLarge' | 'replaced' | 'notFetched'>}
 */
export async function ownFile(most, patience) {
  try {
    const reply = await fetch(location.href, { cache: 'force-cache', signal: AbortSignal.timeout(patience) });
    if (!reply.ok || !reply.body) return { refused: reply.status };
    const reader = reply.body.getReader();
    const chunks = [];
    for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
      size += part.value.length;
      if (size > most) return reader.cancel().then(() => 'tooLarge');
      chunks.push(part.value);
    }
    const file = new Blob(chunks);
    if (!(await file.slice(0, 1024).text()).includes('%PDF-')) {
      return 'replaced';
    }
    const encoder = new FileReader();
    await new Promise((done) => {
      encoder.onloadend = done;
      encoder.readAsDataURL(file);
    });
    return { bytes: String(encoder.result).split(',')[1] ?? '' };
  } catch {
    return 'notFetched';
  }
}
