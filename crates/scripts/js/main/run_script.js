// Runs in the page's own world, because an agent's script must see the page's globals.
//
// The page may have replaced `JSON`, `Node` or any method of arrays and strings, or given them a `toJSON`. So the result
// is written in bare syntax.

import { jsonWriter, passwords, startOf } from '../stand_ins/json_writer.js';

/**
 * @param {{whole: string, expression: string, isBody: boolean}} source an expression, a function, statements, or a body.
 *   `expression` lacks the semicolons at its end, and `isBody` says that it has a `return` or an `await`.
 * @param {number} most the longest JSON to send back
 * @param {Element} [element] what a function gets as its argument
 * @returns {Promise<({json: string, length: number} | {thrown: string}) & {passwords: string[]}>}
 */
export async function runScript(source, most, element) {
  const AsyncFunction = /** @type {FunctionConstructor} */ ((async () => {}).constructor);
  const Listed = /** @type {ArrayConstructor} */ ([].constructor);
  const Plain = /** @type {ObjectConstructor} */ ({}.constructor);

  /** Chooses the form by parsing alone, so that nothing runs twice. */
  const compile = () => {
    try {
      return new AsyncFunction(`return (${source.expression}\n)`);
    } catch {
      // Not an expression.
    }
    let mistake;
    try {
      (0, eval)(`throw 0; ${source.whole}`);
    } catch (stopped) {
      if (stopped === 0) return () => (0, eval)(source.whole);
      mistake = stopped;
    }
    // As a body it would be faulted for a brace that its writer never wrote.
    if (!source.isBody) throw mistake;
    return new AsyncFunction(source.whole);
  };

  const { written, write, writeString } = jsonWriter(most);

  /** @param {any} value */
  const kindOf = (value) => Plain.prototype.toString.call(value);
  /** @param {any} value */
  const isError = (value) => typeof value.message === 'string' && (typeof value.stack === 'string' || kindOf(value) === '[object DOMException]');

  /**
   * Gives a readable form to what JSON has none for.
   * @param {any} value
   */
  const readable = (value) => {
    const isObject = typeof value === 'object' && value !== null;
    // One that every array or object has is the page's own idea of JSON.
    const isOwnForm = isObject && value.toJSON !== /** @type {any} */ ([]).toJSON && value.toJSON !== /** @type {any} */ ({}).toJSON;
    if (isOwnForm && typeof value.toJSON === 'function') value = value.toJSON();
    if (typeof value === 'number') return value - value === 0 ? value : `${value}`;
    if (typeof value === 'bigint') return `${value}`;
    if (typeof value === 'symbol') return `Symbol(${value.description ?? ''})`;
    if (typeof value === 'function') return `[function ${value.name}]`;
    if (typeof value !== 'object' || value === null) return value;
    if (value.window === value) return '[object Window]';
    const kind = kindOf(value);
    if (kind === '[object Error]' || kind === '[object DOMException]' || kind === '[object RegExp]') return `${value}`;
    if (kind === '[object Number]' || kind === '[object String]' || kind === '[object Boolean]') return value.valueOf();
    if (kind === '[object Object]' || typeof value.nodeType !== 'number') return value;
    return value.nodeType === 1 ? `<${value.localName}${value.id ? `#${value.id}` : ''}>` : kind;
  };

  let values = 0;
  /** @typedef {{value: unknown, above: Above} | null} Above */
  /**
   * @param {unknown} given
   * @param {Above} above
   */
  const writeValue = (given, above) => {
    if (++values > 1e6) throw new RangeError('The result has over a million values. Return a part of it.');
    const value = readable(given);
    if (typeof value === 'string') return writeString(value);
    if (typeof value !== 'object' || value === null) return write(`${value ?? null}`);
    for (let outer = above; outer; outer = outer.above) if (outer.value === value) return writeString('[circular]');
    const within = { value, above };
    let gap = '';
    /** @type {(item: unknown) => void} */
    const writeItem = (item) => {
      write(gap);
      gap = ',';
      writeValue(item, within);
    };
    const iterator = value[Symbol.iterator];
    if (Listed.isArray(value) || (iterator && iterator !== /** @type {any} */ ({})[Symbol.iterator])) {
      write('[');
      if (Listed.isArray(value)) for (let at = 0; at < value.length; at++) writeItem(value[at]);
      else for (const item of value) writeItem(item);
      return write(']');
    }
    write('{');
    for (const key in value) {
      if (!Plain.prototype.hasOwnProperty.call(value, key) || value[key] === undefined) continue;
      write(gap);
      writeString(key);
      gap = ':';
      writeItem(value[key]);
    }
    write('}');
  };

  /** @param {Function} value */
  const isNative = (value) => /\[native code]\s*}$/.test(`${value}`);

  try {
    let result = await compile()();
    if (typeof result === 'function' && !isNative(result)) result = await (element ? result(element) : result());
    // `open()` gives a window, which may be another origin's and refuse to be looked at.
    writeValue(result && result.window === result ? '[object Window]' : result, null);
    return { json: written.json, length: written.length, passwords: passwords() };
  } catch (/** @type {any} */ error) {
    written.json = '';
    written.length = 0;
    if (typeof error !== 'object' || error === null || isError(error)) write(typeof error === 'symbol' ? readable(error) : `${error}`);
    else writeValue(error, null);
    return { thrown: startOf(written.json, most), passwords: passwords() };
  }
}
