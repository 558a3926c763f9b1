// Runs in the page's own world while a person has the session, or an agent's click names a passkey.

/**
 * Keeps a page's requests for a passkey waiting until Berth answers them. `act/passkeys.js` is the other end, and the
 * two talk by events. A page can forge those, and gains nothing: Berth finds out by itself whose page asks.
 * @param {string} sign what to log when there is a request
 */
export function offerPasskeys(sign) {
  const [container, Credential] = [navigator.credentials, globalThis.PublicKeyCredential];
  if (!container || !Credential) return;
  const [log, { parse, stringify }, { create, defineProperty, getOwnPropertyDescriptor }] = [console.debug, JSON, Object];
  const send = (/** @type {string} */ type, /** @type {string} */ detail) => dispatchEvent(new CustomEvent(type, { detail }));
  send('berth-passkey', '{"stop":true}');

  /** @type {Record<string, {wish: string, settle: (answer: any) => void}>} */
  const waiting = create(null);
  /** @type {(() => unknown)[]} */
  const undo = [];
  let count = 0;

  /** @param {any} source */
  const encode = (source) => {
    if (typeof source?.byteLength !== 'number') throw new TypeError('The value is not of type BufferSource.');
    const bytes = source.buffer ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength) : new Uint8Array(source);
    let text = '';
    for (let at = 0; at < bytes.length; at++) text += String.fromCharCode(bytes[at] ?? 0);
    return btoa(text).replace(/=/g, '').replace(/\+/g, '-').replace(/\//g, '_');
  };
  /** @param {string} text */
  const decode = (text) => {
    const letters = atob(text.replace(/-/g, '+').replace(/_/g, '/'));
    const bytes = new Uint8Array(letters.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
    return bytes.buffer;
  };
  /** @type {(list: any[] | undefined, word: (item: any) => unknown) => string} */
  const joined = (list = [], word) => {
    let text = '';
    for (let at = 0; at < list.length; at++) text += `${at ? ',' : ''}${word(list[at])}`;
    return text;
  };
  /** @type {(kind: {prototype: object}, members: Record<string, unknown>) => object} */
  const instance = (kind, members) => {
    const made = create(kind.prototype);
    for (const name in members) defineProperty(made, name, { value: members[name], enumerable: true, configurable: true });
    return made;
  };

  /** Makes what passes for a `PublicKeyCredential` from its JSON form. */
  const credentialOf = (/** @type {any} */ json) => {
    const { clientDataJSON, attestationObject, authenticatorData, publicKey, publicKeyAlgorithm, signature, userHandle } = json.response;
    const response = attestationObject
      ? instance(AuthenticatorAttestationResponse, {
          clientDataJSON: decode(clientDataJSON),
          attestationObject: decode(attestationObject),
          getAuthenticatorData: () => decode(authenticatorData),
          getPublicKey: () => decode(publicKey),
          getPublicKeyAlgorithm: () => publicKeyAlgorithm,
          getTransports: () => ['internal'],
        })
      : instance(AuthenticatorAssertionResponse, {
          clientDataJSON: decode(clientDataJSON),
          authenticatorData: decode(authenticatorData),
          signature: decode(signature),
          userHandle: userHandle ? decode(userHandle) : null,
        });
    const { id, type, authenticatorAttachment, clientExtensionResults } = json;
    return instance(Credential, { id, rawId: decode(id), type, authenticatorAttachment, response, getClientExtensionResults: () => clientExtensionResults, toJSON: () => json });
  };

  /** @type {(owner: any, name: string, value: Function) => void} */
  const replace = (owner, name, value) => {
    const before = getOwnPropertyDescriptor(owner, name);
    defineProperty(owner, name, { value, configurable: true, writable: true });
    undo[undo.length] = () => owner[name] === value && (before ? defineProperty(owner, name, before) : delete owner[name]);
  };

  /** @type {(kind: 'get' | 'create', options: any) => Promise<unknown>} */
  const ask = async (kind, options) => {
    const natively = () => CredentialsContainer.prototype[kind].call(container, options);
    if (!options?.publicKey) return natively();
    const { publicKey: key, signal, mediation } = options;
    const [number, isQuiet] = [++count, mediation === 'conditional'];
    signal?.throwIfAborted();
    const wish = stringify({
      number,
      kind,
      isQuiet,
      site: `${(kind === 'get' ? key.rpId : key.rp?.id) ?? ''}`,
      challenge: encode(key.challenge),
      ids: joined(kind === 'get' ? key.allowCredentials : key.excludeCredentials, (it) => encode(it.id)),
      algorithms: joined(key.pubKeyCredParams, (it) => it.alg),
      userHandle: kind === 'get' ? '' : encode(key.user?.id),
      userName: `${key.user?.name ?? ''}`,
      needsDevice: key.authenticatorSelection?.authenticatorAttachment === 'cross-platform',
      wantsProperties: Boolean(key.extensions?.credProps),
    });
    /** @type {any} */
    const answer = await new Promise((settle) => {
      waiting[number] = { wish, settle };
      signal?.addEventListener('abort', () => settle({}));
      log(sign);
    });
    delete waiting[number];
    signal?.throwIfAborted();
    if (answer.credential) return credentialOf(answer.credential);
    if (answer.stop && isQuiet) return natively();
    throw new DOMException(answer.message ?? 'The operation either timed out or was not allowed.', answer.error ?? 'NotAllowedError');
  };
  // On the container itself, these come before what an action puts on its prototype.
  replace(container, 'get', (/** @type {unknown} */ options) => ask('get', options));
  replace(container, 'create', (/** @type {unknown} */ options) => ask('create', options));
  replace(Credential, 'isUserVerifyingPlatformAuthenticatorAvailable', async () => true);
  replace(Credential, 'isConditionalMediationAvailable', async () => true);
  replace(Credential, 'getClientCapabilities', async () => ({ conditionalGet: true, passkeyPlatformAuthenticator: true, userVerifyingPlatformAuthenticator: true }));

  /** @param {any} event */
  const hear = ({ detail }) => {
    const message = parse(detail);
    waiting[message.number]?.settle(message);
    for (const number in waiting) {
      if (message.list) send('berth-passkey-wish', waiting[number]?.wish ?? '');
      if (message.stop) waiting[number]?.settle(message);
    }
    if (!message.stop) return;
    for (let at = 0; at < undo.length; at++) undo[at]?.();
    removeEventListener('berth-passkey', hear);
  };
  addEventListener('berth-passkey', hear);
}
