// Stands in for `JSON.stringify`. The page may have replaced that, or any method of arrays and strings, or given them a
// `toJSON`. So this is written in bare syntax.

/** @param {number} most the longest JSON to keep; beyond it, only `length` grows */
export function jsonWriter(most) {
  /** @type {Record<string, string>} */
  const ESCAPES = /** @type {any} */ ({ __proto__: null, '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' });
  const CONTROLS = '\0\x01\x02\x03\x04\x05\x06\x07\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f';
  for (let code = 0; code < CONTROLS.length; code++) ESCAPES[CONTROLS[code] ?? ''] ??= `\\u00${code >> 4}${'0123456789abcdef'[code & 15]}`;

  const written = { json: '', length: 0 };
  /** @param {string} text */
  const write = (text) => {
    if (written.length < most) written.json += text;
    written.length += text.length;
  };
  /** @param {string} text */
  const writeString = (text) => {
    write('"');
    for (let at = 0; at < text.length; at++) {
      const unit = text[at] ?? '';
      write(ESCAPES[unit] ?? unit);
    }
    write('"');
  };
  return { written, write, writeString };
}

/**
 * @param {string} text
 * @param {number} length
 */
export function startOf(text, length) {
  if (text.length <= length) return text;
  let start = '';
  for (let at = 0; at < length; at++) start += text[at];
  return start;
}

/** The values of the password fields, one of which the page may have filled while a script ran. */
export function passwords() {
  /** @type {string[]} */
  const found = [];
  try {
    const fields = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll('input[type=password]'));
    for (let at = 0; at < fields.length && at < 50; at++) found[at] = startOf(`${fields[at]?.value}`, 1024);
  } catch {
    // The page has broken the query, and Berth has looked for secrets from its own world too.
  }
  return found;
}
