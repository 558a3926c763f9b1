// Tells a date in another format from another date.

const DAY = String.raw`\d{4}([-/.])[0-3]?\d\1[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\2(?:\d{4}|\d\d)`;
const IN_DIGITS = new RegExp(String.raw`^(?:${DAY})(?:,?[ T]\d\d?(?::\d\d){1,2} ?(?:[ap]m)?)?$`, 'i');
const WITH_MONTH_NAME = /^(?:\p{L}{3,}\.? \d\d?,?|\d\d?\.? \p{L}{3,}\.?) \d{4}$/u;

/**
 * Whether a text is a date in digits, with or without a time.
 * @param {string} text
 */
export const isDate = (text) => IN_DIGITS.test(text.trim());

/** @param {string} text */
export const isDateWithMonthName = (text) => WITH_MONTH_NAME.test(text.trim());

/**
 * The numbers of a date and its time, on a clock of 24 hours, and the blanks that a mask has left in it.
 * @param {string} text
 */
function partsOf(text) {
  const plain = text.replace(/(\d\d?)((?::\d\d){1,2}) ?([ap])m/i, (_, hour, rest, half) => `${(hour % 12) + (/p/i.test(half) ? 12 : 0)}${rest}`);
  const parts = plain.match(/\d+|_|(?<!\p{L})(?:yy|mm|dd)+(?!\p{L})/giu) ?? [];
  return parts.map((it) => it.replace(/^0(?=\d$)/, ''));
}

/**
 * A year may gain or lose its century.
 * @param {string} one
 * @param {string} other
 */
function isSamePart(one, other) {
  const short = (/** @type {string} */ it) => it.replace(/^(?:19|20)0?(?=\d\d?$)/, '');
  return one === other || (one.length === 4 && short(one) === other) || (other.length === 4 && short(other) === one);
}

/**
 * Whether `held` has the numbers of a typed date in their order, and at most midnight besides.
 * @param {string} typed
 * @param {string} held
 */
export function isSameDate(typed, held) {
  const [meant, kept] = [partsOf(typed), partsOf(held)];
  return (meant.length > kept.length ? meant : kept).every((_, at) => isSamePart(meant[at] ?? '0', kept[at] ?? '0'));
}

/**
 * Whether both are dates, and no order of day, month and year makes them the same.
 * @param {string} typed
 * @param {string} held
 */
export function isOtherDate(typed, held) {
  // A month's name is not compared, so a month's number can be looked for only among digits.
  const areComparable = isDateWithMonthName(typed) ? isDate(held) || isDateWithMonthName(held) : isDate(typed) && isDate(held);
  if (!areComparable) return false;
  const unused = partsOf(held);
  return partsOf(typed).some((part) => {
    const at = unused.findIndex((it) => isSamePart(it, part));
    if (at >= 0) unused.splice(at, 1);
    return at < 0 && part !== '0';
  });
}
