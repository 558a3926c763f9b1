// Gives a document its saved sessionStorage before the page's own scripts run. It runs in Berth's
// isolated world.

/**
 * @param {object[]} saved
 * @param {string} saved[].origin
 * @param {string} saved[].top the site of the tab's own page
 * @param {boolean} saved[].crossSite whether a frame from another site than `top` is on the way there
 * @param {[string, string][]} saved[].items
 */
export function giveItems(saved) {
  const chain = [location.origin, ...location.ancestorOrigins];
  /** @type {(origin: string, site: string) => boolean} */
  const isOf = (origin, site) => {
    const [url, { protocol, hostname }] = [URL.parse(origin), new URL(site)];
    // A name without a dot, such as `localhost`, is a site without its subdomains.
    const isBelow = hostname.includes('.') && url?.hostname.endsWith(`.${hostname}`);
    return url?.protocol === protocol && (url.hostname === hostname || isBelow === true);
  };
  for (const { origin, top, crossSite, items } of saved) {
    const fits = origin === chain[0] && isOf(chain[chain.length - 1], top) && crossSite === chain.some((it) => !isOf(it, top));
    if (fits) for (const [name, value] of items) sessionStorage.setItem(name, value);
  }
}
