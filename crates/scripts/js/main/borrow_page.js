// Runs in the isolated world of each document in a tab of the person's own browser, again and again while a call lasts.

/**
 * @param {string} reporter the name of the binding that tells Berth of input
 * @param {number} until the time until which an agent's call is known to run
 */
export function borrowPage(reporter, until) {
  /** @type {typeof import('../early/early.js').early & {reporter?: string}} */
  const early = Reflect.get(globalThis, 'early');
  [early.until, early.reporter] = [until, reporter];
  if (early.witness) return;

  /** @param {Event} event Berth knows which input it sent, so the rest is the person's. */
  const report = (event) => {
    const isModifier = event instanceof KeyboardEvent && /^(Shift|Control|Alt|Meta)$/.test(event.key);
    const at = Math.round(Date.now() - performance.now() + event.timeStamp);
    if (event.isTrusted && !isModifier) Reflect.get(globalThis, early.reporter ?? '')?.(`${event.type} ${at}`);
  };

  /** @param {MouseEvent} event Chrome would open a tab with no opener, whose first request nothing can stop. */
  const openAsPopup = (event) => {
    if (!(event.type === 'auxclick' ? event.button === 1 : event.ctrlKey || event.metaKey || event.shiftKey)) return;
    const path = event.composedPath().filter((it) => it instanceof Element);
    const link = path.find((it) => it.matches(':any-link'));
    if (link || path.some((it) => it.matches('form :is(button:not([type=button]), [type=submit], [type=image])'))) event.preventDefault();
    const address = link && URL.parse(link.getAttribute('href') ?? '', link.baseURI);
    if (address && /^https?:$/.test(address.protocol)) open(address, '_blank', 'noopener');
  };

  early.witness = (event) => {
    if (event.type === 'pointerdown' || event.type === 'keydown') report(event);
    if (Date.now() >= early.until || !(event instanceof MouseEvent)) return;
    if (event.type === 'click' || event.type === 'auxclick') openAsPopup(event);
    // Chrome's own menu would open over whatever the person is doing. The page's listeners come first.
    if (event.type === 'contextmenu') addEventListener('contextmenu', (it) => it === event && it.preventDefault(), { once: true });
  };
  addEventListener('wheel', report, { capture: true, passive: true });
}
