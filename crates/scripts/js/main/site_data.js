// Reads and writes an origin's storage as JSON. It runs on a blank page that Berth itself supplied
// for that origin, so no code of the site's is there. The format is in docs/logins.md.

export function siteData() {
  const BATCH = 32;
  const MAX_ENTRIES = 5000;
  const FILE_READS = 4;
  const VIEWS = /^(?:(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array|DataView)$/;
  const ERRORS = /^(?:Eval|Range|Reference|Syntax|Type|URI)?Error$/;

  /** @typedef {{name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean}} Index */
  /** @typedef {{name: string, keyPath: string | string[] | null, autoIncrement: boolean, nextKey?: number, indexes: Index[], records: any[]}} Store */
  /** @typedef {{name: string, version: number, stores: Store[]}} Database */
  /** @typedef {{url: string, requestHeaders: [string, string][], status: number, statusText: string, headers: [string, string][], body: string}} CacheEntry */
  /** @typedef {{json: string, missing?: string[], oversized?: string[]}} Export */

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
   * Finds the key that a store would give its next record. Only adding one tells, so that is undone.
   * @param {IDBDatabase} database
   * @param {string} name
   */
  async function peekNextKey(database, name) {
    const transaction = database.transaction(name, 'readwrite');
    const adding = transaction.objectStore(name).add({});
    // It fails, and so undoes itself, once the keys are used up.
    return done(adding).then((key) => (transaction.abort(), key), () => undefined);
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
          nextKey: store.autoIncrement ? await peekNextKey(database, storeName) : undefined,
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
   * @param {Store} saved
   */
  function fill(store, { records, nextKey = 1 }) {
    // The keys of deleted records are never given out again, so the count is moved on by one that goes at once.
    if (store.autoIncrement && nextKey > 1) {
      const path = store.keyPath === null ? [] : String(store.keyPath).split('.');
      const last = path.reduceRight((inner, name) => ({ [name]: inner }), /** @type {unknown} */ (nextKey - 1));
      store.put(last, path.length === 0 ? nextKey - 1 : undefined);
      store.delete(nextKey - 1);
    }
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
          for (const it of stores) fill(transaction.objectStore(it.name), it);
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
      for (const it of stores) {
        const { name: storeName, keyPath, autoIncrement, indexes } = it;
        const store = opening.result.createObjectStore(storeName, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        fill(store, it);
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

  /**
   * @param {number} room
   * @param {string[]} skipped databases that were too large a moment ago
   * @returns {Promise<Export>}
   */
  async function readDatabases(room, skipped) {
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
    return { json: `[${kept}]`, missing: [...missing], oversized };
  }

  /**
   * Chooses the entries that fit, smallest first: a login is small, and a film is not.
   * @template {{head: unknown, blob: Blob | null}} T
   * @param {T[]} entries
   * @param {number} room in characters of JSON
   * @returns {Set<T>}
   */
  function smallest(entries, room) {
    const sized = entries.map((entry) => ({ entry, size: JSON.stringify(entry.head).length + ((entry.blob?.size ?? 0) * 4) / 3 }));
    const fitting = sized.sort((a, b) => a.size - b.size).filter(({ size }) => (room -= size) >= 0);
    return new Set(fitting.map(({ entry }) => entry));
  }

  /**
   * @param {number} room
   * @returns {Promise<Export>}
   */
  async function readCaches(room) {
    const names = isSecureContext ? await caches.keys() : [];
    const [missing, oversized] = /** @type {Set<string>[]} */ ([new Set(), new Set()]);
    const entries = [];
    for (const name of names) {
      // Opening one that was deleted meanwhile would make it anew.
      if (!(await caches.has(name))) continue;
      const cache = await caches.open(name);
      const requests = await cache.keys();
      if (requests.length > MAX_ENTRIES) oversized.add(name);
      const read = async (/** @type {Request} */ request) => {
        const response = await cache.match(request);
        if (response?.status === 0) missing.add("another site's response, which no script can read,");
        if (!response?.status) return [];
        const { status, statusText } = response;
        const head = { url: request.url, requestHeaders: [...request.headers], status, statusText, headers: [...response.headers] };
        return [{ name, head, blob: await response.blob() }];
      };
      entries.push(...(await Promise.all(requests.slice(-MAX_ENTRIES).map(read))).flat());
    }
    const [kept, saved] = [smallest(entries, room), new Map(names.map((name) => [name, /** @type {CacheEntry[]} */ ([])]))];
    for (const entry of entries) {
      if (kept.has(entry)) saved.get(entry.name)?.push({ ...entry.head, body: toBase64(await entry.blob.arrayBuffer()) });
      else oversized.add(entry.name);
    }
    const json = JSON.stringify([...saved].map(([name, entries]) => ({ name, entries })));
    return { json, missing: [...missing], oversized: [...oversized] };
  }

  /**
   * @param {{name: string, entries: CacheEntry[]}[]} saved
   * @param {boolean} replace
   */
  async function writeCaches(saved, replace) {
    for (const { name, entries } of saved) {
      const cache = await caches.open(name);
      const put = async (/** @type {CacheEntry} */ { url, requestHeaders, body, ...init }) => {
        const request = new Request(url, { headers: requestHeaders });
        await cache.put(request, new Response(body ? fromBase64(body) : null, init));
      };
      const present = new Set(replace ? [] : (await cache.keys()).map((it) => it.url));
      // One at a time, since a cache lists its entries in the order in which they came.
      for (const entry of entries) if (!present.has(entry.url)) await put(entry);
    }
  }

  /**
   * Lists what a directory holds, each directory before its own contents.
   * @param {FileSystemDirectoryHandle} directory
   * @param {string[]} path
   * @returns {AsyncGenerator<{head: string[], blob: File | null}>}
   */
  async function* walk(directory, path) {
    for await (const [name, handle] of /** @type {any} */ (directory)) {
      const head = [...path, name];
      yield { head, blob: handle.kind === 'file' ? await handle.getFile() : null };
      if (handle.kind === 'directory') yield* walk(handle, head);
    }
  }

  /**
   * @param {number} room
   * @returns {Promise<Export>}
   */
  async function readFilesOnce(room) {
    const entries = await Array.fromAsync(walk(await navigator.storage.getDirectory(), []));
    const [kept, saved, oversized] = [smallest(entries, room), /** @type {unknown[]} */ ([]), /** @type {string[]} */ ([])];
    for (const entry of entries) {
      if (kept.has(entry)) saved.push([entry.head, entry.blob && toBase64(await entry.blob.arrayBuffer())]);
      else oversized.push(entry.head.join('/'));
    }
    return { json: JSON.stringify(saved), oversized };
  }

  /**
   * Files have no transactions, so they are read until two reads agree: a database that was copied
   * halfway through a write would come back damaged.
   * @param {number} room
   * @returns {Promise<Export>}
   */
  async function readFiles(room) {
    if (!isSecureContext) return { json: '[]' };
    const hasBuckets = (await Reflect.get(navigator, 'storageBuckets')?.keys())?.length > 0;
    const missing = hasBuckets ? ['a named bucket'] : [];
    // Asking for the directory would make one.
    if (!Reflect.get(await navigator.storage.estimate(), 'usageDetails')?.fileSystem) return { json: '[]', missing };
    let earlier = null;
    for (let count = 1; ; count++) {
      try {
        const read = await readFilesOnce(room);
        if (read.json === earlier || count === FILE_READS) return { ...read, missing };
        earlier = read.json;
      } catch (error) {
        // Chrome refuses to read a file that has changed since it was listed.
        if (count === FILE_READS) throw error;
      }
    }
  }

  /**
   * @param {[string[], string | null][]} saved
   * @param {boolean} replace
   */
  async function writeFiles(saved, replace) {
    for (const [path, base64] of saved) {
      let directory = await navigator.storage.getDirectory();
      for (const name of base64 === null ? path : path.slice(0, -1)) {
        directory = await directory.getDirectoryHandle(name, { create: true });
      }
      if (base64 === null) continue;
      const file = await directory.getFileHandle(path[path.length - 1], { create: true });
      if (!replace && (await file.getFile()).size > 0) continue;
      const writer = await file.createWritable().catch((error) => {
        throw error.name === 'NoModificationAllowedError' ? new Error('a tab holds an old file open; close it and load again') : error;
      });
      await writer.write(fromBase64(base64));
      await writer.close();
    }
  }

  /** @returns {Promise<Export>} */
  async function readLocal() {
    const keys = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? '');
    return { json: JSON.stringify(keys.map((key) => [key, localStorage.getItem(key)])) };
  }

  /** Only ASCII, so that a slice never ends inside a character. */
  const ascii = (/** @type {string} */ json) =>
    json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

  return {
    append: (/** @type {string} */ slice) => void (text += slice),
    slice: (/** @type {number} */ from, /** @type {number} */ to) => text.slice(from, to),

    /**
     * Leaves a part's JSON ready to be fetched in slices.
     * @param {'local' | 'databases' | 'caches' | 'files'} part
     * @param {number} room in characters of JSON
     * @param {string[]} skipped
     */
    async read(part, room, skipped) {
      const readers = { local: readLocal, databases: readDatabases, caches: readCaches, files: readFiles };
      const { json, missing = [], oversized = [] } = await readers[part](room, skipped);
      text = ascii(json);
      return { length: text.length, missing, oversized: oversized.slice(0, 100) };
    },

    /**
     * Writes what was appended. What is already there is newer, and stays unless `replace`.
     * @param {'local' | 'session' | 'databases' | 'caches' | 'files'} part
     * @param {boolean} replace
     */
    async write(part, replace) {
      const saved = JSON.parse(text);
      text = '';
      if (part === 'caches') return writeCaches(saved, replace);
      if (part === 'files') return writeFiles(saved, replace);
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
