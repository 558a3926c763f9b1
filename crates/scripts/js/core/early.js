// The object that `early/early.js` left in this world before the page's own scripts ran.

/** @type {typeof import('../early/early.js').early} */
export const early = Reflect.get(globalThis, 'early');
