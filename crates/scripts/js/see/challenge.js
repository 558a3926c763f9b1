// Notices a page that asks for proof that a person is there.

import { elementsById } from '../core/ids.js';

/** @import { Walk } from './walk.js' */

const CHALLENGE_FRAME = new RegExp(
  [
    '/recaptcha/(?:api2|enterprise)/(?:anchor|bframe)',
    'hcaptcha\\.com/captcha',
    '/cdn-cgi/challenge-platform/',
    'captcha-delivery\\.com/',
    'arkoselabs\\.com/',
  ].join('|'),
);
const CHALLENGE_WORDS = new RegExp(
  [
    "(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a (?:ro)?bot)",
    "(?:are you|i['’]m not) a robot",
    'checking (?:your browser|if the site connection is secure)',
    'detected unusual traffic',
    '(?:complete|solve) the (?:captcha|security check)',
    '(?:enter|type) the characters you see',
  ].join('|'),
  'i',
);
/** A longer page that has such words is about challenges rather than one. */
const LONGEST_CHALLENGE = 1200;

/**
 * @param {Walk} walk
 * @param {string} text what it wrote
 */
export function showsChallenge(walk, text) {
  const sources = walk.frames.map(({ id }) => elementsById.get(id)?.deref()?.getAttribute('src') ?? '');
  // The badge of a check that asks nothing is a frame too.
  if (sources.some((source) => CHALLENGE_FRAME.test(source) && !/size=invisible|checkbox-invisible/.test(source))) return true;
  const isShort = text.length <= LONGEST_CHALLENGE && walk.root === document.documentElement;
  return isShort && CHALLENGE_WORDS.test(text) && (document.body?.innerText.length ?? 0) <= LONGEST_CHALLENGE;
}
