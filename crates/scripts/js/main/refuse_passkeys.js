// Runs in the page's own world while a person has the session.

/**
 * Answers a request for a passkey as if the person had declined it, so that the site offers another way.
 * @param {string} sign what to log then
 */
export function refusePasskeys(sign) {
  const container = globalThis.CredentialsContainer?.prototype;
  const log = console.debug;
  if (!container) return;
  for (const name of /** @type {const} */ (['get', 'create'])) {
    const original = container[name];
    /** @type {ProxyHandler<typeof original>['apply']} */
    const apply = (target, self, args) => {
      // A conditional request only waits beside the password field, and shows nothing.
      if (!args[0]?.publicKey || args[0].mediation === 'conditional') return Reflect.apply(target, self, args);
      log(sign);
      return Promise.reject(new DOMException('The operation either timed out or was not allowed.', 'NotAllowedError'));
    };
    Reflect.set(container, name, new Proxy(original, { apply }));
  }
}
