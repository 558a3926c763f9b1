// Runs in the page's own world for the length of one action, because timers can be seen from no
// other. The page can lie to it, but gains only a shorter or a longer wait.
//
// The page may have replaced any global and any method of arrays, strings or promises. So this is written in bare
// syntax, and tries the few built-ins that it needs before it wraps anything. If one fails, it throws, and Berth
// waits without it.

import { answerPickers, declinePasskeys } from '../stand_ins/prompts.js';

/**
 * Follows the work that input sets off: the timers, frames and requests that its handlers start,
 * and those that their callbacks start in turn.
 * @param {string[]} inputs the types of event that count as the action
 * @param {number} lifeMs when to stop unasked
 * @param {string | null} clip the session's clipboard, if the page may read it
 * @param {boolean} isOwnBrowser whether this is a person's own browser, which has their passkeys and a printer
 */
export function watchWork(inputs, lifeMs, clip, isOwnBrowser) {
  /** Frameworks hand work on from task to task. This many tasks later it is no longer the action's. */
  const HOPS = 3;
  /** A callback that has run this often is a ticker or a poll. */
  const ROUNDS = 3;
  const FRAME_MS = 17;
  const HISTORY_MS = 100;
  const MOST_REQUESTS = 100;

  const { setTimeout: later, clearTimeout: cancel, Proxy: Wrapper, performance: clock, URL: Address } = window;
  const apply = Reflect.apply;
  const sourceOf = (() => {}).toString;
  const Promised = /** @type {PromiseConstructor} */ ((async () => {})().constructor);
  const channel = new MessageChannel();
  const trial = new Wrapper(/** @param {number} it */ (it) => it, { apply: (target, self, args) => apply(target, self, args) + 1 });
  if (trial(1) !== 2 || !(clock.now() > 0) || !channel.port2.postMessage) throw 'A built-in was replaced.';
  if (window.matchMedia?.('(scripting: none)')?.matches) throw 'No timer runs in this frame.';

  /** @type {() => Record<string, any>} */
  const table = () => /** @type {any} */ ({ __proto__: null });
  /** When each callback is due, by its kind and id. */
  const due = table();
  const rounds = table();
  /** The addresses of the action's requests that have not ended, by their numbers. */
  const requested = table();
  /** @type {unknown[]} */
  const replies = [];
  /** @type {(() => unknown)[]} */
  const undo = [];
  /** @type {(() => void)[]} */
  let sleepers = [];
  /** The latest input event of each type. */
  const dispatched = table();
  let hops = 0;
  let requests = 0;
  let continuing = false;
  let watching = true;
  let wantsPasskey = false;

  /** @type {string | null} */
  let copied = null;

  /** @type {<T>(list: T[], visit: (item: T) => unknown) => void} */
  const each = (list, visit) => {
    for (let at = 0; at < list.length; at++) visit(/** @type {any} */ (list[at]));
  };
  /** @type {<T>(list: T[], item: T) => void} */
  const add = (list, item) => void (list[list.length] = item);

  const always = () => true;
  const wake = () => {
    const woken = sleepers;
    continuing = false;
    sleepers = [];
    each(woken, (resolve) => resolve());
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
    dispatched[event.type] = event;
    hop();
  };

  /** A poll's timer that fires just after the input is in neither an event nor a message. */
  const isCaused = () => {
    if (hops <= 0) return false;
    for (const type in dispatched) if (dispatched[type].eventPhase !== 0) return true;
    return continuing || window.event !== undefined;
  };

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(call: (args: any[]) => any, args: any[], self: any) => unknown} handle
   * @param {() => boolean} [when]
   */
  const wrap = (owner, name, handle, when = isCaused) => {
    const original = owner?.[name];
    if (typeof original !== 'function') return;
    const traps = table();
    /** @type {(target: Function, self: unknown, args: unknown[]) => unknown} */
    traps.apply = (target, self, args) =>
      watching && when() ? handle((given) => apply(target, self, given), args, self) : apply(target, self, args);
    const proxy = new Wrapper(original, traps);
    owner[name] = proxy;
    add(undo, () => owner[name] === proxy && (owner[name] = original));
  };

  /**
   * Gives `otherwise` if `read` meets something that the page has broken.
   * @type {<T>(read: () => T, otherwise: T) => T}
   */
  const safely = (read, otherwise) => {
    try {
      return read();
    } catch {
      return otherwise;
    }
  };

  /**
   * @param {string} schedule
   * @param {string} unschedule
   * @param {(delay: any) => number} delayOf
   */
  const follow = (schedule, unschedule, delayOf) => {
    wrap(window, schedule, (call, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return call(args);
      const delay = safely(() => delayOf(args[1]), 0);
      const signature = safely(() => `${delay} ${apply(sourceOf, callback, [])}`, '');
      if (rounds[signature] >= ROUNDS) return call(args);
      args[0] = (/** @type {unknown[]} */ ...given) => {
        rounds[signature] = (rounds[signature] ?? 0) + 1;
        delete due[schedule + id];
        blame();
        return apply(callback, window, given);
      };
      const id = call(args);
      due[schedule + id] = clock.now() + delay;
      return id;
    });
    const forget = (/** @type {(args: unknown[]) => void} */ call, /** @type {unknown[]} */ args) => {
      const key = safely(() => schedule + args[0], '');
      if (key in due && delete due[key] && hops === 0) wake();
      return call(args);
    };
    wrap(window, unschedule, forget, always);
  };

  /**
   * @param {any} address a request or its address
   * @returns {() => void} to call when the request has ended
   */
  const noteRequest = (address) => {
    const number = requests++;
    const bare = () => {
      const url = new Address(address?.url ?? address, document.baseURI);
      return `${url.origin}${url.pathname}`;
    };
    if (number < MOST_REQUESTS) requested[number] = safely(bare, '');
    return () => void delete requested[number];
  };

  /**
   * Notes the end of a promise, before the page hears of it.
   * @param {Promise<unknown>} promise
   * @param {(value?: unknown) => void} [onEnd]
   */
  const blameLater = (promise, onEnd) => {
    const end = (/** @type {unknown} */ value) => (blame(), onEnd?.(value));
    // A second promise keeps a rejection that the page does not handle as loud as it was.
    return safely(() => promise.then((value) => (end(value), value), (error) => { end(undefined); throw error; }), promise);
  };

  follow('setTimeout', 'clearTimeout', (delay) => +delay || 0);
  follow('requestAnimationFrame', 'cancelAnimationFrame', () => FRAME_MS);
  // A quick interval is an animation, which `act/motion.js` can follow once it has made its first steps.
  wrap(window, 'setInterval', (call, args) => {
    const id = call(args);
    safely(() => args[1] <= FRAME_MS * 2 && window.setTimeout(() => {}, args[1] * ROUNDS), 0);
    return id;
  });
  wrap(window, 'fetch', (call, args) => {
    const reply = call(args);
    const ended = noteRequest(args[0]);
    return blameLater(reply, (value) => (ended(), replies.length < MOST_REQUESTS && add(replies, value)));
  });
  each(['json', 'text'], (body) =>
    wrap(window.Response?.prototype, body, (call, args, self) => {
      let isOwn = false;
      each(replies, (reply) => (isOwn ||= reply === self));
      return isOwn ? blameLater(call(args)) : call(args);
    }),
  );
  wrap(window.XMLHttpRequest?.prototype, 'open', (call, args, self) => {
    safely(() => (self.addEventListener('readystatechange', blame, true), self.addEventListener('loadend', noteRequest(args[1]))), 0);
    return call(args);
  });
  // The browser moves through history a moment later, with no sign before it does.
  each(['back', 'forward', 'go'], (move) =>
    wrap(/** @type {any} */ (history).__proto__, move, (call, args) => (window.setTimeout(() => {}, HISTORY_MS), call(args))),
  );
  // Chrome's own clipboard is shared by all sessions.
  const board = /** @type {any} */ (navigator.clipboard)?.__proto__;
  const copy = async (/** @type {unknown} */ text) => void (copied = `${await text}`);
  const plainOf = async (/** @type {ClipboardItem[]} */ items) => (await items[0]?.getType('text/plain'))?.text();
  wrap(board, 'writeText', (_, args) => blameLater(copy(args[0])), always);
  wrap(board, 'write', (_, args) => blameLater(copy(plainOf(args[0]))), always);
  if (clip !== null) wrap(board, 'readText', async () => clip, always);
  /** @type {import('../stand_ins/prompts.js').Replace} */
  const replace = (owner, name, handle) => wrap(owner, name, handle, always);
  // Its dialog for printing would stop the page until the person came.
  if (isOwnBrowser) replace(window, 'print', () => void window.dispatchEvent(new Event('beforeprint')));
  else declinePasskeys(replace, () => (wantsPasskey = true));
  answerPickers(replace, blameLater);
  // The extra type never fires. It marks this script's listeners for `act/src/listeners.rs`.
  add(inputs, 'berth-watch');
  each(inputs, (type) => {
    addEventListener(type, onInput, { capture: true, passive: true });
    add(undo, () => removeEventListener(type, onInput, true));
  });

  const stop = () => {
    if (!watching) return;
    watching = false;
    hops = 0;
    cancel(expiry);
    each(undo, (step) => step());
    channel.port1.close();
    wake();
  };
  const expiry = later(stop, lifeMs);

  const firstDue = () => {
    /** @type {number | null} */
    let first = null;
    for (const key in due) if (first === null || due[key] < first) first = due[key];
    return first;
  };

  return {
    stop,

    /**
     * Resolves when the page has rested, with what it is still waiting for.
     * @param {number} patienceMs how long to wait first for a callback that is due
     */
    async rest(patienceMs) {
      await new Promised((resolve) => {
        add(sleepers, () => resolve(0));
        if (!watching) wake();
        else if (patienceMs > 0 && firstDue() !== null) later(resolve, patienceMs);
        else hop();
      });
      const next = watching ? firstDue() : null;
      const left = next === null ? 0 : next - clock.now();
      /** @type {string[]} */
      const urls = [];
      for (const number in requested) add(urls, requested[number]);
      const text = copied !== null && copied.length > 1e6 ? safely(() => copied?.slice(0, 1e6), null) : copied;
      const asked = wantsPasskey;
      wantsPasskey = false;
      return { wantsPasskey: asked, nextMs: next === null ? null : left > 0 ? (left < 2e9 ? (left + 1) | 0 : 2e9) : 0, requested: urls, copied: text };
    },
  };
}

// So that a CPU profile can tell it from the page's scripts.
//# sourceURL=berth:script
