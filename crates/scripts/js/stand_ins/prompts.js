// Stands in, for the length of one action, for what Chrome would ask a person. It runs in the page's own world.

/**
 * Replaces a method until the action ends.
 * @typedef {(owner: any, name: string, handle: (call: (args: any[]) => any, args: any[]) => unknown) => void} Replace
 */

/**
 * Declines a request for a passkey as a person would, so that the site offers another way.
 * @param {Replace} replace
 * @param {() => void} onRequest
 */
export function declinePasskeys(replace, onRequest) {
  const decline = async () => {
    onRequest();
    throw new DOMException('The operation either timed out or was not allowed.', 'NotAllowedError');
  };
  /** @type {Parameters<Replace>[2]} A conditional request only waits beside the password field. */
  const handle = (call, args) => (args[0]?.publicKey && args[0].mediation !== 'conditional' ? decline() : call(args));
  replace(window.CredentialsContainer?.prototype, 'get', handle);
  replace(window.CredentialsContainer?.prototype, 'create', handle);
}

/**
 * Turns a picker for opening into a file input's chooser, and one for saving into a download.
 * @param {Replace} replace
 * @param {(done: Promise<unknown>) => unknown} follow makes what the page does next a part of the action
 */
export function answerPickers(replace, follow) {
  replace(window, 'showSaveFilePicker', (call, args) =>
    navigator.userActivation.isActive ? follow((async () => handleOn(new File([], args[0]?.suggestedName || 'download')))()) : call(args),
  );
  replace(window, 'showOpenFilePicker', (call, args) => (navigator.userActivation.isActive ? chooseFiles(args[0]?.multiple) : call(args)));
}

/** @param {boolean} multiple */
function chooseFiles(multiple) {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: Boolean(multiple) });
  return new Promise((resolve, reject) => {
    input.onchange = () => resolve(Array.from(input.files ?? [], handleOn));
    input.oncancel = () => reject(new DOMException('The user aborted a request.', 'AbortError'));
    input.click();
  });
}

/**
 * Makes what passes for a `FileSystemFileHandle`. Each time that the page writes the file, it is downloaded.
 * @param {File} file
 */
function handleOn(file) {
  const granted = async () => 'granted';
  const members = {
    kind: 'file',
    name: file.name,
    getFile: async () => file,
    queryPermission: granted,
    requestPermission: granted,
    isSameEntry: async (/** @type {unknown} */ other) => other === handle,
    createWritable: async (/** @type {{keepExistingData?: boolean}} */ options) =>
      writerOf(options?.keepExistingData ? file : new Blob(), (content) => {
        file = new File([content], file.name);
        const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
        Object.assign(document.createElement('a'), { href, download: file.name }).click();
        URL.revokeObjectURL(href);
      }),
  };
  // Members that are inherited do not keep a page from putting the handle into IndexedDB.
  const handle = Object.create(Object.setPrototypeOf(members, FileSystemFileHandle.prototype));
  return handle;
}

/**
 * Makes what passes for a `FileSystemWritableFileStream`.
 * @param {Blob} content
 * @param {(content: Blob) => void} save
 */
function writerOf(content, save) {
  let at = 0;
  /** @type {(size: number) => BlobPart[]} */
  const upTo = (size) => [content.slice(0, size), new Uint8Array(Math.max(size - content.size, 0))];
  const stream = new WritableStream({
    write(chunk) {
      const { type, data, position, size } = chunk instanceof Blob || !chunk?.type ? /** @type {any} */ ({ type: 'write', data: chunk }) : chunk;
      at = type === 'truncate' ? Math.min(at, size) : (position ?? at);
      if (type === 'truncate') content = new Blob(upTo(size));
      if (type !== 'write') return;
      const part = new Blob([data]);
      content = new Blob([...upTo(at), part, content.slice(at + part.size)]);
      at += part.size;
    },
    close: () => save(content),
  });
  const write = async (/** @type {unknown} */ chunk) => {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    await written;
  };
  return Object.assign(stream, {
    write,
    seek: (/** @type {number} */ position) => write({ type: 'seek', position }),
    truncate: (/** @type {number} */ size) => write({ type: 'truncate', size }),
  });
}
