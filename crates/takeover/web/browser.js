// What Berth's pages keep in the person's browser.

/** The page of a takeover that began in the console leaves its result under this key of `sessionStorage`. */
export const RETURNED = "berth-returned";
/** This key holds the secret by which Berth knows the browser again, as that of a person who chose to be asked. */
const KEY = "berth-browser";

/** Returns "" if it has none, or keeps no site data. */
export function knownSecret() {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

export function ownSecret() {
  try {
    const digits = Array.from(crypto.getRandomValues(new Uint8Array(24)), (it) => it.toString(16).padStart(2, "0"));
    localStorage.setItem(KEY, knownSecret() || `browser_${digits.join("")}`);
  } catch {
    // Berth then refuses the choice, and says why.
  }
  return knownSecret();
}
