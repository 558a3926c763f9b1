// Reads and answers the requests that `main/offer_passkeys.js` keeps waiting in the page's world.
import { idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';

const MOST_WISHES = 5;
const LONGEST_WISH = 100_000;
const MOST_FRAMES = 30;

/** @param {object} message */
export function tellPasskeys(message) {
  return dispatchEvent(new CustomEvent('berth-passkey', { detail: JSON.stringify(message) }));
}

/** Gives the page's wishes as it words them, and what the page cannot forge: who asks, and the frames within. */
export function passkeyWishes() {
  /** @type {string[]} */
  const wishes = [];
  const hear = (/** @type {any} */ { detail }) => typeof detail === 'string' && detail.length <= LONGEST_WISH && wishes.push(detail.toWellFormed());
  addEventListener('berth-passkey-wish', hear);
  tellPasskeys({ list: true });
  removeEventListener('berth-passkey-wish', hear);
  const policy = Reflect.get(Document.prototype, 'featurePolicy', document);
  const [mayGet, mayCreate] = ['get', 'create'].map((it) => isSecureContext && Boolean(policy?.allowsFeature(`publickey-credentials-${it}`)));
  return {
    wishes: wishes.slice(-MOST_WISHES),
    asker: { origin, ancestors: [...location.ancestorOrigins], mayGet, mayCreate },
    frames: queryAll('iframe,frame').slice(0, MOST_FRAMES).map(idOf),
  };
}
