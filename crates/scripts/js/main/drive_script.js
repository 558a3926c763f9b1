// Runs a WebDriver client's script in the page's own world. Like `run_script.js`, it relies on nothing that the page can
// have replaced.

import { jsonWriter, passwords, startOf } from '../stand_ins/json_writer.js';

/**
 * @param {{body: string, given: unknown[], isAsync: boolean, waitMs: number, most: number, keys: Record<string, string>}} script
 *   `keys` has the keys by which JSON stands for an `element`, a `shadow` root, a `window` and a `frame`
 * @param {unknown[]} objects what each such reference among the arguments stands for, by its index
 * @returns {Promise<unknown[]>} a report as JSON, and then each node or window of the result, followed by its window
 */
export async function driveScript({ body, given, isAsync, waitMs, most, keys }, objects) {
  const Listed = /** @type {ArrayConstructor} */ ([].constructor);
  const Plain = /** @type {ObjectConstructor} */ ({}.constructor);
  const Promised = /** @type {PromiseConstructor} */ ((async () => {})().constructor);
  const LATE = {};
  const STALE = {};
  const DETACHED = {};
  const { written, write, writeString } = jsonWriter(most);
  /** @type {unknown[]} */
  const reply = [''];

  /** @type {(value: any) => unknown} */
  const revived = (value) => {
    if (typeof value !== 'object' || value === null) return value;
    for (const kind in keys) if (typeof value[keys[kind] ?? ''] === 'number') return objects[value[keys[kind] ?? '']];
    for (const name in value) if (Plain.prototype.hasOwnProperty.call(value, name)) value[name] = revived(value[name]);
    return value;
  };

  /** @type {(kind: string, object: unknown, itsWindow: unknown) => void} */
  const writeReference = (kind, object, itsWindow) => {
    write(`{"${keys[kind]}":"n${(reply.length - 1) / 2}"}`);
    reply[reply.length] = object;
    reply[reply.length] = itsWindow;
  };

  /** @typedef {{value: unknown, above: Above} | null} Above */
  /** @type {(value: any, above: Above) => void} */
  const writeValue = (value, above) => {
    if (written.length > most) return;
    if (typeof value === 'string') return writeString(value);
    if (typeof value === 'boolean' || (typeof value === 'number' && value - value === 0)) return write(`${value}`);
    if (typeof value === 'bigint') throw new TypeError('A BigInt cannot be returned. Make it a string.');
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return write('null');
    if (value.window === value) return writeReference(value.top === value ? 'window' : 'frame', value, value);
    const kind = Plain.prototype.toString.call(value);
    if (kind === '[object ShadowRoot]' || kind === '[object HTMLFormElement]' || (kind !== '[object Object]' && value.nodeType === 1)) {
      const isRoot = kind === '[object ShadowRoot]';
      if (!value.isConnected || !value.ownerDocument.defaultView) throw isRoot ? DETACHED : STALE;
      return writeReference(isRoot ? 'shadow' : 'element', value, value.ownerDocument.defaultView);
    }
    for (let outer = above; outer; outer = outer.above) if (outer.value === value) throw new TypeError('The result has a circular reference.');
    const within = { value, above };
    // One that every array or object has is the page's own idea of JSON.
    const isOwnForm = value.toJSON !== /** @type {any} */ ([]).toJSON && value.toJSON !== /** @type {any} */ ({}).toJSON;
    if (isOwnForm && typeof value.toJSON === 'function') return writeValue(value.toJSON(), within);
    const isList = Listed.isArray(value) || (kind !== '[object Object]' && typeof value.length === 'number' && value[Symbol.iterator]);
    let gap = '';
    write(isList ? '[' : '{');
    for (let at = 0; isList && at < value.length && written.length <= most; at++) {
      write(at ? ',' : '');
      writeValue(value[at], within);
    }
    for (const name in isList ? {} : value) {
      if (name in {} && !Plain.prototype.hasOwnProperty.call(value, name)) continue;
      write(gap);
      gap = ',';
      writeString(name);
      write(':');
      writeValue(value[name], within);
    }
    write(isList ? ']' : '}');
  };

  /** @type {(resolve: (result: unknown) => void, reject: (error: unknown) => void) => void} */
  const run = (resolve, reject) => {
    const args = /** @type {unknown[]} */ (revived(given));
    if (isAsync) args[args.length] = resolve;
    let compiled;
    let awaits = false;
    try {
      compiled = (() => {}).constructor(body);
    } catch {
      // ChromeDriver lets a body await.
      compiled = (async () => {}).constructor(body);
      awaits = true;
    }
    const result = compiled.apply(window, args);
    if (!isAsync) resolve(result);
    else if (typeof result?.then === 'function') result.then((/** @type {unknown} */ it) => (awaits && it === undefined) || resolve(it), reject);
  };

  let ending;
  let timer;
  try {
    const result = await new Promised((resolve, reject) => {
      // A promise that follows another can no longer be rejected, so the result is awaited apart.
      run(async (it) => {
        try {
          resolve({ __proto__: null, value: await it });
        } catch (error) {
          reject(error);
        }
      }, reject);
      timer = setTimeout(() => reject(LATE), waitMs);
    });
    writeValue(result.value, null);
    ending = written.length > most ? '"tooLong"' : `{"returned":${written.json}}`;
  } catch (/** @type {any} */ error) {
    const thrown = jsonWriter(most);
    thrown.writeString(startOf(typeof error?.message === 'string' && !error.stack ? error.message : `${error}`, 20_000));
    ending = error === LATE ? '"late"' : error === STALE ? '"stale"' : error === DETACHED ? '"detached"' : `{"thrown":${thrown.written.json}}`;
    reply.length = 1;
  }
  clearTimeout(timer);
  written.json = '';
  written.length = 0;
  writeValue(passwords(), null);
  reply[0] = `{"ending":${ending},"passwords":${written.json}}`;
  return reply;
}
