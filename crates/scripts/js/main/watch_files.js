// Reports changes to an origin's private files. It runs in Berth's isolated world.

export async function watchFiles() {
  /** Checkpoints are taken once a second, so changes need not be told more often than this. */
  const PAUSE_MS = 250;

  let isChanged = false;
  let wake = () => {};
  const root = await navigator.storage.getDirectory();
  const observer = new (Reflect.get(globalThis, 'FileSystemObserver'))(() => {
    isChanged = true;
    wake();
  });
  await observer.observe(root, { recursive: true });
  // Files that are there already may have been written a moment ago.
  if (!(await /** @type {any} */ (root).keys().next()).done) isChanged = true;

  return {
    observer,
    /** Resolves when a file has changed since the last time. */
    async next() {
      if (!isChanged) await new Promise((resolve) => (wake = () => resolve(null)));
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      isChanged = false;
    },
  };
}
