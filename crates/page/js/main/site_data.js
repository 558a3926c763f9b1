// Reads and writes an origin's storage as JSON. It runs on a blank page that Berth itself supplied
// for that origin, so no code of the site's is there. The format is in docs/logins.md.

/* exported siteData */

function siteData() {
  const BATCH = 32;
  const VIEWS = /^(?:(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array|DataView)$/;
  const ERRORS = /^(?:Eval|Range|Reference|Syntax|Type|URI)?Error$/;

  /** @typedef {{name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean}} Index */
  /** @typedef {{name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: Index[], records: any[]}} Store */
  /** @typedef {{name: string, version: number, stores: Store[]}} Database */

  /** Thrown for a value that has no form outside the browser. */
  class Unexportable extends Error {}

  /** The JSON that is on its way in or out, a slice at a time. */
  let text = '';

  /**
   * @template T
   * @param {IDBRequest<T>} request
   * @returns {Promise<T>}
   */
  const done = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** @param {ArrayBufferLike} buffer */
  const toBase64 = (buffer) => {
    let binary = '';
    const bytes = new Uint8Array(buffer);
    for (let at = 0; at < bytes.length; at += 0x8000) {
      binary += String.fromCharCode.apply(null, /** @type {any} */ (bytes.subarray(at, at + 0x8000)));
    }
    return btoa(binary);
  };

  /** @param {string} base64 */
  const fromBase64 = (base64) => {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    return bytes.buffer;
  };

  /**
   * What JSON has stays as it is. Everything else, objects too, becomes `[type, ...details]`.
   * @param {any} value
   * @param {Map<object, number>} seen
   * @param {(bytes: number) => void} spend called before a large value is copied
   * @returns {Promise<unknown>}
   */
  async function encode(value, seen, spend) {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'bigint') return ['bigint', String(value)];
    if (Object.is(value, -0)) return ['number', '-0'];
    if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
    if (typeof value !== 'object' || value === null) return value;
    if (seen.has(value)) return ['seen', seen.get(value)];
    seen.set(value, seen.size);

    /** @param {Iterable<unknown>} values */
    const all = async (values) => {
      const encoded = [];
      for (const it of values) encoded.push(typeof it === 'string' ? it : await encode(it, seen, spend));
      return encoded;
    };
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (type === 'Array') return [type, await all(value)];
    if (type === 'Object') return [type, await all(Object.entries(value).flat())];
    if (type === 'Map') return [type, await all([...value].flat())];
    if (type === 'Set') return [type, await all(value)];
    if (type === 'Date') return [type, String(value.getTime())];
    if (type === 'RegExp') return [type, value.source, value.flags];
    if (type === 'Error') return [type, value.name, value.message];
    if (/^(String|Number|Boolean|BigInt)$/.test(type)) return ['boxed', await encode(value.valueOf(), seen, spend)];
    if (VIEWS.test(type)) return [type, await encode(value.buffer, seen, spend), value.byteOffset, value.length ?? value.byteLength];
    if (type === 'CryptoKey' && value.extractable) {
      const { name, hash, namedCurve, length } = value.algorithm;
      return [type, await crypto.subtle.exportKey('jwk', value), { name, hash, namedCurve, length }, value.usages];
    }
    if (type !== 'ArrayBuffer' && !(value instanceof Blob)) {
      throw new Unexportable(type === 'CryptoKey' ? 'a non-extractable CryptoKey' : `a ${type}`);
    }
    spend(value.byteLength ?? value.size);
    if (type === 'ArrayBuffer') return [type, toBase64(value)];
    return [type, toBase64(await value.arrayBuffer()), value.type, value.name, value.lastModified];
  }

  /**
   * @param {any} encoded
   * @param {unknown[]} seen
   * @returns {Promise<any>}
   */
  async function decode(encoded, seen) {
    if (!Array.isArray(encoded)) return encoded;
    const [type, a, b, c, d] = encoded;
    if (type === 'undefined') return undefined;
    if (type === 'bigint') return BigInt(a);
    if (type === 'number') return Number(a);
    if (type === 'seen') return seen[a];

    // A container takes its place before its contents, which may refer back to it.
    const container = /** @type {Record<string, any>} */ ({ Array: [], Object: {}, Map: new Map(), Set: new Set() })[type];
    const place = seen.push(container) - 1;
    if (container) {
      const paired = type === 'Object' || type === 'Map';
      for (let at = 0; at < a.length; at += paired ? 2 : 1) {
        const first = await decode(a[at], seen);
        const value = paired ? await decode(a[at + 1], seen) : first;
        if (type === 'Array') container.push(value);
        else if (type === 'Set') container.add(value);
        else if (type === 'Map') container.set(first, value);
        else Object.defineProperty(container, first, { value, enumerable: true, writable: true });
      }
      return container;
    }
    /** @type {Record<string, () => unknown>} */
    const makers = {
      Date: () => new Date(Number(a)),
      RegExp: () => new RegExp(a, b),
      Error: () => new (Reflect.get(window, ERRORS.test(a) ? a : 'Error'))(b),
      boxed: async () => Object(await decode(a, seen)),
      CryptoKey: () => crypto.subtle.importKey('jwk', a, b, true, c),
      ArrayBuffer: () => fromBase64(a),
      Blob: () => new Blob([fromBase64(a)], { type: b }),
      File: () => new File([fromBase64(a)], c, { type: b, lastModified: d }),
    };
    const make = VIEWS.test(type) ? async () => new (Reflect.get(window, type))(await decode(a, seen), b, c) : makers[type];
    if (!make) throw new TypeError(`a value of the unknown type ${String(type).slice(0, 40)}`);
    return (seen[place] = await make());
  }

  /**
   * @param {string} name
   * @param {number} room in characters of JSON
   * @param {Set<string>} missing
   * @returns {Promise<string>} JSON
   */
  async function readDatabase(name, room, missing) {
    const opening = indexedDB.open(name);
    // It was deleted meanwhile, and opening must not make it anew.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await done(opening);
    database.onversionchange = () => database.close();
    const check = (/** @type {number} */ more) => {
      if (more > room) throw new RangeError();
    };
    try {
      const stores = [];
      for (const storeName of database.objectStoreNames) {
        // A transaction for each batch, so that the page's own writes are never held up for long.
        const open = () => database.transaction(storeName).objectStore(storeName);
        const store = open();
        const indexes = [...store.indexNames].map((it) => store.index(it));
        const records = [];
        for (let range = null, full = true; full; ) {
          const batch = open();
          /** @type {[IDBValidKey[], unknown[]]} */
          const [keys, values] = await Promise.all([done(batch.getAllKeys(range, BATCH)), done(batch.getAll(range, BATCH))]);
          for (const [at, key] of keys.entries()) {
            try {
              const record = JSON.stringify(await encode([key, values[at]], new Map(), check));
              check(record.length);
              room -= record.length;
              records.push(record);
            } catch (error) {
              if (!(error instanceof Unexportable)) throw error;
              missing.add(error.message);
            }
          }
          full = keys.length === BATCH;
          if (full) range = IDBKeyRange.lowerBound(keys.at(-1), true);
        }
        const head = JSON.stringify({
          name: storeName,
          keyPath: store.keyPath,
          autoIncrement: store.autoIncrement,
          indexes: indexes.map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry })),
        });
        stores.push(`${head.slice(0, -1)},"records":[${records}]}`);
      }
      return `{"name":${JSON.stringify(name)},"version":${database.version},"stores":[${stores}]}`;
    } finally {
      database.close();
    }
  }

  /**
   * @param {IDBObjectStore} store
   * @param {any[]} records
   */
  function fill(store, records) {
    for (const [key, value] of records) store.put(value, store.keyPath === null ? key : undefined);
  }

  /**
   * Replaces the records of a database that has the saved one's shape. Unlike deleting, this works
   * while a page of the site holds it open.
   * @param {Database} saved
   */
  async function refillDatabase({ name, version, stores }) {
    const database = await done(indexedDB.open(name));
    try {
      const names = [...database.objectStoreNames];
      if (database.version !== version || !stores.every((it) => names.includes(it.name))) return false;
      if (names.length === 0) return true;
      const transaction = database.transaction(names, 'readwrite');
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
        try {
          for (const it of names) transaction.objectStore(it).clear();
          for (const it of stores) fill(transaction.objectStore(it.name), it.records);
        } catch (error) {
          transaction.abort();
          throw error;
        }
      });
      return true;
    } finally {
      database.close();
    }
  }

  /**
   * @param {Database} saved
   * @param {boolean} there whether it replaces one of that name
   */
  async function writeDatabase(saved, there) {
    const { name, version, stores } = saved;
    // A transaction ends as soon as anything else is awaited, so everything is decoded first.
    for (const store of stores) store.records = await Promise.all(store.records.map((it) => decode(it, [])));
    if (there && (await refillDatabase(saved))) return;
    if (there) await deleteDatabase(name);
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name: storeName, keyPath, autoIncrement, indexes, records } of stores) {
        const store = opening.result.createObjectStore(storeName, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        fill(store, records);
      }
    };
    (await done(opening)).close();
  }

  /** @param {string} name */
  function deleteDatabase(name) {
    const deleting = indexedDB.deleteDatabase(name);
    const blocked = new Promise((_, reject) => {
      deleting.onblocked = () => reject(new Error('a tab holds the old database open; close it and load again'));
    });
    return Promise.race([done(deleting), blocked]);
  }

  /** Only ASCII, so that a slice never ends inside a character. */
  const ascii = (/** @type {string} */ json) =>
    json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

  return {
    append: (/** @type {string} */ slice) => void (text += slice),
    slice: (/** @type {number} */ from, /** @type {number} */ to) => text.slice(from, to),

    readLocal() {
      const keys = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? '');
      text = ascii(JSON.stringify(keys.map((key) => [key, localStorage.getItem(key)])));
      return { length: text.length, missing: [], oversized: [] };
    },

    /**
     * @param {number} room
     * @param {string[]} skipped databases that were too large a moment ago
     */
    async readDatabases(room, skipped) {
      /** @type {Set<string>} */
      const missing = new Set();
      const [kept, oversized] = /** @type {[string[], string[]]} */ ([[], []]);
      for (const { name = '' } of await indexedDB.databases()) {
        try {
          if (skipped.includes(name)) throw new RangeError();
          const json = await readDatabase(name, room, missing);
          room -= json.length;
          kept.push(json);
        } catch (error) {
          if (!(error instanceof RangeError)) throw error;
          oversized.push(name);
        }
      }
      text = ascii(`[${kept}]`);
      return { length: text.length, missing: [...missing], oversized };
    },

    /**
     * Writes what was appended. What is already there is newer, and stays unless `replace`.
     * @param {'local' | 'session' | 'databases'} part
     * @param {boolean} replace
     */
    async write(part, replace) {
      const saved = JSON.parse(text);
      text = '';
      if (part === 'databases') {
        const present = (await indexedDB.databases()).map((it) => it.name);
        for (const database of saved) {
          const there = present.includes(database.name);
          if (!there || replace) await writeDatabase(database, there);
        }
        return;
      }
      const storage = part === 'local' ? localStorage : sessionStorage;
      for (const [key, value] of saved) if (replace || storage.getItem(key) === null) storage.setItem(key, value);
    },
  };
}
