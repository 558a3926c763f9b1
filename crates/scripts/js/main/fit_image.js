// Runs in a blank page of Berth's own.

/** @typedef {{mimeType: string, base64: string, width: number, height: number, bottom: number, scale: number}} Fitted */

/**
 * @param {string} mimeType
 * @param {string} base64
 * @param {number} top
 * @returns {Promise<Fitted | null>}
 */
export async function fitImage(mimeType, base64, top) {
  // What models take: pixels a side, and characters of base64.
  const [longestSide, mostBytes] = [2000, 3_500_000];

  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const image = await createImageBitmap(new Blob([bytes]));
  const { width, height } = image;
  if (top >= height) return null;
  // A tall picture, such as a saved page, could not be read if it were shrunk whole.
  const scale = Math.min(1, longestSide / (height > 2 * width ? width : Math.max(width, height)));
  const bottom = Math.min(height, top + Math.round(longestSide / scale));
  const extent = { width, height, bottom, scale };
  if (scale === 1 && bottom - top === height && base64.length <= mostBytes) return { mimeType, base64, ...extent };

  const canvas = document.createElement('canvas');
  const scaled = (/** @type {number} */ length) => Math.min(longestSide, Math.ceil(length * scale));
  [canvas.width, canvas.height] = [scaled(width), scaled(bottom - top)];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  // JPEG would show what is transparent as black.
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(image, 0, top, width, bottom - top, 0, 0, canvas.width, canvas.height);
  for (const quality of mimeType === 'image/jpeg' ? [0.85, 0.3] : [1, 0.85, 0.3]) {
    const type = quality === 1 ? 'image/png' : 'image/jpeg';
    const encoded = canvas.toDataURL(type, quality).split(',')[1];
    if (encoded && encoded.length <= mostBytes) return { mimeType: type, base64: encoded, ...extent };
  }
  return null;
}
