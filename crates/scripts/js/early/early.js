// Runs in every document before the page's own scripts. It must stay tiny: everything else is
// loaded only into documents that an agent looks at.

export const early = {
  /**
   * Sees input before any listener of the page does.
   * @type {((event: Event) => void) | null}
   */
  guard: null,

  /** In a person's own browser, Berth changes nothing in the page after this time. `main/borrow_page.js` sets it. */
  until: Infinity,
  /**
   * Sees all input there, also after that time.
   * @type {((event: Event) => void) | null}
   */
  witness: null,

  /** @param {Event} event */
  relay(event) {
    early.witness?.(event);
    if (event.isTrusted && Date.now() < early.until) early.guard?.(event);
  },

  /**
   * Replaces a copy, cut or paste, none of which may reach the clipboard that Chrome's contexts share.
   * @type {((event: Event) => void) | null}
   */
  clipboard: null,

  /** @type {((event: Event) => boolean) | null} */
  mayDrag: null,

  /** @param {Event} event */
  intercept(event) {
    const dragging = event.type === 'dragstart';
    if (!event.isTrusted || Date.now() >= early.until || (dragging && early.mayDrag?.(event) !== false)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!dragging) early.clipboard?.(event);
  },

  /** Safe to repeat, which `document.open()` makes necessary: it drops the window's listeners. */
  listen() {
    const pointer = 'pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu';
    for (const type of `${pointer} keydown keypress keyup beforeinput focusout`.split(' ')) {
      addEventListener(type, early.relay, true);
    }
    for (const type of ['copy', 'cut', 'paste', 'dragstart']) addEventListener(type, early.intercept, true);
  },

  /**
   * Fields that "show password" has turned into plain ones.
   * @type {WeakSet<Node>}
   */
  formerPasswords: new WeakSet(),

  /**
   * What the page has asked of the browser in vain.
   * @type {{print?: boolean, program?: string}}
   */
  unmet: {},

  /** @param {{print?: boolean, program?: string}} request */
  noteUnmet(request) {
    // Pages often do these in a hidden frame, so the documents around it are told too, as far as they can be reached.
    for (let at = /** @type {any} */ (window); at; at = at.frameElement && at.parent) Object.assign(at.early?.unmet ?? {}, request);
  },
};

addEventListener('beforeprint', (event) => (event.isTrusted || early.witness) && early.noteUnmet({ print: true }));

// Chrome would replace the page with an error.
Reflect.get(globalThis, 'navigation')?.addEventListener('navigate', (/** @type {Event & {destination: {url: string}}} */ event) => {
  if (!event.isTrusted || Date.now() >= early.until || /^(?:https?|about|blob|data|javascript|file|chrome[\w-]*):/.test(event.destination.url)) return;
  event.preventDefault();
  early.noteUnmet({ program: event.destination.url.slice(0, 2000) });
});

early.listen();

new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    if (oldValue?.toLowerCase() === 'password') early.formerPasswords.add(target);
  }
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
