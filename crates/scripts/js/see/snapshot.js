// The entry points that `see/` calls to read one document.

import { idOf } from '../core/ids.js';
import { Cascade } from './cascade.js';
import { showsChallenge } from './challenge.js';
import { currentWatch, isLargePage, Watch } from './changes.js';
import { keepListeners, undeclaredControls } from './clickables.js';
import { hasShortMarkup } from './closed_roots.js';
import { isPdf, mainContent, plainLines, sourceText } from './content.js';
import { ownLine } from './lines.js';
import { Markdown, trimmed } from './markdown.js';
import { withLabelIndex } from './names.js';
import { currentElement, NOTHING } from './rows.js';
import { defused, shortened, squash } from './text.js';
import { ancestorsOfAllIn, ancestorsOfOverlays, isShown, liesOutside, overlaps, sharedArea, viewportArea } from './visibility.js';
import { visitElement, Walk } from './walk.js';
import { MOST_CHARACTERS } from './walk_text.js';

/** @import { Area } from './visibility.js' */

/**
 * @typedef {object} SnapshotRequest
 * @property {number | null} region an element's id
 * @property {boolean} inView only what is on the screen
 * @property {boolean} toEnd `inView` takes in the rest of the page too, if that is short
 * @property {Area | null} area the part of a frame that is on the screen
 * @property {boolean} wordsOnly no refs, roles or states
 * @property {boolean} markdown
 * @property {boolean} thorough
 * @property {string | null} find
 * @property {boolean} controlsOnly
 * @property {'before' | 'after' | null} watch which side of an action this is
 * @property {[number, number][] | null} listeners the nodes that listen for the pointer, if they have changed
 */

/** @type {{frames: Set<number>, area: Area | null}} */
let lastWalk = { frames: new Set(), area: null };

/**
 * Whether the last walk left out a frame that it should have met, as it may on a very large page.
 * @param {Element} frame
 */
export function wasMissed(frame) {
  const box = frame.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1 || lastWalk.frames.has(idOf(frame))) return false;
  return (!lastWalk.area || overlaps(box, lastWalk.area)) && isShown(frame);
}

function pixelsBelow() {
  return Math.max(Math.round((document.scrollingElement?.scrollHeight ?? 0) - scrollY - innerHeight), 0);
}

/**
 * A form's last fields and its button often lie just below the fold.
 * @param {SnapshotRequest} request
 */
function takesInRest(request) {
  return request.toEnd && window === top && pixelsBelow() <= innerHeight / 2;
}

/** @param {SnapshotRequest} request */
export function snapshot(request) {
  const unknownListeners = request.listeners ? keepListeners(request.listeners) : [];
  if (unknownListeners.length) return { unknownListeners };

  let { walk, lines } = walkDocument(request, request.region !== null);
  // A page of nothing but navigation is read for that.
  if (request.markdown && !lines.length && request.region === null) ({ walk, lines } = walkDocument(request, true));
  const title = document.title;
  const text = lines.map((line) => defused(line.text)).join('\n');
  return {
    outline: {
      heading: defused(
        [shortened(squash(title), 200), shortened(location.href, 300).replace(/=[^=]*…$/, '=…')].filter(Boolean).join(' · '),
      ),
      text,
      items: lines.flatMap((line, start) => line.items?.map((length) => [start, length]) ?? NOTHING),
      tables: lines.flatMap((line, start) => (line.heads ? [[start, line.heads]] : NOTHING)),
      frames: walk.frames,
      above: Math.max(Math.round(scrollY), 0),
      below: takesInRest(request) ? 0 : pixelsBelow(),
      cut: walk.cut,
      isPartlyDrawn: walk.isPartlyDrawn,
      pdfAt: isPdf() ? defused(shortened(location.href, 2000)) : null,
      lostSomething: request.watch === 'after' && Boolean(currentWatch?.lostSomething),
      leftSomethingOut: request.watch === 'before' && Boolean(currentWatch?.leftSomethingOut),
      suspects: walk.suspects.handOver(),
      challenge: window === top && showsChallenge(walk, text),
      isSmall: hasShortMarkup(),
    },
  };
}

/**
 * @param {SnapshotRequest} request
 * @param {boolean} whole Markdown keeps what surrounds the main content
 */
function walkDocument(request, whole) {
  const page = request.markdown && !whole ? mainContent() : document.documentElement;
  const root = request.region === null ? page : currentElement(request.region);
  const walk = new Walk(request, root ?? document.createElement('html'));
  // A frame's error page is in a process of its own, whose navigation Rust may not have heard of.
  if (isPdf() || (window !== top && location.protocol === 'chrome-error:')) return { walk, lines: [] };
  const source = request.markdown ? sourceText() : null;
  if (source !== null) {
    walk.cut = source.length > MOST_CHARACTERS;
    return { walk, lines: plainLines(source.slice(0, MOST_CHARACTERS)).map(ownLine) };
  }
  if (request.markdown) walk.markdown = new Markdown(whole);
  const isLarge = isLargePage();
  let area = request.inView ? sharedArea(request.area ?? viewportArea(), viewportArea()) : null;
  if (area && takesInRest(request)) area = { ...area, bottom: area.bottom + pixelsBelow() };
  if (request.watch === 'before') walk.prune = new Watch().pruneBefore();
  else if (request.watch === 'after') walk.prune = (currentWatch ?? new Watch()).pruneAfter();
  else if (area && (isLarge || !request.thorough)) {
    const overlays = isLarge ? ancestorsOfOverlays() : ancestorsOfAllIn(area);
    walk.prune = (element, place) => (overlays.has(element) || !liesOutside(element, area) ? place : null);
  }

  const flags = { muted: false, inControl: false, delegated: false, unchanged: false };
  if (root && (request.region === null || isShown(root))) {
    withLabelIndex(() => {
      const isWhole = root === document.documentElement && !(walk.prune && isLarge);
      if (isWhole) walk.kind = Cascade.read(undeclaredControls());
      visitElement(walk, root, { ...flags, cursor: '', area, clipper: null, table: null });
    });
  }
  walk.out.end();
  lastWalk = { frames: new Set(walk.frames.map((frame) => frame.id)), area };

  const behind = walk.modals.length && walk.out.lines.length && !request.wordsOnly;
  const lines = [
    ...walk.modals.flat(),
    ...(behind ? [ownLine('behind the dialog:')] : []),
    ...walk.out.lines,
  ];
  return { walk, lines: request.markdown ? trimmed(lines) : lines };
}
