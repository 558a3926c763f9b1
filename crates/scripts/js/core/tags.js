// Sets of elements that several parts of the script treat alike.

export const SHADOW_HOST_TAGS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

export const FRAME_TAGS = new Set(['iframe', 'frame', 'object', 'embed']);

export const LIST_TAGS = new Set(['ul', 'ol', 'table', 'tbody']);

export const DIALOGS = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]';
