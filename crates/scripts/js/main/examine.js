// Runs in chrome://sandbox, or in a blank page where Chrome has no such page.

/**
 * @param {boolean} isSandboxPage
 * @returns {Promise<{sandboxed: boolean, missingFonts: string[]}>}
 */
export async function examine(isSandboxPage) {
  if (document.readyState !== 'complete') await new Promise(loaded => addEventListener('load', loaded));
  // The page's own words are translated, and its data is not.
  const module = 'chrome://resources/js/load_time_data.js';
  const sandboxed = isSandboxPage && (await import(module)).loadTimeData.getBoolean('sandboxGood');

  /** @param {string} text */
  const drawn = text => {
    const canvas = new OffscreenCanvas(32, 32).getContext('2d');
    if (!canvas) return '';
    canvas.font = '24px sans-serif';
    canvas.fillText(text, 2, 24);
    return canvas.getImageData(0, 0, 32, 32).data.join();
  };
  // Characters that no font has all come out as the same box.
  const samples = { Latin: ['a', 'Q'], CJK: ['\u4e2d', '\u6f22'], emoji: ['\u{1f680}', '\u{1f355}'] };
  return {
    sandboxed,
    missingFonts: Object.entries(samples).filter(([, [one, other]]) => drawn(one) === drawn(other)).map(([name]) => name),
  };
}
