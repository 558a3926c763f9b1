// Sends a person's files to Berth in parts, so that progress shows and a broken line costs only the last few.
/** @import {Send} from "./types.js" */

const MOST_BYTES = 20e6;
const MOST_FILES = 100;
const PART_BYTES = 48_000;
const PARTS_AT_ONCE = 6;

/**
 * @param {Blob} part
 * @param {string} name
 * @returns {Promise<string>}
 */
function encoded(part, name) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${name} cannot be read. Choose it again.`));
    reader.readAsDataURL(part);
  });
}

/**
 * Throws words for the person unless all has arrived.
 * @param {File[]} files
 * @param {Send} send
 * @param {{signal: AbortSignal, onProgress: (done: number, size: number) => void}} options
 */
export async function upload(files, send, { signal, onProgress }) {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > MOST_BYTES || files.length > MOST_FILES) throw new Error("That is over 20 MB, or over 100 files. Choose fewer or smaller ones.");
  /** @type {[Promise<boolean>, number][]} */
  const underWay = [];
  let done = 0;
  const awaitOldest = async () => {
    const [taken, bytes = 0] = underWay.shift() ?? [];
    if (!(await taken)) throw new Error("The upload broke off. Choose the files again.");
    signal.throwIfAborted();
    onProgress((done += bytes), size);
  };
  onProgress(0, size);
  for (const [index, file] of files.entries()) {
    for (let offset = 0; offset === 0 || offset < file.size; offset += PART_BYTES) {
      const part = file.slice(offset, offset + PART_BYTES);
      const content = await encoded(part, file.name);
      signal.throwIfAborted();
      underWay.push([send({ filePart: { index, offset, name: file.name, content } }), part.size]);
      if (underWay.length === PARTS_AT_ONCE) await awaitOldest();
    }
  }
  while (underWay.length) await awaitOldest();
}
