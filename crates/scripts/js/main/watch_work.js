// Runs in the page's own world for the length of one action, because timers can be seen from no
// other. The page can lie to it, but gains only a shorter or a longer wait.

/**
 * Follows the work that input sets off: the timers, frames and requests that its handlers start,
 * and those that their callbacks start in turn.
 * @param {string[]} inputs the types of event that count as the action
 * @param {number} lifeMs when to stop unasked
 * @param {string | null} clip the session's clipboard, if the page may read it
 */
export function watchWork(inputs, lifeMs, clip) {
  /** Frameworks hand work on from task to task. This many tasks later it is no longer the action's. */
  const HOPS = 3;
  /** A callback that has run this often is a ticker or a poll. */
  const ROUNDS = 3;
  const FRAME_MS = 17;
  const HISTORY_MS = 100;

  const { setTimeout: later, clearTimeout: cancel } = window;
  const channel = new MessageChannel();
  /** When each callback is due, by its kind and id. @type {Map<string, number>} */
  const due = new Map();
  /** @type {Map<string, number>} */
  const rounds = new Map();
  /** The action's requests that have not ended. @type {Set<{url: string}>} */
  const requested = new Set();
  /** @type {WeakSet<object>} */
  const replies = new WeakSet();
  /** @type {(() => void)[]} */
  const undo = [];
  /** @type {(() => void)[]} */
  const sleepers = [];
  /** @type {Event[]} */
  let dispatched = [];
  let hops = 0;
  let continuing = false;
  let watching = true;

  /** @type {string | null} */
  let copied = null;

  const always = () => true;
  const wake = () => {
    continuing = false;
    sleepers.splice(0).forEach((resolve) => resolve());
  };
  channel.port1.onmessage = () => (--hops > 0 ? channel.port2.postMessage(0) : wake());

  const hop = () => {
    if (hops === 0) channel.port2.postMessage(0);
    hops = HOPS;
  };

  /** A callback of the action's is running: what follows until the page rests is the action's too. */
  const blame = () => {
    continuing = true;
    hop();
  };

  /** @param {Event} event */
  const onInput = (event) => {
    dispatched = [...dispatched.filter((it) => it.eventPhase !== Event.NONE), event];
    hop();
  };

  /** A poll's timer that fires just after the input is in neither an event nor a message. */
  const isCaused = () =>
    hops > 0 && (continuing || window.event !== undefined || dispatched.some((it) => it.eventPhase !== Event.NONE));

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(call: (...args: any[]) => any, args: any[], self: any) => unknown} handle
   * @param {() => boolean} [when]
   */
  const wrap = (owner, name, handle, when = isCaused) => {
    const original = owner[name];
    if (typeof original !== 'function') return;
    const proxy = new Proxy(original, {
      apply: (target, self, args) =>
        watching && when()
          ? handle((...given) => Reflect.apply(target, self, given), args, self)
          : Reflect.apply(target, self, args),
    });
    Reflect.set(owner, name, proxy);
    undo.push(() => owner[name] === proxy && Reflect.set(owner, name, original));
  };

  /**
   * @param {string} schedule
   * @param {string} unschedule
   * @param {(delay: unknown) => number} delayOf
   */
  const follow = (schedule, unschedule, delayOf) => {
    wrap(window, schedule, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call(callback, ...rest);
      const signature = `${rest[0]} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
      if ((rounds.get(signature) ?? 0) >= ROUNDS) return call(callback, ...rest);
      const id = call((/** @type {unknown[]} */ ...args) => {
        rounds.set(signature, (rounds.get(signature) ?? 0) + 1);
        due.delete(schedule + id);
        blame();
        return Reflect.apply(callback, window, args);
      }, ...rest);
      due.set(schedule + id, performance.now() + delayOf(rest[0]));
      return id;
    });
    const forget = (/** @type {(id: unknown) => void} */ call, /** @type {unknown[]} */ [id]) => {
      if (due.delete(schedule + id) && hops === 0) wake();
      return call(id);
    };
    wrap(window, unschedule, forget, always);
  };

  /**
   * @param {unknown} address
   * @returns {() => void} to call when the request has ended
   */
  const noteRequest = (address) => {
    const url = URL.parse(address instanceof Request ? address.url : String(address), document.baseURI);
    const request = { url: url ? url.origin + url.pathname : '' };
    if (requested.size < 100) requested.add(request);
    return () => void requested.delete(request);
  };

  /** @param {Promise<any>} promise */
  const blameLater = (promise) =>
    promise.finally(blame).then((value) => {
      if (value instanceof Response) replies.add(value);
      return value;
    });

  follow('setTimeout', 'clearTimeout', (delay) => Number(delay) || 0);
  follow('requestAnimationFrame', 'cancelAnimationFrame', () => FRAME_MS);
  wrap(window, 'fetch', (call, args) => blameLater(call(...args).finally(noteRequest(args[0]))));
  for (const body of ['json', 'text']) {
    wrap(Response.prototype, body, (call, _, self) => (replies.has(self) ? blameLater(call()) : call()));
  }
  wrap(XMLHttpRequest.prototype, 'open', (call, args, self) => {
    self.addEventListener('loadend', noteRequest(args[1]));
    self.addEventListener('readystatechange', blame, true);
    return call(...args);
  });
  // The browser moves through history a moment later, with no sign before it does.
  for (const move of ['back', 'forward', 'go']) {
    wrap(History.prototype, move, (call, args) => (window.setTimeout(() => {}, HISTORY_MS), call(...args)));
  }
  // Chrome's own clipboard is shared by all sessions.
  const board = globalThis.Clipboard?.prototype ?? {};
  const copy = async (/** @type {unknown} */ text) => void (copied = String(await text).slice(0, 1e6));
  const plainOf = (/** @type {ClipboardItem[]} */ [item]) => item?.getType('text/plain').then((it) => it.text());
  wrap(board, 'writeText', (_, [text]) => blameLater(copy(text)), always);
  wrap(board, 'write', (_, [items]) => blameLater(copy(plainOf(items))), always);
  if (clip !== null) wrap(board, 'readText', async () => clip, always);
  // The extra type never fires. It marks this script's listeners for `act/listeners.rs`.
  for (const type of [...inputs, 'berth-watch']) {
    addEventListener(type, onInput, { capture: true, passive: true });
    undo.push(() => removeEventListener(type, onInput, true));
  }

  const stop = () => {
    watching = false;
    hops = 0;
    cancel(expiry);
    undo.splice(0).forEach((step) => step());
    channel.port1.close();
    wake();
  };
  const expiry = later(stop, lifeMs);

  return {
    stop,

    /**
     * Resolves when the page has rested, with what it is still waiting for.
     * @param {number} patienceMs how long to wait first for a callback that is due
     */
    async rest(patienceMs) {
      await new Promise((resolve) => {
        sleepers.push(() => resolve(0));
        if (!watching) wake();
        else if (patienceMs > 0 && due.size > 0) later(resolve, patienceMs);
        else hop();
      });
      const next = due.size > 0 && watching ? Math.min(...due.values()) - performance.now() : null;
      const nextMs = next === null ? null : Math.max(0, Math.ceil(next));
      return { nextMs, requested: [...requested].map((it) => it.url), copied };
    },
  };
}

// So that a CPU profile can tell it from the page's scripts.
//# sourceURL=berth:script
