// Runs in a phone's worker before its own script. No command of Chrome's changes what a worker reads here.

/** @param {{userAgent: string, platform: string}} phone */
export function introduceWorker({ userAgent, platform }) {
  const owner = Object.getPrototypeOf(navigator);
  const values = { userAgent, platform, appVersion: userAgent.replace('Mozilla/', '') };
  for (const [name, value] of Object.entries(values)) {
    const own = Object.getOwnPropertyDescriptor(owner, name)?.get;
    if (!own || own.call(navigator) === value) continue;
    // The original still throws for what is no navigator.
    Object.defineProperty(owner, name, { get: new Proxy(own, { apply: (get, self) => (get.call(self), value) }) });
  }
}
