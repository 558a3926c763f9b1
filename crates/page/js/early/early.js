// Runs in every document before the page's own scripts. It must stay tiny: everything else is
// loaded only into documents that an agent looks at.

const early = {
  /**
   * Sees input before any listener of the page does.
   * @type {((event: Event) => void) | null}
   */
  guard: null,

  /** @param {Event} event */
  relay(event) {
    if (event.isTrusted) early.guard?.(event);
  },

  /** Safe to repeat, which `document.open()` makes necessary: it drops the window's listeners. */
  listen() {
    const pointer = 'pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu';
    for (const type of `${pointer} keydown keypress keyup beforeinput focusout`.split(' ')) {
      addEventListener(type, early.relay, true);
    }
  },

  /**
   * Fields that "show password" has turned into plain ones.
   * @type {WeakSet<Node>}
   */
  formerPasswords: new WeakSet(),
};

early.listen();

new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    if (oldValue?.toLowerCase() === 'password') early.formerPasswords.add(target);
  }
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
