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

  const tell = (/** @type {string} */ words) => Reflect.get(globalThis, early.reporter ?? '')?.(words);

  /** @param {Event} event Berth knows which input it sent, so the rest is the person's. */
  const report = (event) => {
    const isModifier = event instanceof KeyboardEvent && /^(Shift|Control|Alt|Meta)$/.test(event.key);
    const at = Math.round(Date.now() - performance.now() + event.timeStamp);
    if (event.isTrusted && !isModifier) tell(`${event.type} ${at}`);
  };

  /** @type {(event: Event, then: () => void) => void} Runs `then` once the page's own listeners have had the event. */
  const atLast = (event, then) => addEventListener(event.type, (it) => it === event && !it.defaultPrevented && then(), { once: true });

  /**
   * Has Berth open a link's new tab. Chrome would raise its window for that, or open it where no rule can get before it.
   * @param {MouseEvent} event
   */
  const openByBerth = (event) => {
    const path = event.composedPath().filter((it) => it instanceof Element);
    const link = path.find((it) => it.matches(':any-link'));
    const open = () => {
      event.preventDefault();
      const address = link && URL.parse(link.getAttribute('href') ?? '', link.baseURI);
      const referrer = link?.matches('[rel~=noreferrer i]') || !origin.startsWith('http') ? '' : `${origin}/`;
      if (address && navigator.userActivation.isActive) tell(`open ${address} ${referrer}`);
    };
    const submits = path.some((it) => it.matches('form :is(button:not([type=button]), [type=submit], [type=image])'));
    if (event.type === 'auxclick' ? event.button === 1 : event.ctrlKey || event.metaKey || event.shiftKey) {
      if (link || submits) open();
    } else if (event.type === 'click' && link?.matches('[target=_blank i]:not([download], [rel~=opener i], [href^="blob:"], [href^="javascript:"])')) {
      atLast(event, open);
    }
  };

  early.witness = (event) => {
    if (event.type === 'pointerdown' || event.type === 'keydown') report(event);
    if (Date.now() >= early.until || !(event instanceof MouseEvent)) return;
    if (event.type === 'click' || event.type === 'auxclick') openByBerth(event);
    // Chrome's own menu would open over whatever the person is doing.
    if (event.type === 'contextmenu') atLast(event, () => event.preventDefault());
  };
  addEventListener('wheel', report, { capture: true, passive: true });
}
