// The agent script's entry module: everything that Rust calls in a document.

import { beginAction, endAction, traces } from './act/action.js';
import { aim, confirmAim, exists, nameById, nextFrame, reveal, viewportSize, whatIsAt } from './act/aim.js';
import { choose, chosen, fieldKind, findOption, findRadio, isChecked, leaveOrEscape, noteOptions, scrollOptions, showsInstead, sliderValue, submitButton } from './act/choices.js';
import { offerClip } from './act/clipboard.js';
import { fillCredential, readyForCredential } from './act/credential.js';
import { dragMovedNothing, watchDrag } from './act/dragging.js';
import { acceptsDrop, watchDrop, waysToGiveFiles } from './act/dropping.js';
import { aimField, approachValue, commitField, enterField, isUnderPopupOf, offerPaste, refocusField, setValue } from './act/field.js';
import { aimKey, focused, takesKeys } from './act/focus.js';
import { readBack } from './act/read_back.js';
import { askedForDownload, fileInputFor, readableSizes, trialInput } from './act/files.js';
import { aroundFrame, outOfFrame } from './act/frame.js';
import { afterKey, betweenKeys, dropGuard, guardKey, readGuardLog, stopAwaitingKey } from './act/guard.js';
import { stillFrames } from './act/motion.js';
import { passkeyWishes, tellPasskeys } from './act/passkeys.js';
import {
  asksForSecret,
  awaitsRedirect,
  emptyFields,
  fieldValues,
  forgetSecrets,
  keepInView,
  personsFocus,
  pickForPerson,
  replaceAddress,
  secretIn,
} from './act/person.js';
import { rest } from './act/quiet.js';
import { textsToSend } from './act/sending.js';
import { hasUnsentTyping } from './act/unsent.js';
import { readLostText } from './act/withholding.js';
import { wheelDetour } from './act/wheel.js';
import { elementOf, ownDocument } from './core/ids.js';
import { matchesUndrawn, query } from './core/query.js';
import { searchedText } from './core/spellings.js';
import { findElements, frameAt, idsOf, isFrame, loaded, shadowRootOf } from './drive/find.js';
import { aimClearing, aimClick, aimKeys, clearField, clickOption, finishInput, isHovered, keyTaker, middleOf, setColour } from './drive/input.js';
import { readState } from './drive/state.js';
import { controlsLeadingTo, entryFacts, facts, pageText, whereabouts } from './judge/facts.js';
import { guardPress, mutePress, struckAt, struckByKey } from './judge/struck.js';
import { addListeners } from './see/clickables.js';
import { addClosedRoots, suspectEveryHost, takeSuspects, trialHost } from './see/closed_roots.js';
import { defusedLines, ownFile } from './see/content.js';
import { extract } from './see/extract.js';
import { nextControl, readRows, scrollRows } from './see/harvest.js';
import { inspect } from './see/inspect.js';
import { likelyRows } from './see/likely_rows.js';
import { cssOf, locatorOf } from './see/locators.js';
import { drawMarks, visibleAreas, visibleThrough } from './see/marks.js';
import { areaToPicture, pictureLayout, scrollingPane } from './see/pictures.js';
import { coverSecrets, removeCovers } from './see/secrets_covers.js';
import { everyFrame, maskSecrets, masksHeld, secretNames } from './see/secrets_saved.js';
import { readableByScripts, sameOriginFrames } from './see/secrets_scripts.js';
import { snapshot } from './see/snapshot.js';
import { unshownParts } from './see/unshown.js';
import { vitals } from './see/vitals.js';

/** The entry points, by the names that Rust uses. Arguments and results are JSON, or Chrome's handles on nodes. */
export const api = {
  beginAction,
  endAction,
  traces,

  aim,
  confirmAim,
  exists,
  name: nameById,
  nextFrame,
  reveal,
  viewportSize,
  whatIsAt,

  lostText: readLostText,
  textsToSend,

  choose,
  chosen,
  fieldKind,
  findOption,
  findRadio,
  isChecked,
  leaveOrEscape,
  noteOptions,
  scrollOptions,
  showsInstead,
  sliderValue,
  submitButton,

  fillCredential,
  readyForCredential,

  aimField,
  aimKey,
  approachValue,
  commitField,
  enterField,
  focused,
  isUnderPopupOf,
  offerPaste,
  readBack,
  refocusField,
  takesKeys,
  setValue,

  askedForDownload,
  fileInputFor,
  readableSizes,
  trialInput,

  acceptsDrop,
  watchDrop,
  waysToGiveFiles,

  aroundFrame,
  outOfFrame,

  dragMovedNothing,
  watchDrag,

  betweenKeys,
  afterKey,
  stopAwaitingKey,
  dropGuard,
  guardKey,
  guardLog: readGuardLog,

  stillFrames,

  passkeyWishes,
  tellPasskeys,
  asksForSecret,
  awaitsRedirect,
  emptyFields,
  fieldValues,
  forgetSecrets,
  keepInView,
  personsFocus,
  pick: pickForPerson,
  replaceAddress,
  secretIn,

  rest,

  hasUnsentTyping,

  wheelDetour,

  document: ownDocument,
  elementOf,

  matchesUndrawn,
  query,

  searchedText,

  findElements,
  frameAt,
  idsOf,
  isFrame,
  loaded,
  shadowRootOf,

  aimClearing,
  aimClick,
  aimKeys,
  clearField,
  clickOption,
  finishInput,
  isHovered,
  keyTaker,
  middleOf,
  offerClip,
  setColour,

  readState,

  controlsLeadingTo,
  entryFacts,
  facts,
  pageText,
  whereabouts,

  guardPress,
  mutePress,
  struckAt,
  struckByKey,

  addListeners,

  addClosedRoots,
  suspectEveryHost,
  takeSuspects,
  trialHost,

  defusedLines,
  ownFile,

  extract,
  likelyRows,
  nextControl,
  readRows,
  scrollRows,
  inspect,
  cssOf,
  locatorOf,
  vitals,
  unshownParts,

  drawMarks,
  visibleAreas,
  visibleThrough,

  areaToPicture,
  pictureLayout,
  scrollingPane,

  coverSecrets,
  uncoverSecrets: removeCovers,

  everyFrame,
  maskSecrets,
  masksHeld,
  secretNames,

  readableByScripts,
  sameOriginFrames,

  snapshot,
};
