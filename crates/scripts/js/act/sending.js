// Some fields for tags look like any other, and their form goes without a text that Enter has not confirmed. Only the
// requests that follow can show that, so this names the texts to look for in them.

import { elementOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { lineageOf } from '../core/tree.js';
import { isSecret } from '../see/secrets.js';
import { named } from './aim.js';
import { textIn, textsBefore } from './field.js';
import { isSubmitter } from './forms.js';
import { HAS_LIST } from './stand_ins.js';

const MOST_FIELDS = 50;

/**
 * The typed texts in the nameless fields of the form that a press on an element would send.
 * @param {number} id
 * @param {boolean} isEnter whether the press is of Enter, which sends the form of a field
 */
export function textsToSend(id, isEnter) {
  const element = elementOf(id);
  const form = lineageOf(element).find(isSubmitter)?.form ?? (isEnter && element instanceof HTMLInputElement ? element.form : null);
  if (!form) return [];
  const fields = queryAll('input').filter((it) => it instanceof HTMLInputElement).filter((it) => it.form === form);
  // A login is often sent encoded or in a header, and a choice from a list as its id.
  if (fields.some((it) => it.type === 'password')) return [];
  const drawn = [...form.querySelectorAll('[contenteditable][aria-multiline=false]')].filter((it) => it instanceof HTMLElement);
  return [...fields.filter((it) => !it.name && !it.matches(HAS_LIST)), ...drawn]
    .filter((it) => it !== element && textsBefore.has(it) && textIn(it).trim() && !isSecret(it))
    .slice(0, MOST_FIELDS)
    .map((field) => ({ ...named(field), text: textIn(field).slice(0, 200) }));
}
