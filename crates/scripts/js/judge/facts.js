// What a control says of itself, for the rules that decide whether a person must approve its use.

import { named } from '../act/aim.js';
import { fieldFor } from '../act/field.js';
import { controlOf, formOf, isSubmitter, submitterOf } from '../act/forms.js';
import { takesText } from '../core/fields.js';
import { elementOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { DIALOGS } from '../core/tags.js';
import { allWithin, isLike, isRendered, lineageOf } from '../core/tree.js';
import { isListenedTo } from '../see/clickables.js';
import { fieldText } from '../see/controls.js';
import { describe, nameOf, withLabelIndex } from '../see/names.js';
import { isSecret } from '../see/secrets.js';
import { attributeOf, shortened, squash } from '../see/text.js';

/** @import { Named } from '../act/aim.js' */

/**
 * @typedef {{name: string, label: string, type: string, autocomplete: string, value: string, secret: boolean}} FieldFacts
 * @typedef {{method: string, action: string, sends: boolean, isSearch: boolean, fields: FieldFacts[]}} FormFacts
 * @typedef {'button' | 'link' | 'field' | 'toggle' | 'opener'} ControlKind
 * @typedef {Named & {kind: ControlKind, label: string, code: string, address: string, form: FormFacts | null,
 *   nearby: string, inDialog: boolean, heading: string}} Facts
 */

export const TOGGLES =
  'input:is([type=checkbox],[type=radio],[type=range]),option,[role=checkbox],[role=radio],[role=switch],' +
  '[role=option],[role=slider],[role=menuitemcheckbox],[role=menuitemradio]';
const OPENERS =
  'select,summary,[type=reset],[type=file],[role=tab],[role=combobox],[aria-expanded],[popovertarget],' +
  '[aria-haspopup]:not([aria-haspopup=false])';
const LONGEST_NEARBY = 1500;
const MOST_FIELDS = 2000;

/** @type {(element: Element) => string} */
export const shownText = (element) =>
  squash(element instanceof HTMLElement ? Reflect.get(HTMLElement.prototype, 'innerText', element) : (element.textContent ?? ''));

/** @param {Element} element */
function linkAddress(element) {
  const href = isLike(element, 'a,area') ? (attributeOf(element, 'href') ?? attributeOf(element, 'xlink:href')) : null;
  return href === null ? null : URL.parse(href, document.baseURI);
}

/**
 * @param {Element} element
 * @returns {ControlKind}
 */
function kindOf(element) {
  const url = linkAddress(element);
  const isScripted = isLike(element, '[onclick],[data-method],[data-turbo-method],[hx-post],[hx-put],[hx-delete]');
  if (isSubmitter(element) && !isLike(element, TOGGLES)) return 'button';
  if (isLike(element, TOGGLES)) return 'toggle';
  if (takesText(element)) return 'field';
  if (isLike(element, OPENERS)) return 'opener';
  if (!url || isScripted || !url.protocol.startsWith('http')) return 'button';
  if (url.href.split('#')[0] !== location.href.split('#')[0] || !url.href.includes('#')) return 'link';
  return url.hash.length > 1 && !/^#[!/]?$/.test(url.hash) && !isListenedTo(element) ? 'link' : 'button';
}

/**
 * The dialog, form, row or section that the element is about.
 * @param {Element} element
 */
export function surroundingsOf(element) {
  const lineage = lineageOf(element);
  const own = shownText(element).length;
  const enough = own + 60;
  // However short, these are about one thing, and their neighbours about others.
  const isWhole = (/** @type {Element} */ it) => isLike(it, 'tr,:is(section,article):has(h1,h2,h3,h4,[role=heading])');
  let box = element;
  for (const outer of lineage.slice(1)) {
    const length = shownText(outer).length;
    if (length > LONGEST_NEARBY && shownText(box).length > enough - 40) break;
    box = outer;
    if (isLike(outer, 'body') || (length > own && isWhole(outer))) break;
    if (length > enough && isLike(outer, 'form,section,article,li,main')) break;
  }
  return lineage.find((it) => isLike(it, DIALOGS)) ?? box;
}

/**
 * @param {Element} field
 * @returns {FieldFacts[]}
 */
function fieldFacts(field) {
  const [name, type] = [attributeOf(field, 'name') ?? '', String(Reflect.get(field, 'type') ?? '')];
  if (isLike(field, 'button,fieldset,object,output,:disabled') || /^(submit|image|button|reset)$/.test(type)) return [];
  if (/^(checkbox|radio)$/.test(type) && !isLike(field, ':checked')) return [];
  const values = field instanceof HTMLSelectElement ? [...field.selectedOptions].map((it) => it.value).join(', ') : fieldText(field);
  const value = values === fieldText(field) ? values : `${fieldText(field)} (${values})`;
  const label = type === 'hidden' ? '' : shortened(nameOf(field), 80);
  return [{ name, label, type, autocomplete: attributeOf(field, 'autocomplete') ?? '', value, secret: isSecret(field) }];
}

/**
 * What would be sent: the fields of its form, or with no form those beside it that have no button of their own.
 * @param {Element} element
 * @param {Element} box
 * @param {boolean} sends whether it sends its form
 * @returns {FormFacts | null}
 */
function formFacts(element, box, sends) {
  const form = formOf(element);
  const beside = () => {
    const sent = new Set(queryAll('button,input').filter(isSubmitter).map((it) => it.form));
    return allWithin(box, 'input,select,textarea,[contenteditable]').filter((it) => !sent.has(formOf(it)));
  };
  /** @type {Element[]} */
  const controls = form ? [...Reflect.get(HTMLFormElement.prototype, 'elements', form)] : beside();
  const fields = controls.slice(0, MOST_FIELDS).flatMap(fieldFacts);
  if (!form || !sends) return fields.length ? { method: '', action: '', sends: false, isSearch: false, fields } : null;
  const setting = (/** @type {string} */ name) => attributeOf(element, `form${name}`) ?? attributeOf(form, name) ?? '';
  const method = /^(post|dialog)$/i.test(setting('method')) ? setting('method').toUpperCase() : 'GET';
  const name = isSubmitter(element) ? element.name : '';
  if (name) fields.push({ name, label: '', type: 'submit', autocomplete: '', value: attributeOf(element, 'value') ?? '', secret: false });
  const asks = fields.some((it) => it.type === 'search' || /^(q|s|k|query|search|keywords?|term)$/i.test(it.name));
  const isSearch = method === 'GET' && (asks || lineageOf(form).some((it) => isLike(it, 'search,[role=search]')));
  return { method, action: URL.parse(setting('action') || location.href, document.baseURI)?.href ?? '', sends, isSearch, fields };
}

/** Less the site's name, as in "Add order | Shop admin", which says nothing of this page. */
function pageTitle() {
  const [, own = '', first = ''] = /^((.+?)(?: [-|·–—] .+)?) [-|·–—] .+$/.exec(document.title.slice(0, 300)) ?? [];
  return own && queryAll('h1').some((it) => squash(it.textContent) === first) ? own : document.title;
}

/**
 * @param {Element} element
 * @param {boolean} sends whether it sends its form, as Enter in a field may
 * @returns {Facts}
 */
export function factsOf(element, sends = isSubmitter(element)) {
  const [kind, box] = [sends ? 'button' : kindOf(element), surroundingsOf(element)];
  const own = isLike(element, 'input,select,textarea') || takesText(element) ? '' : shownText(element);
  const words = [isLike(element, `html,body,form,${DIALOGS}`) ? '' : nameOf(element), own.length <= 120 ? own : '', attributeOf(element, 'title')];
  const names = [element, ...allWithin(element, 'i,svg,use,img,span').slice(0, 5)].flatMap((it) =>
    ['id', 'name', 'class', 'data-testid', 'data-action', 'data-icon', 'data-method', 'data-turbo-method'].map((name) => attributeOf(it, name)),
  );
  // A countdown or "2 min ago" changes while the person looks, and says nothing of the action.
  const text = `${shownText(box)} ${attributeOf(element, 'data-confirm') ?? ''}`
    .replace(/\b\d+(?::\d\d)+\b|\b\d+ ?(?:(?:s|sec\w*|sek\w*|seg\w*|min\w*|h|hours?)\b|[秒分초분])/gi, '');
  const start = Math.max(0, text.lastIndexOf(own) - LONGEST_NEARBY + 300);
  const precedes = (/** @type {Element} */ it) => it.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  const heading = queryAll('h1,h2,h3,[role=heading]').findLast((it) => precedes(it) && isRendered(it));
  const waitsForForm = kind === 'toggle' || isLike(element, 'select');
  const hasForm = kind === 'button' || (waitsForForm && submitterOf(formOf(element)) !== undefined && !isLike(element, '[onchange]'));
  return {
    ...named(element),
    kind,
    label: shortened([...new Set(words.filter(Boolean))].join(' '), 300),
    code: own.length <= 120 ? shortened(names.filter(Boolean).join(' '), 500) : '',
    address: linkAddress(element)?.href ?? '',
    form: hasForm ? formFacts(element, box, sends) : null,
    nearby: text.slice(start, start + LONGEST_NEARBY).toWellFormed(),
    inDialog: isLike(box, DIALOGS),
    heading: shortened(`${pageTitle()} / ${heading ? shownText(heading) : ''}`, 400),
  };
}

export function facts(/** @type {number} */ id) {
  return withLabelIndex(() => [factsOf(controlOf(elementOf(id)))]);
}

/** For the sums of money in it. */
export function pageText() {
  return (document.body ? shownText(document.body).slice(0, 500_000).toWellFormed() : '');
}

/** The address, and the origin, which a blank or `srcdoc` document has from its maker. */
export function whereabouts() {
  return [location.href, origin];
}

/**
 * The links, and the buttons of GET forms, that lead to a path.
 * @param {string} address
 */
export function controlsLeadingTo(address) {
  const { host, pathname } = new URL(address);
  const last = pathname.split('/').findLast(Boolean)?.toLowerCase() ?? '';
  const leads = (/** @type {URL | null} */ url) => url?.host === host && url.pathname.toLowerCase().includes(last);
  const sends = (/** @type {Element} */ it) => isSubmitter(it) && leads(URL.parse(formFacts(it, it, true)?.action ?? ''));
  const links = queryAll('a,area').filter((it) => leads(linkAddress(it)));
  // The likeliest first, as a page may have thousands.
  links.sort((a, b) => Number(linkAddress(b)?.href === address) - Number(linkAddress(a)?.href === address));
  return withLabelIndex(() => [...links.slice(0, 20), ...queryAll('button,input').filter(sends).slice(0, 10)].map((it) => factsOf(it)));
}

/**
 * A field's name, and whether it takes a secret.
 * @param {number} id
 */
export function entryFacts(id) {
  const field = fieldFor(elementOf(id)) ?? elementOf(id);
  return [describe(field).shown,  isSecret(field)];
}
