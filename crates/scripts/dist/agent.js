function () {
if (!Object.hasOwn(globalThis, 'early')) globalThis.early = (() => {'use strict';
var early={guard:null,until:Infinity,witness:null,relay(event){early.witness?.(event);if(event.isTrusted&&Date.now()<early.
until)early.guard?.(event)},clipboard:null,mayDrag:null,intercept(event){const dragging=event.type==="dragstart";if(!event.
isTrusted||Date.now()>=early.until||dragging&&early.mayDrag?.(event)!==false)return;event.preventDefault();event.stopImmediatePropagation();
if(!dragging)early.clipboard?.(event)},listen(){const pointer="pointerdown mousedown pointerup mouseup click auxclick db\
lclick contextmenu";for(const type of`${pointer} keydown keypress keyup beforeinput focusout`.split(" ")){addEventListener(
type,early.relay,true)}for(const type of["copy","cut","paste","dragstart"])addEventListener(type,early.intercept,true)},
formerPasswords:new WeakSet,unmet:{},noteUnmet(request){for(let at=window;at;at=at.frameElement&&at.parent)Object.assign(
at.early?.unmet??{},request)}};addEventListener("beforeprint",event=>(event.isTrusted||early.witness)&&early.noteUnmet({
print:true}));Reflect.get(globalThis,"navigation")?.addEventListener("navigate",event=>{if(!event.isTrusted||Date.now()>=
early.until||/^(?:https?|about|blob|data|javascript|file|chrome[\w-]*):/.test(event.destination.url))return;event.preventDefault();
early.noteUnmet({program:event.destination.url.slice(0,2e3)})});early.listen();new MutationObserver(changes=>{for(const{
target,oldValue}of changes){if(oldValue?.toLowerCase()==="password")early.formerPasswords.add(target)}}).observe(document,
{subtree:true,attributeFilter:["type"],attributeOldValue:true});
return early;})();
if (!Object.hasOwn(globalThis, 'api')) globalThis.api = (() => {'use strict';
var early=Reflect.get(globalThis,"early");var SHADOW_HOST_TAGS=new Set("article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".
split(" "));var FRAME_TAGS=new Set(["iframe","frame","object","embed"]);var LIST_TAGS=new Set(["ul","ol","table","tbody"]);
var DIALOGS="dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";var closedRoots=new WeakMap;function adoptRoot(root){closedRoots.set(root.host,root)}function shadowOf(element){return element.
shadowRoot??closedRoots.get(element)??null}function parentOf(node){const parent=node.parentNode;if(parent instanceof ShadowRoot)
return parent.host;if(!(parent instanceof Element))return null;const closed=closedRoots.get(parent);const slot=closed?[...closed.
querySelectorAll("slot")].find(it=>it.assignedNodes().includes(node)):node.assignedSlot;return slot??parent}function lineageOf(node,most=Infinity){
const lineage=new Set;let at=node instanceof Element?node:node&&parentOf(node);for(;at&&lineage.size<most&&!lineage.has(
at);at=parentOf(at))lineage.add(at);return[...lineage]}function allRoots(root=document){const roots2=[root];for(const within2 of roots2){
const walker=document.createTreeWalker(within2,NodeFilter.SHOW_ELEMENT);while(walker.nextNode()){const shadow=shadowOf(walker.
currentNode);if(shadow)roots2.push(shadow)}}return roots2}function isRendered(element){return element.checkVisibility({visibilityProperty:true})}
var DEEPEST=600;var isLike=(element,selector)=>Element.prototype.matches.call(element,selector);var allWithin=(element,selector)=>[
...Element.prototype.querySelectorAll.call(element,selector)];function runsScripts(){return!matchMedia("(scripting: none\
)").matches}var revealsBySheet=new WeakMap;function revealsIn(rules){return[...rules].flatMap(rule=>{if(!(rule instanceof CSSStyleRule))
return rule instanceof CSSGroupingRule?revealsIn(rule.cssRules):[];if(!rule.selectorText.includes(":hover"))return[];const{
cursor,display,visibility,opacity}=rule.style;const shows=display&&display!=="none"||visibility==="visible"||Number(opacity)>
0;if(!shows&&cursor!=="pointer")return[];return rule.selectorText.split(/,(?![^(]*\))/).flatMap(selector=>{if(cursor==="\
pointer"&&/[^ ]:hover[^ ]*$/.test(selector))return[[selector.replaceAll(":hover",""),""]];const[,hovered,rest2]=/^(.*[^\\]):hover( .*)$/.
exec(selector)??[];return shows&&hovered&&rest2?[[hovered,`:scope${rest2}`]]:[]})})}function revealsOf(sheet){try{const[
known,count]=[revealsBySheet.get(sheet),sheet.cssRules.length];const reveals=known?.count===count?known.reveals:revealsIn(
sheet.cssRules);revealsBySheet.set(sheet,{count,reveals});return reveals}catch{return[]}}function isHiddenSentence(element){
return/\p{L}\s+\p{L}/u.test(element.textContent??"")&&!element.closest("a[href],button")&&!element.checkVisibility({opacityProperty:true,
visibilityProperty:true})}function findHandsOnHover(){const found=new Set;for(const[hovered]of[...document.styleSheets].
flatMap(revealsOf).filter(([,revealed])=>!revealed).slice(0,200)){try{for(const element of Array.prototype.slice.call(document.
querySelectorAll(hovered),0,500))found.add(element)}catch{}}return found}function findHoverables(){const controls='a[hre\
f]:not([href^="#"]),a[href="#"],button,input,[onclick],[role=button],[role=menuitem]';const offers=it=>it.matches(controls)||
it.querySelector(controls)!==null||isHiddenSentence(it);const found=new Set(document.querySelectorAll("[onmouseenter],[o\
nmouseover]"));for(const[hovered,revealed]of[...document.styleSheets].flatMap(revealsOf).filter(([,revealed2])=>revealed2).
slice(0,200)){try{for(const host of Array.prototype.slice.call(document.querySelectorAll(hovered),0,500)){if(!host.querySelector(
"pre")&&[...host.querySelectorAll(revealed)].some(offers))found.add(host)}}catch{}}return found}var foundByWalk=new WeakMap;
function foundForWalk(){if(!labelIndex)return{hosts:new Set,hands:new Set};let found=foundByWalk.get(labelIndex);if(!found)
foundByWalk.set(labelIndex,found={hosts:findHoverables(),hands:findHandsOnHover()});return found}function hoverables(){return foundForWalk().
hosts}function handsOnHover(){return foundForWalk().hands}var ID_OPEN="";var ID_CLOSE="";var FRAME_MARK="";var UNSEEN_CHARACTERS=/(?!\s|\p{Join_Control}|\ufe0f)[\p{Cc}\p{DI}]|\ufeff|(?<=[ -~])(?:\p{Join_Control}|\ufe0f)+(?!\u20e3)/gu;
var WORDY=/[\p{L}\p{N}]/u;function legible(text){return/[^ -~\n\t]/.test(text)?text.toWellFormed().replace(UNSEEN_CHARACTERS,
""):text}function squash(text){return text?legible(text).replace(/\s+/g," ").trim():""}function shortened(text,length){return text.
length>length?`${text.slice(0,length-1).toWellFormed().replace(/\ufffd$/,"")}\u2026`:text}function quoted(text){return JSON.
stringify(legible(text).replace(/[^\S\n\t]/g," "))}function defused(line){if(!/[[(]\s*e\d|\[\s*more|error\[|note\s*:/i.test(
line))return line;return line.replace(/\[(\s*e\d+\s*)\]/gi,"\\[$1\\]").replace(/\]\((\s*e\d+\s*)\)/gi,"]\\($1\\)").replace(
/\[(\s*more\s*):/gi,"\\[$1\\:").replace(/\b(error)\[/gi,"$1\\[").replace(/^(\s*note\s*):/,"$1\\:")}function attributeOf(element,name){
return Element.prototype.getAttribute.call(element,name)}function tagOf(element){const tag=element.localName;return typeof tag===
"string"?tag:"form"}function follow(node,link){if(node instanceof HTMLFormElement)return Reflect.get(Node.prototype,link,
node);return link==="firstChild"?node.firstChild:node.nextSibling}function naturalized(node){if(node instanceof Node)return node;
const kind=Reflect.get(globalThis,Object.getPrototypeOf(node).constructor.name);return Object.setPrototypeOf(node,kind.prototype)}
function renderedChildren(element){if(element instanceof HTMLSlotElement){const assigned=element.assignedNodes();if(assigned.
length)return assigned}const children=[];const root=shadowOf(element);let child=follow(root instanceof ShadowRoot?root:element,
"firstChild");for(;child;child=follow(child,"nextSibling"))children.push(naturalized(child));return children}var FIELD_ROLES=new Set("textbox searchbox combobox spinbutton slider date time datetime month week color file".split(" "));
var CHECKED_ROLES=new Set("checkbox radio switch menuitemcheckbox menuitemradio".split(" "));var PRESSED_ROLES=new Set([
...CHECKED_ROLES,..."button link tab menuitem option treeitem".split(" ")]);var STRUCTURE_ROLES=new Set(`heading dialog \
alertdialog table grid treegrid row cell gridcell columnheader rowheader listitem
   article img image progressbar meter listbox none presentation`.split(/\s+/));var ROLE_BY_TAG=new Map(Object.entries({
article:"article",button:"button",dialog:"dialog",h1:"heading",h2:"heading",h3:"heading",h4:"heading",h5:"heading",h6:"h\
eading",img:"image",li:"listitem",meter:"meter",progress:"progressbar",table:"table",td:"cell",textarea:"textbox",th:"co\
lumnheader",tr:"row"}));var ROLE_BY_INPUT_TYPE={button:"button",checkbox:"checkbox",color:"color",date:"date","datetime-\
local":"datetime",file:"file",image:"button",month:"month",number:"spinbutton",radio:"radio",range:"slider",reset:"butto\
n",search:"searchbox",submit:"button",time:"time",week:"week"};function isControlRole(role){return PRESSED_ROLES.has(role)||
FIELD_ROLES.has(role)||role==="listbox"}function roleOf(element){const field=fieldsByWidget.get(element);if(field)return roleOf(
field);const native=nativeRoleOf(element);const declared=attributeOf(element,"role")?.toLowerCase().split(/\s+/).find(role=>isControlRole(
role)||STRUCTURE_ROLES.has(role));if(!declared||isControlRole(native)&&!isControlRole(declared))return native;if(declared===
"none"||declared==="presentation")return"";return declared==="img"?"image":declared}function ordinaryRoleOf(element,tag){
return tag==="a"&&element.hasAttribute("href")?"link":ROLE_BY_TAG.get(tag)??""}function nativeRoleOf(element){const tag=tagOf(
element);if(tag==="a"||tag==="area"){if(element.hasAttribute("href")||element.hasAttribute("xlink:href"))return"link"}else if(tag===
"input"&&element instanceof HTMLInputElement){if(element.list&&/^(?:text|search|url|tel|email)$/.test(element.type))return"\
combobox";if(element.type==="checkbox"&&element.hasAttribute("switch"))return"switch";return ROLE_BY_INPUT_TYPE[element.
type]??"textbox"}else if(tag==="select"&&element instanceof HTMLSelectElement){return element.multiple||element.size>1?"\
listbox":"combobox"}else if(tag==="summary"&&element.parentElement instanceof HTMLDetailsElement){return"button"}if(isChartMark(
element))return"image";return isEditor(element)?"textbox":ROLE_BY_TAG.get(tag)??""}function isEditor(element){if(attributeOf(
element,"contenteditable")===null&&tagOf(element)!=="body")return false;if(!(element instanceof HTMLElement)||!element.isContentEditable)
return false;return element===document.body||!element.parentElement?.isContentEditable}function isDisabled(element){const control=element instanceof
HTMLLabelElement?element.control??element:element;const closest=selector=>Element.prototype.closest.call(control,selector);
if(Element.prototype.matches.call(control,":disabled")||closest("button:disabled"))return true;if(attributeOf(closest("[\
aria-disabled]")??control,"aria-disabled")==="true")return true;const root=control.getRootNode();return root instanceof ShadowRoot&&
isDisabled(root.host)}var SELECTED_CLASS=/(?:^|\s)(?:[a-z\d]+[-_]+)*(?<!(?:not|non|un|in|enter|leave|exit|appear)[-_]+)(?:selected|active|checked|chosen)(?:\s|$)/i;
var judgedMarks=new Map;function isForPress(mark){const sheets=document.styleSheets.length;if(judgedMarks.get(mark)?.sheets!==
sheets){const names=new RegExp(`\\.${mark}(?![\\w-])`);const uses=rules=>[...rules].flatMap(it=>it instanceof CSSStyleRule&&
names.test(it.selectorText)?[it.cssText]:it instanceof CSSGroupingRule?uses(it.cssRules):[]);const all2=[...document.styleSheets].
flatMap(sheet=>{try{return uses(sheet.cssRules)}catch{return[]}});judgedMarks.set(mark,{sheets,isForPress:all2.length>0&&
all2.every(it=>it.includes(":active"))})}return judgedMarks.get(mark)?.isForPress}function looksSelected(element,role){if(!/^(?:clickable|draggable|button|tab|option|treeitem)$/.
test(role))return false;const classes=attributeOf(element,"class")?.slice(0,300)??"";const mark=SELECTED_CLASS.exec(classes)?.[0].
trim();if(!mark||/[-_]active$/i.test(mark)&&isForPress(mark))return false;return["selected","pressed","checked","expande\
d"].every(name=>attributeOf(element,`aria-${name}`)===null)}function statesOf(element,role){const aria=name=>attributeOf(
element,`aria-${name}`);const states=[];if(element instanceof HTMLInputElement&&(element.type==="checkbox"||element.type===
"radio")){if(element.indeterminate&&element.type==="checkbox")states.push("mixed");else if(element.checked)states.push("\
checked")}else if(aria("checked")==="mixed"||aria("pressed")==="mixed")states.push("mixed");else if(aria("checked")==="t\
rue")states.push("checked");if(aria("pressed")==="true")states.push("pressed");if(aria("selected")==="true")states.push(
"selected");if((aria("current")||"false")!=="false")states.push("current");if(!states.length&&looksSelected(element,role))
states.push("selected");if(role==="treeitem"&&levelOf(element)>1)states.push(`level ${levelOf(element)}`);const details=tagOf(
element)==="summary"?element.parentElement:null;const expanded=details instanceof HTMLDetailsElement?String(details.open):
aria("expanded");if(expanded==="true")states.push("expanded");if(expanded==="false")states.push("collapsed");if(role==="\
link"?aria("disabled")==="true":isDisabled(element))states.push("disabled");if(FIELD_ROLES.has(role)||CHECKED_ROLES.has(
role)||role==="listbox"){const locked=element.hasAttribute("readonly")&&role!=="combobox";if(locked||aria("readonly")===
"true")states.push("readonly");if(element.hasAttribute("required")||aria("required")==="true")states.push("required");if((aria(
"invalid")||"false")!=="false"||element.matches(":user-invalid"))states.push("invalid")}return states}function levelOf(item){
let level=1;for(let group=item.parentElement?.closest("[role=group],[role=tree]");group?.role==="group";level++){group=group.
parentElement?.closest("[role=group],[role=tree]")}return Number(attributeOf(item,"aria-level"))||level}function isChartMark(element){
return element instanceof SVGGeometryElement&&element.role==="graphics-symbol"&&Boolean(element.ariaLabel)}var Stale=class extends Error{};var idsByElement=new WeakMap;var elementsById=new Map;var sweepAt=2e4;var lastId=0;function idOf(element){
let id=idsByElement.get(element);if(id===void 0){id=++lastId;idsByElement.set(element,id);elementsById.set(id,new WeakRef(
element));if(elementsById.size>=sweepAt)forgetCollected()}return id}function forgetCollected(){for(const[id,entry]of elementsById)
if(!entry.deref())elementsById.delete(id);sweepAt=elementsById.size*2+2e4}function elementOf(id){const element=elementsById.
get(id)?.deref();if(!element?.isConnected||element.ownerDocument!==document)throw new Stale;return element}function retire(element){
elementsById.delete(idsByElement.get(element)??0);idsByElement.delete(element)}function handOver(gone,copy){const id=idOf(
gone);idsByElement.set(copy,id);elementsById.set(id,new WeakRef(copy))}function ownDocument(){return document}var NOTHING=[];var FURTHEST_ROW=8;var standings=new WeakMap;var RowCache=class{pieces=new Map;piecesOf(row){let pieces=this.
pieces.get(row);if(!pieces)this.pieces.set(row,pieces=collectPieces(row,[]));return pieces}kinds=new Map;holdsLike(row,control){
const[name]=control.classList;const kind=CSS.escape(tagOf(control))+(name?`.${CSS.escape(name)}`:"");const known=this.kinds.
get(row)??new Map;if(!known.has(kind))this.kinds.set(row,known.set(kind,Element.prototype.querySelector.call(row,kind)!==
null));return known.get(kind)===true}};function showsValue(element){return/^(?:combobox|slider|spinbutton)$/.test(attributeOf(
element,"role")??"")}function collectPieces(element,pieces){const tag=tagOf(element);if(/^(?:button|summary|select|textarea|style|script|svg)$/.
test(tag))return pieces;if(attributeOf(element,"role")==="button"||isEditor(element))return pieces;if(showsValue(element)||
fieldsByWidget.has(element))return pieces;if(attributeOf(element,"aria-live")&&element.clientHeight<=1)return pieces;for(const child of renderedChildren(
element)){if(pieces.length>=8)break;if(child instanceof Element)collectPieces(child,pieces);else if(child instanceof Text&&
/\S/.test(child.data))pieces.push(child.data.trim().slice(0,200))}return pieces}function areAlike(a,b){if(!b||tagOf(a)!==
tagOf(b))return false;const firstClass=element=>attributeOf(element,"class")?.split(" ",1)[0]??"";const kind=firstClass(
a);if(kind!==firstClass(b)||a.firstElementChild?.localName!==b.firstElementChild?.localName)return false;return kind!==""||
a.childElementCount===b.childElementCount}function isRepeated(element){return areAlike(element,element.nextElementSibling)||
areAlike(element,element.previousElementSibling)}function repeatsWith(row,control,cache){const alike=[row.nextElementSibling,
row.previousElementSibling].filter(it=>areAlike(row,it));if(!alike.length||attributeOf(row,"role")==="tabpanel")return false;
const classes=attributeOf(row,"class");return alike.some(it=>it&&(row===control||attributeOf(it,"class")===classes||cache.
holdsLike(it,control)))}function isRowRole(role){return role==="row"||role==="listitem"||role==="article"}function standingOf(control,cache){
const href=attributeOf(control,"href");const address=href&&!/^(?:#!?$|javascript:)/i.test(href)?href:null;const standing={
address,holder:null,labelled:null,row:NOTHING,neighbours:NOTHING,edited:"",labels:NOTHING};if(address)return standing;if(isEditor(
control))standing.edited=control.textContent?.slice(0,200)??"";const was=standings.get(control);const lineage=lineageOf(
control,was?Infinity:FURTHEST_ROW);const holder=lineage.find(each=>each===was?.holder);let climbed=0;for(const row of lineage){
if(row===document.body||++climbed>FURTHEST_ROW)break;const role=roleOf(row);const isRow=()=>!/cell|header/.test(role)&&(isRowRole(
role)||row===was?.labelled||repeatsWith(row,control,cache));if(holder?row!==holder:!isRow())continue;const beside=[row.previousElementSibling,
row.nextElementSibling].flatMap(sibling=>sibling&&tagOf(sibling)===tagOf(row)?[sibling]:[]);const pieces=cache.piecesOf(
row);const ownPieces=row===control?pieces:cache.piecesOf(control);if(pieces.length>ownPieces.length){standing.holder=row;
standing.row=pieces.filter(piece=>!ownPieces.includes(piece));standing.neighbours=beside.map(sibling=>cache.piecesOf(sibling));
break}if(!standing.labels.length&&!isEditor(control)&&!isInWidget(control)&&!(showsValue(control)&&control.textContent)){
standing.labelled=row;standing.labels=[row,...beside].map(each=>each.textContent?.slice(0,200)??"")}}return standing}function hasMoved(was,now){
if(was.address!==now.address)return true;const telling=was.row.filter(piece=>!was.neighbours.some(row=>row.includes(piece)));
const key=telling.find(piece=>!/^\W*\d{1,3}\W*$/.test(piece))??telling[0];if(was.edited&&was.edited===now.edited&&!/\p{L}|\d{4}/u.
test(key??""))return false;if(key!==void 0)return!now.row.includes(key)&&!isRecounted(key,was,now);const[label,...others]=was.
labels;const[newLabel,...newOthers]=now.labels;if(label===void 0||newLabel===void 0||label===newLabel)return false;const wording=text=>text.
replace(/\d+/g,"");if(others.includes(newLabel))return others.some(other=>!newOthers.includes(other));if(others.length===
1&&wording(label)===wording(newLabel)&&wording(label)!==wording(others[0]??"")){return false}return others.length>0&&others.
every(other=>!newOthers.includes(other))}function isRecounted(key,was,now){const wording=text=>text.replace(/\b\d{1,3}\b/g,
"");const same=piece=>wording(piece)===wording(key);if(!was.neighbours.length||!now.row.some(same))return false;if(!WORDY.
test(wording(key)))return String(was.neighbours)===String(now.neighbours);return!was.neighbours.some(row=>row.some(same))}
function isRecycled(element){const was=standings.get(element);return was!==void 0&&hasMoved(was,withLabelIndex(()=>standingOf(
element,new RowCache)))}function currentElement(id){if(isRecycled(elementOf(id)))retire(elementOf(id));return elementOf(
id)}function idToShow(element,cache){const was=standings.get(element);const now=standingOf(element,cache);if(was&&hasMoved(
was,now))retire(element);standings.set(element,now);return idOf(element)}function wordsAround(control){const own=[control.
textContent?.slice(0,200),...["aria-label","title","href","name"].map(name=>attributeOf(control,name))];const row=lineageOf(
control,FURTHEST_ROW).slice(1).find(it=>isRowRole(roleOf(it))||isRepeated(it));return JSON.stringify([own,row?collectPieces(
row,[]):null])}function takesText(element){if(element instanceof HTMLInputElement)return!/^(checkbox|radio|file|hidden|submit|reset|button|image)$/.
test(element.type);if(element instanceof HTMLTextAreaElement)return true;return element instanceof HTMLElement&&(element.
isContentEditable||Boolean(Reflect.get(element,"editContext")))}function isPlain(field){return field instanceof HTMLInputElement||
field instanceof HTMLTextAreaElement}function isMute(field){return field.ariaHidden==="true"&&(field.getAttribute("tabin\
dex")==="-1"||field.hasAttribute("readonly"))}function isTerminal(field){return field instanceof HTMLTextAreaElement&&field.
ariaMultiLine==="false"}var canvasesByWalk=new WeakMap;function largeCanvases(){const known=labelIndex&&canvasesByWalk.get(labelIndex);if(known)
return known;const shown=allRoots().flatMap(root=>[...root.querySelectorAll("canvas")]).filter(it=>it.checkVisibility({opacityProperty:true}));
const boxes=shown.map(it=>it.getBoundingClientRect()).filter(it=>it.width>=200&&it.height>=100);if(labelIndex)canvasesByWalk.
set(labelIndex,boxes);return boxes}function liesOverCanvas(element){const canvases=largeCanvases();if(!canvases.length||
!(element instanceof HTMLElement))return false;const isPlaced=[element,element.offsetParent].some(it=>it&&getComputedStyle(
it).position==="absolute");const parts2=[element,...Array.prototype.slice.call(element.querySelectorAll("*"),0,20)];return isPlaced&&
parts2.some(part=>canvases.some(canvas=>overlaps(part.getBoundingClientRect(),canvas)))}function isReadersButton(element){
if(!Element.prototype.matches.call(element,":is(button,[role=button])[aria-label]"))return false;const{width,height}=element.
getBoundingClientRect();return width<=1&&height<=1&&largeCanvases().length>0&&document.body.innerText.trim().length<100}var SETS_DISPLAY=1;var SETS_POSITION=2;var SETS_CLIP_PATH=4;var SETS_OVERFLOW=8;var SETS_TRANSFORM=16;var SETS_FILTER=32;
var SETS_VISIBILITY=64;var SETS_CURSOR=128;var SETS_SPACES=256;var SETS_FONT_SIZE=512;var SETS_INDENT=1024;var SETS_COLOUR=2048;
var SETS_BACKGROUND=4096;var SETS_DECORATION=8192;var SETS_ALL=16383;var SETS_PASSED_ON=SETS_DISPLAY|SETS_VISIBILITY|SETS_CURSOR|
SETS_SPACES|SETS_FONT_SIZE|SETS_INDENT|SETS_COLOUR;var SETS_VARIABLE=16384;var IS_SPECIAL=32768;var INHERITS_DECORATION=65536;
var SETS_BY_PROPERTY=new Map(Object.entries({all:SETS_ALL,display:SETS_DISPLAY,float:SETS_DISPLAY,"writing-mode":SETS_DISPLAY|
SETS_VARIABLE,position:SETS_POSITION|SETS_DISPLAY,...Object.fromEntries(["inset","top","right","bottom","left"].map(side=>[
side,SETS_POSITION])),"clip-path":SETS_CLIP_PATH,overflow:SETS_OVERFLOW,transform:SETS_TRANSFORM,scale:SETS_TRANSFORM,filter:SETS_FILTER,
opacity:SETS_VISIBILITY,visibility:SETS_VISIBILITY,"content-visibility":SETS_VISIBILITY,cursor:SETS_CURSOR,"white-space":SETS_SPACES,
"font:":SETS_FONT_SIZE,"font-size":SETS_FONT_SIZE,"text-indent":SETS_INDENT,"--":SETS_VARIABLE,"color-scheme":SETS_VARIABLE|
SETS_COLOUR,color:SETS_COLOUR,"-webkit-text-fill-color":SETS_COLOUR,background:SETS_BACKGROUND,"text-decoration":SETS_DECORATION}));
var DECLARED_PROPERTY=new RegExp(`(?<=^|; )(?:${[...SETS_BY_PROPERTY.keys()].join("|")})`,"g");var KNOWN_TAGS=new Map([[
"div p section article aside header footer main nav ul ol dl dt dd blockquote figure","block",0],["h1 h2 h3 h4 h5 h6","b\
lock",SETS_FONT_SIZE],["pre","block",SETS_SPACES],["span b i em strong code cite time br wbr","inline",0],["small sub su\
p","inline",SETS_FONT_SIZE],["a","inline",SETS_COLOUR|SETS_CURSOR],["li","list-item",0],["tbody","table-row-group",0],["\
tr","table-row",0],["td th","table-cell",0],["details","block",IS_SPECIAL],["summary","",IS_SPECIAL],["html body form ta\
ble thead label button","",SETS_ALL|IS_SPECIAL]].flatMap(([tags,display,sets])=>tags.split(" ").map(tag=>[tag,{display,sets}])));
function setsOf(declarations){let sets=0;for(const start of declarations.match(DECLARED_PROPERTY)??[])sets|=SETS_BY_PROPERTY.
get(start)??0;if(!(sets&SETS_DECORATION)||(sets&SETS_ALL)===SETS_ALL)return sets;if(/text-decoration[^;]*(?:line-through|\()/.
test(declarations))return sets;return sets&~SETS_DECORATION|(/text-decoration[^;]*inherit/.test(declarations)?INHERITS_DECORATION:
0)}var SINGLING_VALUE=/inherit|attr\(|if\(|sibling-|random|anchor|\dcq/;function singledBy(declarations){if(!SINGLING_VALUE.
test(declarations))return 0;if(/["'{]|if\(/.test(declarations))return setsOf(declarations);return setsOf(declarations.split(
"; ").filter(it=>SINGLING_VALUE.test(it)).join("; "))}var IN_A_STATE=":hover,:focus-within,:active,:target";var SPARED_STATE=/:(?:hover|focus|focus-within|focus-visible|active|target|link|visited|any-link)(?![\w-])/g;
var SINGLING_SELECTOR=/:(?!plain)|[+~&]/;function membersOf(selectors){if(!selectors.includes(",")||/\\|="[^"]*[,()][^"]*"/.
test(selectors))return[selectors];const members=[""];let depth=0;for(const part of selectors.split(/(, |[()])/)){depth+=
Number(part==="(")-Number(part===")");if(part===", "&&depth===0)members.push("");else members[members.length-1]+=part}return members}
function demandsOf(selectors){if(/[\\|]|::details-content/.test(selectors))return[{key:"*",within:"",singles:true}];let bare=selectors.
replace(/"[^"]*"/g,"").replace(/\[[^\]]*\]/g,":attribute");bare=bare.replace(SPARED_STATE,":plain");const folded=(all2,name,inside)=>/^(?:not|is|where)$/.
test(name)&&!SINGLING_SELECTOR.test(inside)?":plain":all2.startsWith("::")?"::":":other";for(let was="";bare!==was;bare=
bare.replace(/::?([\w-]+)\(([^()]*)\)/g,folded))was=bare;const keyOf2=part=>(/[.#][^.#:&]+/.exec(part)??/^[a-z][^:&]*/.exec(
part))?.[0];return bare.toLowerCase().split(", ").flatMap(selector=>{const parts2=selector.split(" ");const last=parts2.
pop()??"";if(last.includes("::"))return[];const above=parts2.filter((_,index)=>!/^[+~]$/.test(parts2[index+1]??"")).flatMap(
part=>keyOf2(part)??[]);const within2=above.findLast(key=>/^[.#]/.test(key))??above.at(-1)??"";return{key:keyOf2(last)??
"*",within:within2,singles:SINGLING_SELECTOR.test(selector)}})}var KEEPS_CHILDREN_INLINE=new Set("block inline list-item inline-block table-cell table-row table-row-group table".split(
" "));var NO_COLOUR="rgba(0, 0, 0, 0)";var kindOfCursor=cursor=>cursor==="pointer"?"hand":/^(?:grab|move|\w+-resize)$/.test(
cursor)?"grip":"";var Look=class{#style;#overflow;#cursor;#spaces;#tiny;#outdented;#fill;#backdrop;#visible;showsText;#kind=null;#own=SETS_ALL;sets=SETS_ALL|
IS_SPECIAL;below=null;constructor(element,tag,parent=null,above=null){this.element=element;this.parent=parent;this.root=
shadowOf(element);const known=KNOWN_TAGS.get(tag);this.isKnown=known!==void 0;this.mayHost=SHADOW_HOST_TAGS.has(tag)||tag===
"br"||tag==="wbr";if(above&&!this.root){const kind=above.kindOf(element,tag);if(known&&parent?.isKnown){const marks=(kind.
cascade.byElement.get(element)??0)|(known.display?0:known.sets|SETS_DISPLAY);this.#kind=kind;this.#own=(kind.own|marks)&
SETS_VARIABLE?SETS_ALL:kind.own|marks;this.sets=kind.sets|known.sets|marks}this.below=this.#own&SETS_PASSED_ON&~SETS_DISPLAY?
kind.apart():kind}this.isOrdinary=(this.sets&IS_SPECIAL)===0;const mayDiffer=this.sets&SETS_DISPLAY||!parent?.keepsChildrenInline;
this.display=mayDiffer||!known?this.#read("display",SETS_DISPLAY):known.display;if(this.below&&(this.#own&SETS_PASSED_ON)===
SETS_DISPLAY)this.below=this.below.displayedAs(this.display);this.keepsChildrenInline=KEEPS_CHILDREN_INLINE.has(this.display)}get style(){
return this.#style??=getComputedStyle(this.element)}#read(property,bit){if(!this.#kind||this.#own&bit)return this.style.
getPropertyValue(property);const values=this.#kind.values??=new Map;let value=values.get(property);if(value===void 0)values.
set(property,value=this.style.getPropertyValue(property));return value}#source(properties){return this.sets&properties?null:
this.parent}get position(){return this.sets&SETS_POSITION?this.#read("position",SETS_POSITION):"static"}get isMoved(){const position=this.
position;return position!=="static"&&(position!=="relative"||this.#read("inset",SETS_POSITION)!=="0px")}get clipPath(){return this.
sets&SETS_CLIP_PATH?this.#read("clip-path",SETS_CLIP_PATH):"none"}get overflow(){return this.#overflow??=this.sets&SETS_OVERFLOW?
this.#read("overflow",SETS_OVERFLOW):"visible"}get filter(){return this.sets&SETS_FILTER?this.#read("filter",SETS_FILTER):
"none"}get isTransformed(){return(this.sets&SETS_TRANSFORM)!==0&&(this.#read("transform",SETS_TRANSFORM)!=="none"||this.#read(
"scale",SETS_TRANSFORM)!=="none")}get isStruck(){if(this.sets&INHERITS_DECORATION&&(this.parent?.isStruck??true)){return this.
style.textDecorationLine==="line-through"}return(this.sets&SETS_DECORATION)!==0&&this.#read("text-decoration-line",SETS_DECORATION)===
"line-through"}get skipsContent(){return(this.sets&SETS_VISIBILITY)!==0&&this.display!=="inline"&&this.#read("content-vi\
sibility",SETS_VISIBILITY)==="hidden"}get drawsAllChildren(){return this.isOrdinary&&!this.mayHost&&this.keepsChildrenInline&&
!this.skipsContent}get isVisible(){return this.#visible??=this.#source(SETS_VISIBILITY)?.isVisible??this.#read("visibili\
ty",SETS_VISIBILITY)==="visible"}set isVisible(visible){this.#visible=visible}get cursor(){return this.#cursor??=this.#source(
SETS_CURSOR)?.cursor??kindOfCursor(this.#read("cursor",SETS_CURSOR))}get spaces(){return this.#spaces??=this.#source(SETS_SPACES)?.
spaces??this.#read("white-space-collapse",SETS_SPACES)}get hasTinyLetters(){return this.#tiny??=this.#source(SETS_FONT_SIZE)?.
hasTinyLetters??parseFloat(this.#read("font-size",SETS_FONT_SIZE))<2}get isOutdented(){const source=this.display==="inli\
ne"?this.parent:this.#source(SETS_INDENT);return this.#outdented??=source?.isOutdented??parseFloat(this.#read("text-inde\
nt",SETS_INDENT))<-900}get fill(){return this.#fill??=this.#source(SETS_COLOUR)?.fill??this.#read("-webkit-text-fill-col\
or",SETS_COLOUR)}get backdrop(){if(this.#backdrop)return this.#backdrop;const own=this.sets&SETS_BACKGROUND?this.#read("\
background-color",SETS_BACKGROUND|SETS_COLOUR):NO_COLOUR;if(own!==NO_COLOUR)return this.#backdrop=own;if(this.parent)return this.#backdrop=
this.parent.backdrop;const colours=lineageOf(this.element).map(each=>getComputedStyle(each).backgroundColor);return this.#backdrop=
colours.find(colour=>colour!==NO_COLOUR)??WHITE}};var WHITE="rgb(255, 255, 255)";var FULLY_VISIBLE={opacityProperty:true,visibilityProperty:true};function isTuckedAway(look){return isOutOfSight(look)&&
!isReadersButton(look.element)}function isOutOfSight(look){const{element,display,isMoved}=look;const filter=look.filter;
if(filter!=="none"&&filter.includes("opacity(0)")&&!isAnimating(element)&&!liesOverCanvas(element))return true;const clipPath=look.
clipPath;if(clipPath!=="none"&&/^(?:inset\((?:50|100)%\)|circle\(0(?:px|%)?[ )])/.test(clipPath))return true;if(display===
"inline"&&!isMoved)return false;const position=look.position;const floats=position==="absolute"||position==="fixed";if(floats&&
/^rect\((?:[01]px,? ?){4}\)$/.test(look.style.clip))return true;const clips=display!=="inline"&&look.overflow!=="visible";
const isRoomy=!clips||element.clientHeight>1&&element.clientWidth>1;if(!isMoved&&isRoomy&&!look.isTransformed)return false;
if(element instanceof HTMLBodyElement||element instanceof HTMLHtmlElement)return false;const box=Element.prototype.getBoundingClientRect.
call(element);const style=look.style;if(box.width<=1||box.height<=1){const laidOut=element instanceof HTMLElement?[element.
offsetWidth,element.offsetHeight]:[0,0];const shrunk=box.width<=1&&laidOut[0]>1||box.height<=1&&laidOut[1]>1;const shut=box.
width<=1&&style.overflowX!=="visible"||box.height<=1&&style.overflowY!=="visible";if(shrunk||clips&&shut&&!holdsEscapee(
element))return!isAnimating(element)}if(box.width===0||box.height===0)return false;if(position==="fixed"&&!(element instanceof
HTMLElement&&element.offsetParent)){return!overlaps(box,viewportArea())&&!isAnimating(element)}return position!=="static"&&
isBeyondScrolling(element,box)}function holdsEscapee(clipper){const inside=[clipper];for(const each of inside){if(inside.
length<30)inside.push(...renderedChildren(each).slice(0,60).filter(it=>it instanceof Element));if(each===clipper||!(each instanceof
HTMLElement)||each.offsetHeight<=1)continue;const floats=/absolute|fixed/.test(getComputedStyle(each).position);if(floats&&
!lineageOf(each.offsetParent).includes(clipper))return true}return false}function isBeyondScrolling(element,box){if(box.
right>0&&box.bottom>0)return false;if(box.right+Math.max(scrollX,0)>0&&box.bottom+scrollY>0)return false;let{right,bottom}=box;
for(const ancestor of lineageOf(parentOf(element))){right+=ancestor.scrollLeft;bottom+=ancestor.scrollTop;if(right>0&&bottom>
0)return false;const style=getComputedStyle(ancestor);if(bottom<=0&&style.flexDirection==="column-reverse")return false;
if(bottom>0&&style.direction==="rtl"&&ancestor.scrollWidth>ancestor.clientWidth)return false}return true}function isAnimating(element){
return element.getAnimations().some(animation=>animation.playState==="running")}function countsThoughTransparent(element,style){
if(isMute(element))return false;if(element instanceof HTMLSelectElement)return true;const liesInFlow=!/absolute|fixed/.test(
style.position)&&style.pointerEvents!=="none";if(liesInFlow&&element.clientHeight<200&&wrapsField(element,4))return true;
if(isPlain(element)){if(/^(?:checkbox|radio|file|range)$/.test(element.type)||roleOf(element)==="combobox")return true;if(element.
tabIndex>=0&&nameOf(element))return true}if(isAnimating(element))return true;return style.transitionDuration!=="0s"&&style.
position!=="absolute"&&style.pointerEvents!=="none"&&element.getBoundingClientRect().top>=innerHeight}function wrapsField(box,depth){
const parts2=renderedChildren(box).filter(it=>it instanceof Element);const isField=it=>Element.prototype.matches.call(it,
'[role=spinbutton],:is(input,textarea):read-write:not([tabindex="-1"])');return parts2.length<=12&&parts2.some(it=>isField(
it)?nameOf(it)!=="":depth>1&&wrapsField(it,depth-1))}function showsOwnText(look){if(!look.isVisible||look.skipsContent||
look.hasTinyLetters||look.isOutdented)return false;const{element,fill}=look;const isClear=fill.startsWith("rgba")&&fill.
endsWith(", 0)");const blends=isClear||fill===look.backdrop&&liesOnPlainColour(element);if(!blends||element instanceof SVGElement)
return true;if(isClear&&liesOverCanvas(element))return true;if(look.style.webkitTextStrokeWidth!=="0px"||look.style.textShadow!==
"none")return true;return lineageOf(element).some(each=>getComputedStyle(each).backgroundClip.includes("text"))}function liesOnPlainColour(element){
for(const each of lineageOf(element)){const style=getComputedStyle(each);if(style.backgroundImage!=="none"||style.mixBlendMode!==
"normal")return false;const stacks=style.position!=="static"||style.transform!=="none"||style.display.endsWith("grid");if(style.
backgroundColor!==NO_COLOUR)return!stacks||!holdsLayer(each);if(stacks||style.colorScheme.includes("dark"))return false;
if(style.marginTop.startsWith("-")||style.marginBottom.startsWith("-"))return false}return window===top}function holdsLayer(element){
const draws=pseudo=>getComputedStyle(element,pseudo).content!=="none";return element.firstElementChild!==null||draws("::\
before")||draws("::after")}function isShown(element){if(!element.isConnected)return false;if(element instanceof HTMLOptionElement||
element instanceof HTMLAreaElement){const owner=element.closest("select, map");return owner!==null&&isShown(owner)}if(getComputedStyle(
element).display==="contents"){return renderedChildren(element).some(child=>child instanceof Element?isShown(child):child instanceof
Text&&boxOfText(child).width>0)}if(!Element.prototype.checkVisibility.call(element,{visibilityProperty:true}))return false;
const takesInput=isControlRole(roleOf(element));for(const ancestor of lineageOf(element)){const look=new Look(ancestor,tagOf(
ancestor));if(look.display==="contents")continue;if(isTuckedAway(look))return false;if(!takesInput&&look.style.opacity===
"0"&&!countsThoughTransparent(ancestor,look.style))return false}return true}function viewportArea(){return{left:0,top:0,
right:innerWidth,bottom:innerHeight}}function overlaps(a,b){return a.left<b.right&&a.right>b.left&&a.top<b.bottom&&a.bottom>
b.top}function sharedArea(a,b){const left=Math.max(a.left,b.left);const top2=Math.max(a.top,b.top);const right=Math.min(
a.right,b.right);const bottom=Math.min(a.bottom,b.bottom);return left<right&&top2<bottom?{left,top:top2,right,bottom}:NOWHERE}
var NOWHERE={left:-1e9,top:-1e9,right:-1e9,bottom:-1e9};var measuringRange=new Range;function boxOfText(node,start=0,end=node.
length){measuringRange.setStart(node,start);measuringRange.setEnd(node,end);return measuringRange.getBoundingClientRect()}
function textWithin(node,area){const box=boxOfText(node);if(!overlaps(box,area))return"";if(node.length<400||box.top>=area.
top&&box.bottom<=area.bottom)return node.data;const firstThat=reaches=>{let[low,high]=[0,node.length];while(low<high){const middle=low+
high>>1;if(reaches(boxOfText(node,Math.max(0,middle-40),middle+1)))high=middle;else low=middle+1}return low};return node.
data.slice(firstThat(part=>part.bottom>area.top),firstThat(part=>part.bottom>area.bottom))}function liesOutside(element,area){
const box=Element.prototype.getBoundingClientRect.call(element);if(box.height===0||overlaps(box,area))return false;if(box.
top>=area.bottom||box.left>=area.right)return true;const{left,top:top2}=box;return!overlaps({left,top:top2,right:left+element.
scrollWidth,bottom:top2+element.scrollHeight},area)}function ancestorsOfOverlays(){const overlays=[...document.querySelectorAll(
"dialog[open], :popover-open, [role*=dialog], [role=alert]")];const stops=[.04,.5,.96];for(const x of stops){for(const y of stops){
const hit=document.elementFromPoint(x*innerWidth,y*innerHeight);if(hit)overlays.push(hit)}}return new Set(overlays.flatMap(
overlay=>lineageOf(overlay)))}function ancestorsOfAllIn(area){const found=new Set;for(const element of document.querySelectorAll(
"*")){const box=Element.prototype.getBoundingClientRect.call(element);const isEmpty=SHADOW_HOST_TAGS.has(tagOf(element))&&
(box.height===0||!/\S/.test(element.textContent??""));const mayHost=isEmpty||shadowOf(element)!==null||tagOf(element).includes(
"-");if(!mayHost&&!overlaps(box,area)&&!(box.width<=1&&isReadersButton(element)))continue;for(let at=element;at&&!found.
has(at);at=parentOf(at))found.add(at)}return found}function frameOrigin(frame,box){const style=getComputedStyle(frame);const scale=frame instanceof
HTMLElement&&frame.offsetWidth?box.width/frame.offsetWidth:1;return{x:box.left+(frame.clientLeft+parseFloat(style.paddingLeft))*
scale,y:box.top+(frame.clientTop+parseFloat(style.paddingTop))*scale,scale}}var ASKS_FOR_CLICKS=".btn,.button,[data-action],[data-click],[data-command],[data-toggle],[data-dismiss],[data-bs-toggle\
],[data-bs-dismiss],[phx-click]";var[CLICKS,HOVERING,DROPS]=[1,2,4];var listeningNodes=new Map;var bitsById=new Map;var listening=new WeakMap;
var hears=(node,bit)=>((bitsById.get(listening.get(node)??0)??0)&bit)!==0;function isListenedTo(element){return hears(element,
CLICKS)||attributeOf(element,"onclick")!==null}function takesDrops(element){return hears(element,DROPS)}function undeclaredControls(){
const listeners=[...listeningNodes.values()].flatMap(entry=>entry?.deref()??[]);const asking=listeners.length?document.querySelectorAll(
ASKS_FOR_CLICKS):[];return[...listeners.filter(it=>it instanceof Element),...asking,...hoverables(),...handsOnHover(),...fieldsByWidget.
keys()]}function isServedFromAbove(element){if(!listeningNodes.size||!Element.prototype.matches.call(element,ASKS_FOR_CLICKS))
return false;return hears(document,CLICKS)||lineageOf(element).some(each=>hears(each,CLICKS))}function keepListeners(listeners){
const known=listeningNodes;[listeningNodes,listening,bitsById]=[new Map,new WeakMap,new Map(listeners)];const nodes=[...bitsById.
keys()];for(const node of nodes){const entry=known.get(node);if(entry!==void 0)listeningNodes.set(node,entry);const element=entry?.
deref();if(element)listening.set(element,node)}return nodes.filter(node=>!known.has(node))}function addListeners(nodes,foreign,...elements){
for(const node of foreign)listeningNodes.set(node,null);nodes.forEach((node,index)=>{const element=elements[index];const isOurs=element instanceof
Element||element instanceof Document;listeningNodes.set(node,isOurs?new WeakRef(element):null);if(!isOurs)return;listening.
set(element,node);for(let root=element.getRootNode();root instanceof ShadowRoot;root=root.host.getRootNode()){if(root.mode===
"closed")adoptRoot(root)}})}function mayBeClickable(element,tag,role,cursor,place){if(/^(?:body|html|thead|tfoot)$/.test(
tag)||LIST_TAGS.has(tag))return false;if(tag==="label"&&element instanceof HTMLLabelElement&&(element.control||namesAField(
element)))return false;if(place.inControl)return isListenedTo(element)&&(isPartOfItem(element)||!place.muted&&isPartOfLabel(
element));const may=takesPresses(element,role,cursor,place)||takesDrops(element)||hearsHoveringAlone(element)||hoverables().
has(element);if(!may||!isInWidget(element))return may;return/clear|close|remove|delete/i.test(`${attributeOf(element,"cl\
ass")} ${declaredNameOf(element)}`)}function hearsHoveringAlone(element){return hears(element,HOVERING)&&!lineageOf(element,
3).some(it=>isListenedTo(it)&&it.textContent===element.textContent)}function namesAField(label){const root=label.getRootNode();
return label.id!==""&&root.querySelector(`:is([role=combobox],[role=textbox],[role=slider])[aria-labelledby~="${CSS.escape(
label.id)}"]`)!==null}function takesPresses(element,role,cursor,place){if(isListenedTo(element)||attributeOf(element,"dr\
aggable")==="true")return true;if(cursor&&cursor!==place.cursor||place.delegated&&isRowRole(role))return true;if(place.cursor!==
"hand"&&handsOnHover().has(element))return true;if(place.rowHolder&&element.parentElement===place.rowHolder)return true;
return isBareTabStop(element,place)||place.cursor!=="hand"&&isServedFromAbove(element)}function holderOfRows(listener){let holder=listener;
while(holder.childElementCount===1&&holder.firstElementChild?.textContent?.trim()===holder.textContent?.trim()){holder=holder.
firstElementChild}const rows=holder.childElementCount>=3&&holder!==document.body?[...holder.children]:[];const isShort=row=>/^\s*\S[^]{0,300}$/.
test(row.textContent?.trim()??"");const isRow=row=>isRepeated(row)&&isShort(row)&&!/^(?:p|h\d|span|b|i|em|strong)$/.test(
tagOf(row));return rows.length&&rows.filter(isRow).length>=Math.max(rows.length-1,3)?holder:null}function isBareTabStop(element,place){
const index=attributeOf(element,"tabindex");if(index===null||attributeOf(element,"role")!==null)return false;if(index!==
"0"&&!sharesTabStop(element,place))return false;const length=element.textContent?.trim().length??0;return length>0&&length<=
60&&!/^(?:pre|code)$/.test(tagOf(element))&&!element.querySelector("code")}function sharesTabStop(element,{list}){if(!list)
return false;const stop=list.stop??=list.element.querySelector('[tabindex="0"]')??list.element;return stop!==list.element&&
tagOf(stop)===tagOf(element)&&stop.classList[0]===element.classList[0]}function isPartOfLabel(element){const label=element.
closest("label,button,a,[role]");return label instanceof HTMLLabelElement&&/\S/.test(element.textContent??"")&&element.textContent!==
label.textContent}function isPartOfItem(element){const item=lineageOf(parentOf(element)).find(each=>PRESSED_ROLES.has(roleOf(
each)));return item!==void 0&&/^(?:treeitem|tab)$/.test(roleOf(item))&&element.textContent!==item.textContent}function inferredRoleOf(element,role,cursor,place,content){
const box=element.getBoundingClientRect();if(!content.length&&(box.width<2||box.height<2))return"";if(!content.length&&box.
width<=12&&cursor==="grip"&&element.closest("th,[role=columnheader]"))return"";if(attributeOf(element,"draggable")==="tr\
ue")return"draggable";if(role!=="row"&&cursor===place.cursor&&content.some(line=>line.row))return"";if(!content.length&&
element.querySelector("dialog[open],[role$=dialog]"))return"";if(!takesPresses(element,role,cursor,place)){if(takesDrops(
element))return content.some(line=>line.control)&&!content.some(speaksOfDrops)?"":"dropzone";const isBrief=content.length<=
2&&content.every(line=>line.text.length<=100);if(content.some(line=>line.control))return hoverables().has(element)&&content.
length<=4&&!isRowRole(role)&&content.some(line=>line.prose)?"hoverable":"";return isBrief||hoverables().has(element)?"ho\
verable":""}const invites=cursor!==""&&cursor!==place.cursor;if(invites&&cursor==="grip")return"draggable";if(!invites&&
/^(?:toolbar|tabpanel)$/.test(attributeOf(element,"role")??""))return"";if(!content.length&&depictsBox(element,box))return"";
if(content.some(line=>line.control)){const isRow=(isRowRole(role)||isRepeated(element))&&isListenedTo(element);return(invites||
isRow)&&content.some(line=>line.prose)?"clickable":""}const fillsScreen=box.width*box.height>innerWidth*innerHeight/2;return invites||
!fillsScreen||!content.length?"clickable":""}function depictsBox(element,box){const input=element.previousElementSibling;
if(!(input instanceof HTMLInputElement)||!/^(?:checkbox|radio)$/.test(input.type))return false;return input.offsetWidth>
3&&overlaps(input.getBoundingClientRect(),box)&&isShown(input)}function speaksOfDrops(line){return/\bdrop\b/i.test(line.
text)}function invitesDrops(look,content){if(content.length>4||!content.some(speaksOfDrops))return false;return/dashed|dotted/.
test(`${look.style.borderTopStyle} ${look.style.outlineStyle}`)}function isScrollable({element,overflow}){if(overflow===
"visible"||!/(?:auto|scroll)$/.test(overflow))return false;return element.scrollHeight>element.clientHeight+8&&element!==
document.body&&element!==document.documentElement}var MAY_HAVE_WIDGET="input:is([role=combobox],[type=checkbox],[type=radio],[type=range],[type=text],:not([type])),textar\
ea,div[role=textbox]:not([contenteditable])";var OTHER_FIELDS="input:not([type=hidden],[aria-hidden=true]),textarea:not(\
[aria-hidden=true]),select:not([aria-hidden=true])";function widgetOf(field){const known=editorsByField.get(field);if(known?.
contains(field)&&isRendered(field)&&isConcealed(field))return known;const widget=findWidget(field);if(widget&&roleOf(field)===
"textbox")editorsByField.set(field,widget);return widget}var editorsByField=new WeakMap;function findWidget(field){if(!field.
matches(MAY_HAVE_WIDGET)||!isRendered(field))return null;if(!isPlain(field))return takesText(field)&&!field.textContent?
lineageOf(field).slice(1,4).find(isEditorBox)??null:null;if(isMute(field))return null;if(field.type==="range")return thumbOf(
field);const ticks=/^(?:checkbox|radio)$/.test(field.type);const chooses=!ticks&&attributeOf(field,"role")==="combobox";
if(ticks&&(field.offsetWidth>3||labelsOf(field).length>0))return null;if(!ticks&&!chooses&&(field.name||field.tabIndex<0))
return null;if(!ticks&&(!chooses||drawsBox(field))&&!isConcealed(field))return null;const around=[];for(const each of lineageOf(
field).slice(1,ticks?3:7)){if(/^(?:body|form|main|dialog|td|li)$/.test(tagOf(each))||each.querySelectorAll(OTHER_FIELDS).
length>1)break;if(isControlRole(attributeOf(each,"role")??""))return chooses&&attributeOf(each,"role")==="combobox"?each:
null;if(each.getBoundingClientRect().height>8&&each.getBoundingClientRect().width>8)around.push(each)}const[nearest]=around;
if(!nearest)return null;if(ticks)return[nearest,...nearest.children].some(invitesClicks)?nearest:null;if(!chooses)return nearest.
checkVisibility({opacityProperty:true})&&isEditorBox(nearest)&&isConcealedItself(field)?nearest:null;const box=around.find(
drawsBox);const small=box&&box.getBoundingClientRect().height<=200;const widget=small?box:isConcealed(field)?nearest:null;
return widget&&(around.findLast(each=>isSameSize(each,widget))??widget)}function thumbOf(range){if(range.offsetWidth>3&&
isShown(range))return null;const thumb=lineageOf(range).slice(1,3).find(each=>!isConcealed(each));const{width=Infinity,height=Infinity}=thumb?.
getBoundingClientRect()??{};return thumb&&Math.max(width,height)<=60?thumb:null}function invitesClicks(element){return isListenedTo(
element)||getComputedStyle(element).cursor==="pointer"}function isEditorBox(box){if(box.querySelector("a[href],button,if\
rame,img,h1,h2,h3,p,li,td,[role=button]"))return false;const firstOfEach=box.querySelectorAll(":not(textarea,:nth-child(\
n+9),:scope :nth-child(n+9) *)");const parts2=[box,...Array.prototype.slice.call(firstOfEach,0,150)];return parts2.some(
part=>getComputedStyle(part).cursor==="text"||isListenedTo(part)&&isSameSize(part,box))}function drawsBox(element){const style=getComputedStyle(
element);return parseFloat(style.borderBottomWidth)>0||style.boxShadow!=="none"}function isSameSize(a,b){const[one,other]=[
a.getBoundingClientRect(),b.getBoundingClientRect()];return Math.abs(one.width-other.width)<=4&&Math.abs(one.height-other.
height)<=4}function isConcealedItself(field){return lineageOf(field).slice(1).every(it=>Element.prototype.getAnimations.
call(it).every(animation=>animation.playState!=="running"))||getComputedStyle(field).opacity==="0"||field.clientWidth<=3}
function isConcealed(field){const{width,height}=field.getBoundingClientRect();return width<=3||height<=3||!field.checkVisibility(
{opacityProperty:true})||!isShown(field)}var fieldsByWidget=new Map;function withWidgets(work){const found=new Map;for(const field of document.
querySelectorAll(MAY_HAVE_WIDGET)){const widget=widgetOf(field);if(widget)found.set(widget,field)}fieldsByWidget=found;try{
return work()}finally{fieldsByWidget=new Map}}function isInWidget(element){if(!fieldsByWidget.size)return false;const lineage=lineageOf(
parentOf(element));const depth=lineage.findIndex(each=>fieldsByWidget.has(each));return depth>=0&&!panelsOf(lineage[depth]).
some(panel=>panel.contains(element))}function panelsOf(widget){const areaOf=it=>it.clientWidth*it.clientHeight;const fields=[
...widget.querySelectorAll(OTHER_FIELDS)].filter(it=>editorsByField.get(it)!==widget&&it.role!=="combobox"&&!isConcealed(
it));return fields.flatMap(field=>lineageOf(field).findLast(it=>widget.contains(it)&&areaOf(it)<areaOf(widget)*.6)??[])}
var BESIDE_THE_VALUE="input,textarea,select,button,label,legend,svg,style,script,[aria-live],[role=img],[role=listbox]";
function drawnLines(widget){const[list,panels]=[widget.querySelector("[role=combobox]"),panelsOf(widget)];const isOpen=list?.
ariaExpanded==="true";const isOrnament=it=>{const isUnspoken=attributeOf(it,"aria-hidden")==="true";const isAside=isUnspoken||
/gutter|line-?num/i.test(attributeOf(it,"class")??"");if(isUnspoken&&list)return!isOpen||!WORDY.test(it.textContent??"");
return isAside&&!/[^\d\s]/.test(it.textContent??"")};const textOf2=element=>{const style=getComputedStyle(element);if(style.
display==="none"||style.visibility!=="visible"||style.opacity==="0")return"";const parts2=renderedChildren(element).map(
child=>{if(child instanceof Text)return style.whiteSpaceCollapse==="collapse"?child.data.replace(/[ \t\r\n]+/g," "):child.
data;if(!(child instanceof Element)||Element.prototype.matches.call(child,BESIDE_THE_VALUE)||panels.includes(child))return"";
return isOrnament(child)||!list&&attributeOf(child,"role")==="button"?"":textOf2(child)});const isEmptyLine=()=>element.
clientHeight>8&&element.clientHeight<60&&!parts2.join("").trim()&&isRepeated(element)&&/\p{L}/u.test(element.parentElement?.
textContent??"");if(!list&&element!==widget&&isEmptyLine()&&element.clientHeight===(element.previousElementSibling??element.
nextElementSibling)?.clientHeight)return"\n\u200B\n";return style.display==="inline"&&tagOf(element)!=="br"?parts2.join(
""):`
${parts2.join("")}
`};return textOf2(widget).split("\n").filter(line=>/[^ ]/.test(line)).map(line=>legible(line).replaceAll("\xA0"," "))}function editorOf(field){
return roleOf(field)==="textbox"?widgetOf(field):null}var labelIndex=null;function withLabelIndex(work){labelIndex=new Map;try{return withWidgets(work)}finally{labelIndex=null}}
function labelsOf(element){if(!("labels"in element)&&!tagOf(element).includes("-"))return[];const root=element.getRootNode();
let byControl=labelIndex?.get(root);if(!byControl){byControl=new Map;for(const label of root.querySelectorAll("label")){
const control=label.control;if(control)byControl.set(control,[...byControl.get(control)??[],label])}labelIndex?.set(root,
byControl)}return byControl.get(element)??[]}function labellersOf(element){const ids=attributeOf(element,"aria-labelledb\
y")?.trim();if(!ids)return[];const root=element.getRootNode();return ids.split(/\s+/).flatMap(id=>root.getElementById?.(
id)??[])}function declaredNameOf(element){const parts2=labellersOf(element).map(labeller=>spokenText(labeller,element,true));
return squash([...new Set(parts2.map(squash))].join(" "))||squash(attributeOf(element,"aria-label"))}function nameOf(element,role=roleOf(
element)){const labelled=()=>labelsOf(element).map(label=>spokenText(label,element,true));const fromContent=PRESSED_ROLES.
has(role)||role==="clickable"||role==="heading";return declaredNameOf(element)||squash(labelled().join(" "))||squash(builtInNameOf(
element))||(fromContent?nameFromContent(element):"")||squash(attributeOf(element,"title"))||squash(attributeOf(element,"\
placeholder")??attributeOf(element,"aria-placeholder")??attributeOf(element,"data-placeholder"))||(element instanceof HTMLInputElement||
element instanceof HTMLTextAreaElement?nameFromAround(element):"")}function nameFromAround(field){const root=field.getRootNode();
const host=root instanceof ShadowRoot&&root.querySelectorAll("input,textarea").length===1?root.host:null;const given=host&&
(declaredNameOf(host)||squash(labelsOf(host).map(label=>spokenText(label,host,true)).join(" ")));if(given||field.value||
!field.matches(":read-write")||field.role==="combobox")return given||"";const box=field.getBoundingClientRect();const liesOver=it=>{
const own=it.getBoundingClientRect();return own.left<box.right&&own.right>box.left&&Math.abs(own.top+own.bottom-box.top-
box.bottom)<12&&getComputedStyle(it).position==="absolute"};const beside=[field,field.parentElement].flatMap(it=>[it?.nextElementSibling,
it?.previousElementSibling]);const text=squash(beside.find(it=>it&&WORDY.test(it.textContent??"")&&liesOver(it))?.textContent);
return text.length<=60?text:""}function nameFromContent(element){const name=squash(spokenContent(element,element));const half=name.
slice(0,name.length>>1);return name===`${half} ${half}`&&squash(element.textContent)===half?half:name}function builtInNameOf(element){
if(element instanceof HTMLInputElement){const value=element.getAttribute("value");if(element.type==="button")return value;
if(element.type==="submit")return value??"Submit";if(element.type==="reset")return value??"Reset";if(element.type==="ima\
ge")return element.alt||value||element.title||"Submit"}if(element instanceof HTMLImageElement||element instanceof HTMLAreaElement)
return element.alt;if(element instanceof SVGElement)return element.querySelector(":scope > title")?.textContent;return""}
function spokenText(element,named4,evenIfHidden=false){if(element===named4&&!evenIfHidden)return" ";const style=getComputedStyle(
element);const hidden=style.display==="none"||style.visibility!=="visible";if(!evenIfHidden&&(hidden||attributeOf(element,
"aria-hidden")==="true"))return"";const tag=tagOf(element);if(/^(?:script|style|noscript|title|desc)$/.test(tag))return"";
const role=roleOf(element);if(FIELD_ROLES.has(role)||role==="listbox"){return element===named4?attributeOf(element,"aria\
-label")??"":" "}const given=attributeOf(element,"aria-label")?.trim()||builtInNameOf(element);if(given)return` ${given}\
 `;const text=spokenContent(element,named4)||(attributeOf(element,"title")??"");return style.display==="inline"&&tag!=="\
br"?text:` ${text} `}function spokenContent(element,named4){let text="";for(const child of renderedChildren(element)){if(child instanceof
Text)text+=child.data;else if(child instanceof Element)text+=spokenText(child,named4)}return WORDY.test(text)?text:drawnText(
element,"::before")+text+drawnText(element,"::after")}function drawnText(element,pseudo){const match=/"([^"\\]*)"$/.exec(
getComputedStyle(element,pseudo).content);return match?.[1]?.replace(/\p{Co}/gu,"")??""}var ICON_CLASS=/^(?:(?:\w+-)?\w*icon|ico|fa|bi|mdi|lucide|feather)[-_]+(.+)|^(.{2,}[^-_])[-_]+icon$/;
var ICON_VARIANT=/^(?:solid|regular|light|brands|fw|xs|sm|md|lg|xl|\dx|only|btn|button)$/;function classOf(element){const[
own="",group]=[element.classList[0],element instanceof SVGGeometryElement?element.parentElement?.classList[0]:""];return own&&
group?.startsWith(own)&&element.parentElement?.childElementCount===1?group:own}function isTelling(hint){return typeof hint===
"string"&&/^[a-z][\w.-]{0,39}$/i.test(hint)&&!ICON_VARIANT.test(hint)}function lastSegment(address){return address?.startsWith(
"data:")?"":/([\w-]+)(?:\.\w+)?\/?(?:\?.*)?$/.exec(address?.slice(0,300)??"")?.[1]}function iconOf(element){const parts2=[
element,...Array.prototype.slice.call(element.querySelectorAll("*"),0,8)];const namesOf=part=>[part.getAttribute("data-i\
con"),...[...part.classList].map(name=>ICON_CLASS.exec(name)?.slice(1).join("")),part instanceof SVGUseElement?lastSegment(
part.href.baseVal):"",part instanceof HTMLImageElement?lastSegment(part.getAttribute("src")):""];return parts2.flatMap(namesOf).
find(isTelling)}function hintOf(element){const hints=[iconOf(element)];const style=getComputedStyle(element);const picture=/^url\("(.*?)"\)/.
exec(style.content)??/^url\("(.*?)"\)/.exec(style.backgroundImage);if(picture?.[1]&&!/sprite|icons[^/]*$/i.test(picture[1]))
hints.push(lastSegment(picture[1]));hints.push(...["name","data-testid","id"].map(name=>element.getAttribute(name)));hints.
push(lastSegment(element.getAttribute("href")));if(!("labels"in element)||element instanceof HTMLButtonElement)hints.push(
classOf(element));const word=hints.find(isTelling);return[word===tagOf(element)?"":word,picture?"":looksOf(element,style)].
filter(Boolean).join(" ")}function looksOf(element,style){if(element instanceof HTMLTextAreaElement)return"multiline";if(element.
firstElementChild||"labels"in element)return"";const isShape=element instanceof SVGGeometryElement;const{width,height}=element.
getBoundingClientRect();if(style.position==="fixed"&&width>=innerWidth*.9&&height>=innerHeight*.9)return"backdrop";const channels=/^rgb\((\d+), (\d+), (\d+)\)$/.
exec(isShape?style.fill:style.backgroundColor)?.slice(1);const colour=channels?`#${channels.map(it=>Number(it).toString(
16).padStart(2,"0")).join("")}`:"";return isShape?`${tagOf(element)} ${colour}`.trim():style.maskImage==="none"?colour:""}
var shownRoles=new WeakMap;function describe(element){if(element instanceof HTMLLabelElement&&element.control&&standings.
has(element))return describe(element.control);const own=roleOf(element);const isInferred=standings.has(element)&&tagOf(element)!==
"label"&&(!own||isRowRole(own));const role=isInferred?"clickable":own;const holdsValue=FIELD_ROLES.has(role)||isSecret(element);
const name=nameOf(element,role)||(holdsValue?"":squash(spokenContent(element,element)));const id=attributeOf(element,"id");
const marker=id?`#${id}`:classOf(element)&&`.${classOf(element)}`;const word=isInferred?shownRoles.get(element)??role:role;
const kind=role&&name?word:shortened(squash((word||tagOf(element))+marker),50);const short=shortened(name,60);return{role,
name:short,shown:defused(name?`${kind} ${quoted(short)}`:kind)}}var SECRET_AUTOCOMPLETE=/\b(?:(?:current|new)-password|one-time-code|cc-(?:number|csc|exp))/i;var SECRET_WORDS=new RegExp(
`\\b(?:${["pass ?(?:word|wd|code|phrase)(?! hint)|pwd|pin(?! ?code)","[th]?otp|2 ?fa|mfa|one time (?:code|pass)|(?:verif\
ication|security|authenticat\\w+|sms|recovery) code","cv[vc] ?2?|csc|(?:card|cc) ?(?:number|num|no)|(?:credit|debit) ?ca\
rd(?! ?(?:holder|name|type))"].join("|")})\\b`,"i");var secretFields=new WeakSet;var recentSecrets=[];var typeChanges=new MutationObserver(
noteTypeChanges);function noteTypeChanges(records){for(const{target,oldValue}of records){if(target instanceof HTMLInputElement&&
oldValue?.toLowerCase()==="password")markSecret(target)}}function watchPasswordFields(root){typeChanges.observe(root,{subtree:true,
attributeFilter:["type"],attributeOldValue:true})}function markSecret(field){if(secretFields.has(field))return;secretFields.
add(field);if(field instanceof HTMLInputElement)recentSecrets.push({field,place:field.parentElement});if(recentSecrets.length>
20)recentSecrets.shift()}function isSecret(element){noteTypeChanges(typeChanges.takeRecords());if(!secretFields.has(element)&&
looksSecret(element))markSecret(element);return secretFields.has(element)}function looksSecret(element){const isInput=element instanceof
HTMLInputElement;if(isInput&&(element.type==="password"||early.formerPasswords.has(element)))return true;if(isInput&&!/^(?:text|tel|number|search|month)$/.
test(element.type))return false;if(!isInput&&!(element instanceof HTMLTextAreaElement)&&!isEditor(element))return false;
const autocomplete=element.getAttribute("autocomplete")??"";if(SECRET_AUTOCOMPLETE.test(element.role==="combobox"?autocomplete.
replace(/new-password/i,""):autocomplete))return true;if(/disc|circle|square/.test(getComputedStyle(element).getPropertyValue(
"-webkit-text-security")))return true;if(!isInput)return false;const name=nameOf(element,"textbox");const words=[element.
name,element.id,name.length<=40?name:""].join(" / ");const spelledOut=words.replace(/([a-z])([A-Z\d])/g,"$1 $2").replace(
/[-_]/g," ");return SECRET_WORDS.test(spelledOut)||standsInForSecret(element)||isDigitOfSecret(element)}function standsInForSecret(input){
return recentSecrets.some(({field,place})=>place===input.parentElement&&input.value!==""&&field.value===input.value&&!field.
checkVisibility())}function isDigitOfSecret(input){if(input.maxLength!==1)return false;return Boolean(input.parentElement?.
parentElement?.querySelector('[maxlength="1"][autocomplete=one-time-code]'))}var SPELLING=/^\s*(?:(text|role|label|testid|data-testid|xpath)\s*=\s*|(?=\(*\/\/))([^]*?)\s*$/i;var QUOTED=/^(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)')$/s;
var OTHER_ROLES=new Map([["article","article"],["banner","body>header"],["combobox","select"],["contentinfo","body>foote\
r"],["form","form"],["group","fieldset,details"],["img","img"],["list","ul,ol"],["listitem","li"],["main","main"],["navi\
gation","nav"],["option","option"],["row","tr"],["table","table"]]);function spelledMatches(selector){const[whole,kind="\
xpath",argument=""]=SPELLING.exec(selector)??[];if(whole===void 0)return null;if(!argument)throw new SyntaxError;const all2=css=>allRoots().
flatMap(root=>[...root.querySelectorAll(css)]);return withLabelIndex(()=>{switch(kind.toLowerCase()){case"text":return byText(
all2("body *,:host *"),argument);case"role":return byRole(all2("*"),argument);case"label":return named(all2("input:not([\
type=hidden]),select,textarea,[aria-label],[aria-labelledby]"),argument,nameOf);case"xpath":return byPath(argument);default:
return all2("[data-testid]").filter(it=>attributeOf(it,"data-testid")===(unquoted(argument)??argument))}})}function chainedParts(selector){
if(!selector.includes(">>"))return[selector];const parts2=[""];for(const token of selector.trim().match(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s>>\s|[^]/g)??
[]){if(token.trim()===">>")parts2.push("");else parts2[parts2.length-1]+=token}return parts2}function hasRole(element,role){
return roleOf(element)===role||(attributeOf(element,"role")?.split(/\s+/).includes(role)??element.matches(OTHER_ROLES.get(
role)??":not(*)"))}function searchedText(selector){const roots2=allRoots();const secrets=roots2.flatMap(root=>[...root.querySelectorAll(
"input,textarea,[contenteditable]")]).filter(isSecret);const testsValues=chainedParts(selector).some(part=>{const[,kind="\
xpath",argument=""]=SPELLING.exec(part)??[];return kind.toLowerCase()==="xpath"&&/value|(?:@|attribute\s*::)\s*(?:\*|node)/i.
test(argument)});if(secrets.some(it=>testsValues||!(it instanceof HTMLInputElement)&&it.textContent))return null;return roots2.
map(root=>(root instanceof Document?root.documentElement:root).textContent).join("\n")}function unquoted(text){const[,double,
single]=QUOTED.exec(text)??[];return(double??single)?.replace(/\\([\da-f]{1,6}) ?|\\(.)/gis,(_,code,letter)=>letter??String.
fromCodePoint(parseInt(code,16)))}function named(elements,wanted,nameFor){const exact=unquoted(wanted);if(exact!==void 0)
return elements.filter(it=>nameFor(it)===squash(exact));const part=squash(wanted).toLowerCase();const found=elements.filter(
it=>nameFor(it).toLowerCase().includes(part));const whole=found.filter(it=>isRendered(it)&&nameFor(it).toLowerCase()===part);
return whole.length?whole:found}function byText(elements,wanted){const isButton=it=>it.matches("input:is([type=submit],[\
type=button],[type=reset])");const textOf2=it=>squash(isButton(it)?attributeOf(it,"value"):it.textContent);const unseen=it=>/^(?:script|style|template|noscript)$/.
test(tagOf(it));const found=named(elements,wanted,textOf2);const around=new Set(found.map(it=>it.parentElement));return found.
filter(it=>!around.has(it)&&!unseen(it))}function byRole(elements,argument){const[,given,name,flag]=/^([a-z]+)\s*(?:\[\s*name\s*=\s*(.*?)\s*(?:(?<=["'])\s*([is]))?\s*\])?$/is.
exec(argument)??[];if(!given)throw new SyntaxError;const role=given.toLowerCase();const nameFor=it=>nameOf(it)||(/cell|header|row|item|article/.
test(role)?squash(it.textContent):"");const found=elements.filter(it=>hasRole(it,role));if(name===void 0)return found;return named(
found,flag?.toLowerCase()==="s"?name:unquoted(name)??name,nameFor)}function byPath(path){const found=document.evaluate(path,
document,null,XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);const nodes=Array.from({length:found.snapshotLength},(_,at)=>found.
snapshotItem(at));return[...new Set(nodes.flatMap(node=>node instanceof Element?node:node?.parentElement??[]))]}var HAS_TEXT=/^(?!\w+\s*=)([^,]*?):has-text\(\s*(["'])((?:\\.|(?!\2)[^\\])*)\2\s*\)(?:\s+([^\s>+~,][^,]*))?$/s;var BadSelector=class extends Error{};
function matchesAcrossRoots(element,parts2){let left=parts2.length-1;for(const above of lineageOf(element).slice(1)){if(left>
0&&above.matches(parts2[left-1]??""))left--}return left===0}function descendantParts(selector){const parts2=[""];let depth=0;
for(const token of selector.trim().match(/"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\\[\da-f]+ ?|\\.|\s*[>+~]\s*|\s+|./gi)??[]){if(token===
"("||token==="[")depth++;if(token===")"||token==="]")depth--;if(depth===0&&token===",")return[selector];if(depth===0&&token.
trim()==="")parts2.push("");else parts2[parts2.length-1]+=token}return parts2}function withoutPeeking(selector,roots2){if(!mayTestValues(
selector))return selector;const fields=roots2.flatMap(root=>[...root.querySelectorAll("input,textarea")]);if(!fields.some(
isSecret))return selector;return sparing("textarea,input:not([type=radio],[type=checkbox],[type=submit],[type=button])",
selector)}var mayTestValues=selector=>selector.includes("[")&&/value|\\/i.test(selector);function sparing(spared,selector){
const sheet=new CSSStyleSheet;const{selectorText}=sheet.cssRules[sheet.insertRule(`${selector}{}`)];return selectorText.
replace(/\\.|\[(?:"(?:\\.|[^"\\])*"|\\.|[^\]"\\])*\]/g,test=>/^\[[^="]*value[^="]*=/i.test(test)?`${test}:not(${spared})`:
test)}function queryAll(selector){const[first="",...rest2]=chainedParts(selector);if(rest2.length)return rest2.reduce((around,part)=>within(
new Set(around),queryAll(part)),queryAll(first));const[,css,,text="",inner=""]=HAS_TEXT.exec(selector.trim())??[];if(css!==
void 0){const wanted=squash(text.replace(/\\(.)/g,"$1")).toLowerCase();const having=queryAll(/(?:^|[\s>])$/.test(css)?`${css}\
*`:css).filter(it=>squash(it.textContent).toLowerCase().includes(wanted));return inner?within(new Set(having),queryAll(inner)):
having}const roots2=allRoots();try{const spelled2=spelledMatches(selector);if(spelled2)return spelled2;selector=withoutPeeking(
selector,roots2);const found=roots2.flatMap(root=>[...root.querySelectorAll(selector)]);if(found.length>0||roots2.length===
1)return found;const parts2=descendantParts(selector);const last=roots2.flatMap(root=>[...root.querySelectorAll(parts2.at(
-1)??selector)]);return last.filter(element=>matchesAcrossRoots(element,parts2))}catch{throw new BadSelector}}var within=(around,elements)=>elements.
filter(it=>lineageOf(it).slice(1).some(above=>around.has(above)));function query(selector,most){const all2=queryAll(selector);
const rendered=all2.filter(isRendered);const found=rendered.length>0?rendered:all2;return{count:found.length,rendered:rendered.
length>0,ids:found.slice(0,most).map(idOf)}}function matchesUndrawn(selector){return queryAll(selector).some(it=>it.matches(
"head *,script,style,template,option,[type=hidden]"))}var SIGNS=["drop","scroll","input","change"];var pressed=null;var hasSign=false;function lookOf(source){const around=lineageOf(
source).slice(0,3).findLast(it=>!it.contains(document.body))??source;const boxes=[source,...[...around.querySelectorAll(
"*")].slice(0,200)].map(it=>{const{x,y,width,height}=it.getBoundingClientRect();return[x,y,width,height].map(Math.round)});
return JSON.stringify([boxes,around.textContent?.slice(0,2e3),document.querySelectorAll("*").length,String(getSelection()).
length>0])}function note(event){const target=event.composedPath()[0];if(event.type!=="pointerdown")hasSign||=pressed!==null;else if(target instanceof
Element&&event instanceof MouseEvent&&!pressed){pressed={source:target,look:lookOf(target),x:event.clientX,y:event.clientY,
around:lineageOf(target,5)};hasSign=target instanceof HTMLCanvasElement}}function watchDrag(){[pressed,hasSign]=[null,false];
for(const type of["pointerdown",...SIGNS])addEventListener(type,note,true)}function stopWatchingDrag(){pressed=null;for(const type of[
"pointerdown",...SIGNS])removeEventListener(type,note,true)}function dragMovedNothing(){return pressed!==null&&!hasSign&&
pressed.source.isConnected&&lookOf(pressed.source)===pressed.look}function pastMiddle(target,middle){const from=pressed;
if(!from)return middle;const isBeside=it=>from.around.some(item=>item!==it&&item.parentElement===it.parentElement&&item.
localName===it.localName);const isItem=!target.closest("[role=treeitem],[role$=cell],td");const box=isItem?lineageOf(target,
4).find(isBeside)?.getBoundingClientRect():void 0;const own=target.getBoundingClientRect();const further=(gap,size,room)=>size&&
Math.abs(gap)>=size/2?Math.sign(gap)*Math.min(size/5,room/2-1,16):-Math.min(room/4,.5);return{x:middle.x+further(middle.
x-from.x,box?.width,own.width),y:middle.y+further(middle.y-from.y,box?.height,own.height)}}function editedText(editor,marked=false){const lines=[];let[line,mark,collapsible]=["","",true];const endLine=(evenIfEmpty=false)=>{
if(!line&&!evenIfEmpty)return;lines.push(mark+(collapsible?line.replace(/ $/,""):line));[line,mark,collapsible]=["","",true]};
const write=(text,spaces)=>{if(spaces==="collapse"){const words=text.replace(/[ \t\r\n]+/g," ");line+=collapsible&&(!line||
line.endsWith(" "))?words.replace(/^ /,""):words;return void(collapsible=true)}text.split("\n").forEach((part,index)=>{if(index>
0)endLine(true);[line,collapsible]=[line+part,false]})};const visit=(element,depth)=>{const{display,visibility,whiteSpaceCollapse}=getComputedStyle(
element);if(display==="none"||depth>DEEPEST||isEditorButton(element))return;if(tagOf(element)==="label"&&element.querySelector(
"input"))return;const isInRow=marked&&depth>0&&editor.contains(element.parentElement?.closest("td,th")??null);if(tagOf(element)===
"br")return isInRow?write(" ","collapse"):endLine(true);const isBlock=!isInRow&&!/^(?:inline|contents|ruby|table-cell)/.
test(display);if(isInRow&&display==="block")write(" ","collapse");if(isBlock)endLine();if(display==="table-cell"&&marked)
[line,collapsible]=[`${line.trimEnd()}${line?" ":""}| `,true];else if(display==="table-cell"&&line)line+="	";const own=marked?
markOf(element,editor):"";if(own)mark=own;for(const child of renderedChildren(element)){if(child instanceof Element)visit(
child,depth+1);else if(child instanceof Text&&visibility==="visible")write(child.data,whiteSpaceCollapse)}if(display==="\
table-row"&&marked&&line)line=`${line.trimEnd()} |`;if(isBlock)endLine();if(own)mark=""};visit(editor,0);endLine();return legible(
lines.join("\n")).replaceAll("\xA0"," ")}function isEditorButton(element){if(attributeOf(element,"contenteditable")!=="f\
alse"||getComputedStyle(element).display.startsWith("inline"))return false;const button=Element.prototype.querySelector.
call(element,"button,[role=button]");return button!==null&&squash(button.textContent)===squash(element.textContent)}function markOf(element,editor){
const tag=tagOf(element);if(element===editor)return"";if(/^h[1-6]$/.test(tag))return`${"#".repeat(Number(tag[1]))} `;if(tag!==
"li")return"";const around=lineageOf(element);const indent="  ".repeat(around.slice(1,around.indexOf(editor)).filter(it=>tagOf(
it)==="li").length);const list=element.parentElement;return indent+(list instanceof HTMLOListElement?`${list.start+[...list.
children].indexOf(element)}. `:"- ")}var LARGEST_WIDGET=400;var wordsBefore=new WeakMap;var wordsOf=text=>text.toLowerCase().match(/[\p{L}\p{N}]+/gu)??[];function wordsBeside(field){
const isSmall=it=>Element.prototype.getElementsByTagName.call(it,"*").length<=LARGEST_WIDGET;const widget=lineageOf(field).
slice(1,6).filter(isSmall).at(-1);if(!widget)return[];const[walker,texts]=[document.createTreeWalker(widget,NodeFilter.SHOW_TEXT),
[]];while(walker.nextNode()){const{parentElement,nodeValue}=walker.currentNode;if(parentElement&&!field.contains(parentElement)&&
Element.prototype.checkVisibility.call(parentElement))texts.push(nodeValue??"")}return wordsOf(texts.join(" ").slice(0,2e4))}
function noteWordsBeside(field){wordsBefore.set(field,wordsBeside(field))}function showsBeside(field,text,held){const[before,
now,kept]=[wordsBefore.get(field)??[],wordsBeside(field),new Set(wordsOf(held))];const isNew=word=>now.filter(it=>it===word).
length>before.filter(it=>it===word).length;return wordsOf(text).slice(0,50).some(word=>!kept.has(word)&&isNew(word))}var guardLog={seen:false,blocked:null,releasedOn:null};function setGuard(guard){guardLog={seen:false,blocked:null,releasedOn:null};
early.listen();early.guard=guard}function swallow(event){event.preventDefault();event.stopImmediatePropagation()}function guardPointer(aimedAt){
let released=false;setGuard(event=>{if(!(event instanceof MouseEvent))return;const[element,hit]=[aimedAt(),()=>elementAt(
{x:event.clientX,y:event.clientY})];if(!guardLog.seen&&hitGrade(element,hit())===0)guardLog.blocked=coveredBy(hit());guardLog.
seen=true;if(guardLog.blocked)return swallow(event);if(event.type==="pointerup"&&!released){released=true;const under=hit();
const actsEarly=element.matches("[role^=menuitem],[role=option],[role=combobox],[aria-haspopup],[aria-expanded]");if(under&&
!actsEarly&&hitGrade(element,under)===0)guardLog.releasedOn=named2(under)}})}function focusedElement(){let focused2=document.
activeElement;for(let inner;focused2&&(inner=shadowOf(focused2)?.activeElement);)focused2=inner;return focused2}function holdsFocus(element){
const focused2=focusedElement();return lineageOf(focused2).includes(element)&&(window===top||document.hasFocus())}function focusTaken(){
const thief=focusedElement();if(!thief||thief===document.body)return{not:"keepsNoFocus"};return{not:"losesFocus",cover:named2(
thief)}}var typedField=null;var laterBoxes=[];var parts=[];var takingFocus=false;var emptied=null;var isKeyUp=false;var onKeyUp=null;
function expectEmptying(field){emptied=field}function takeFocus(){typedField=parts.find(holdsFocus)??typedField;if(!typedField?.
isConnected)return{not:"removed"};takingFocus=true;if(!holdsFocus(typedField))typedField.focus({preventScroll:true});takingFocus=
false;return holdsFocus(typedField)?null:focusTaken()}function guardTyping(field,boxes,isCode){let midKey=false;isKeyUp=
false;[typedField,laterBoxes]=[field,isCode?boxes.slice(1):[]];parts=isCode?[]:boxes;setGuard(event=>{if(event.type==="f\
ocusout"&&midKey&&!takingFocus&&!boxes.length)queueMicrotask(takeFocus);if(event.type==="keyup")midKey=false;if(event.type===
"keyup"&&event instanceof KeyboardEvent&&event.key.length===1){if(!guardLog.blocked)typedField=laterBoxes.shift()??typedField;
isKeyUp=true;stopAwaitingKey()}if(!/^(keydown|keypress|beforeinput)$/.test(event.type))return;midKey=event.type!=="befor\
einput";if([field,...boxes].some(holdsFocus)&&!guardLog.blocked)return;guardLog.blocked??=focusTaken();swallow(event)})}
function betweenKeys(more){const blocked=guardLog.blocked!==null;guardLog.blocked=null;isKeyUp=false;if(emptied?.value&&
/^0+(?:[.,]0*)?$/.test(emptied.value))emptied.select();emptied=null;if(more||blocked)return{blocked,obstacle:takeFocus()};
dropGuard();return{blocked,obstacle:null}}async function afterKey(more){if(!isKeyUp)await new Promise(resolve=>onKeyUp=resolve);
if(runsScripts())await new Promise(resolve=>setTimeout(()=>setTimeout(resolve)));return typedField?betweenKeys(more):{blocked:false,
obstacle:null}}function stopAwaitingKey(){onKeyUp?.();onKeyUp=null}function guardKey(id){const element=elementOf(id);setGuard(
event=>{if(!event.type.startsWith("key"))return;if(!guardLog.seen&&!holdsFocus(element))guardLog.blocked=focusTaken();guardLog.
seen=true;if(guardLog.blocked)swallow(event)})}function readGuardLog(){return guardLog}function dropGuard(){early.guard=
null;typedField=null;stopAwaitingKey();return{...guardLog,seen:guardLog.seen||!runsScripts(),listIsOpen:focusedElement()?.
matches("select:open")??false}}var JOINED_LENGTH=300;var LineWriter=class{lines=[];current=blankLine();gap="";keepsBlankLines=false;write(text,holds){const line=this.
current;const trimmed2=text.trim();if(text.startsWith(" "))this.space();if(!trimmed2)return;if(this.gap&&holds.control&&
trimmed2.startsWith("["))this.gap=" ";line.text+=line.text?this.gap+trimmed2:trimmed2;line.prose||=holds.prose??false;line.
control||=holds.control??false;this.gap=text.endsWith(" ")?" ":""}space(){this.gap||=" "}writeVerbatim(text){text.split(
"\n").forEach((part,index)=>{if(index>0){this.current.alone=true;this.end()}this.writePart(part.replace(/[^\S\t]/g," "))})}writePart(part){
const line=this.current;if(!line.text&&/^[ \t]/.test(part))line.indented=true;line.text+=line.text?this.gap+part:part;line.
prose||=/\S/.test(part);this.gap=""}end(){const line=this.current;if(line.text||line.alone){line.text=line.text.trimEnd();
if(line.text||this.keepsBlankLines)this.lines.push(line);this.current=blankLine()}this.gap="";return this.lines.length}append(lines){
this.end();for(const line of lines)this.lines.push(line)}aside(work){const{lines,current,gap}=this;this.lines=[];this.current=
blankLine();try{work();this.end();return this.lines}finally{this.lines=lines;this.current=current;this.gap=gap}}};function blankLine(){
return{text:"",prose:false,control:false}}function ownLine(text){return{text,prose:false,control:false,alone:true}}function isFrameLine(line){
return line.text.startsWith(FRAME_MARK)}function headingMarkOf(line){return line?.alone&&/^#+ /.exec(line.text)?.[0]||""}
function canJoin(lines){let length=0;return lines.every(line=>!line.alone&&!line.items&&(length+=line.text.length)<=JOINED_LENGTH)}
function joined(lines){const all2=blankLine();for(const line of lines){const text=line.indented?line.text:line.text.trim();
if(!all2.text&&line.indented)all2.indented=true;const separator=text.startsWith("[")&&line.control?" ":" \xB7 ";all2.text+=
all2.text?separator+text:text;all2.prose||=line.prose;all2.control||=line.control}return all2}function markItem(lines){if(lines[0])
(lines[0].items??=[]).push(lines.length)}var LISTED_OPTIONS=30;var OFFERED_REFS=50;function fieldText(field){if(field instanceof HTMLInputElement&&field.type==="\
file"){return[...field.files??[]].map(file=>file.name).join(", ")}if(field instanceof HTMLInputElement||field instanceof
HTMLTextAreaElement)return field.value;if(field instanceof HTMLSelectElement)return[...field.selectedOptions].map(optionText).
join(", ");const declared=attributeOf(field,"aria-valuetext")??attributeOf(field,"aria-valuenow");if(declared!==null)return declared;
if(isEditor(field))return editedText(field,true).replace(/^\n+|\s+$/g,"");return field instanceof HTMLElement?field.innerText.
replace(/\n{2,}/g,"\n").trim():""}function optionText(option){return squash(option.label)}function optionsText(walk,select2){
const options=[...select2.options].filter(option=>!option.hidden&&option.style.display!=="none");const wanted=walk.request.
find?.toLowerCase();const listed=options.filter((option,index)=>index<LISTED_OPTIONS||select2===walk.root||wanted&&option.
label.toLowerCase().includes(wanted));const texts=listed.map(option=>quoted(optionText(option))+(option.disabled?" (disa\
bled)":""));const rest2=options.length-listed.length;return`options: ${texts.join(", ")}${rest2?` and ${rest2} more (tak\
e a snapshot of this ref)`:""}`}function refMark(walk,element){walk.met++;return walk.request.wordsOnly?"":ID_OPEN+idToShow(
element,walk.rows)+ID_CLOSE}function offerRef(walk,text,{element},place){if(place.inControl||place.cursor||!isSought(walk,
text))return;if(lineageOf(element,3).some(it=>isListenedTo(it)&&it.textContent===element.textContent))return;walk.out.write(
` [${refMark(walk,element)}] text: `,{control:true})}function controlText(walk,element,role,{name,value="",through=element,
hint=true}){const mark=refMark(walk,through);const secret=FIELD_ROLES.has(role)&&isSecret(element);if(walk.request.wordsOnly)
return squash(`${name} ${secret?"":value}`);shownRoles.set(through,role);const words=[`[${mark}]`,role];const guess=name||
!hint?"":hintOf(element);if(name||guess)words.push(name?quoted(name):`(${guess})`);if(value)words.push("=",secret?"(hidd\
en)":quoted(value));words.push(...statesOf(element,role));if(element instanceof HTMLSelectElement&&element.length)words.
push(optionsText(walk,element));return words.join(" ")}function writeField(walk,element,role,through=element){if(through===
element&&isInWidget(element)&&element.matches(MAY_HAVE_WIDGET))return;const name=nameOf(element,role);const value=FIELD_ROLES.
has(role)||role==="listbox"?fieldText(element):"";const labelFollows=!name&&CHECKED_ROLES.has(role);if(labelFollows&&walk.
out.current.control)walk.out.end();const text=controlText(walk,element,role,{name,value,through,hint:!labelFollows});walk.
out.write(` ${text}`,{control:true});if(labelFollows)walk.out.gap=" \xB7 ";else walk.out.end();if(isEditor(element)&&!walk.
request.wordsOnly&&!isSecret(element))writeEditorsParts(walk,element)}function writeEditorsParts(walk,editor){const controls=editor.
querySelectorAll("input,select,textarea,[role=checkbox]");for(const control of[...controls].slice(0,OFFERED_REFS).filter(
isShown))writeField(walk,control,roleOf(control));const texts=walk.request.find&&walk.request.controlsOnly?document.createTreeWalker(
editor,NodeFilter.SHOW_TEXT):null;for(let node;node=texts?.nextNode();){const[holder,text]=[node.parentElement,squash(node.
textContent)];if(!holder||!isSought(walk,text)||!isShown(holder))continue;walk.out.write(` [${refMark(walk,holder)}] tex\
t ${quoted(text)}`,{control:true});walk.out.end()}}function isSought(walk,text){const{find,controlsOnly}=walk.request;return Boolean(
find&&controlsOnly&&squash(text).toLowerCase().includes(squash(find).toLowerCase()))&&walk.offeredRefs++<OFFERED_REFS}function holdsMore(content){
return content.some(line=>line.control||isFrameLine(line))}function wordsOf2(content){if(content.length===1&&content[0]&&
!content[0].alone)return content[0].text.trim();return content.map(line=>line.text.slice(headingMarkOf(line).length).trim()).
join(" ")}function writeLink(walk,element,content){if(holdsMore(content))return writeContainer(walk,element,"link",content);
let text=wordsOf2(content);if(!WORDY.test(text))text=nameOf(element,"link")||text;if(!text){const box=element.getBoundingClientRect();
if(!box.width&&!element.firstElementChild)return;text=walk.request.wordsOnly?"":`(${hintOf(element)||"link"})`}const mark=refMark(
walk,element);if(mark){const states=element.getAttributeNames().some(name=>name.startsWith("aria-"))?statesOf(element,"l\
ink"):[];text=`[${text}](${mark})${states.length?` (${states.join(", ")})`:""}`}const heading=headingMarkOf(content[0]);
if(heading)walk.out.append([{...ownLine(heading+text),control:true}]);else walk.out.write(text,{control:true})}function writePressable(walk,element,role,content){
const field=fieldsByWidget.get(element);if(field)return writeWidget(walk,element,field,content);if(isInWidget(element)&&
element.matches(MAY_HAVE_WIDGET))return;const shown=wordsOf2(content).replace(/!\[([^\]]*)\]/g,"$1");const structured=content.
length>1&&content.some(line=>line.alone);if(structured||shown.length>JOINED_LENGTH||holdsMore(content)){return writeContainer(
walk,element,role,content)}const isField=FIELD_ROLES.has(role);const ownWords=!isControlRole(role)&&WORDY.test(shown)&&!declaredNameOf(
element);const name=ownWords?fullerNameOf(element,shown)||shown:nameOf(element,isControlRole(role)?role:"clickable")||(isField?
"":shown);const bare=text=>text.toLowerCase().replace(/[^\p{L}\p{N}]/gu,"");const differs=!(bare(name).includes(bare(shown))||
shown===`${name} ${name}`);const value=isField?name&&shown.startsWith(`${name} \xB7 `)?shown.slice(name.length+3):shown:
differs?shown:"";walk.out.write(` ${controlText(walk,element,role,{name,value})} `,{control:true});if(role!=="clickable")
walk.out.end()}function fullerNameOf(element,shown){const cell=/^\d{1,2}$/.test(shown)?element.closest("[role=gridcell],\
td"):null;const name=cell&&squash(cell.textContent)===shown?declaredNameOf(cell)||squash(attributeOf(cell,"title")):"";return name.
includes(shown)?name:""}function writeWidget(walk,widget,field,content){const role=roleOf(field);const drawn=drawnLines(
widget);let[name,value]=[nameOf(field,role),drawn.join("\n")];if(role==="combobox")value=[...drawn.map(squash),fieldText(
field)].filter(Boolean).join(", ");else if(role==="slider")value=fieldText(field);else if(CHECKED_ROLES.has(role)&&!name)
[name,value]=[squash(value),""];walk.out.write(` ${controlText(walk,field,role,{name,value})}`,{control:true});walk.out.
append(content.filter(line=>line.control&&!line.text.includes(`${ID_CLOSE}] canvas`)))}function writeContainer(walk,element,role,content){
const declared=declaredNameOf(element);let name=content.some(line=>line.text.includes(declared))?"":declared;if(!name&&/^(?:tree|menu)item$/.
test(role)&&content[0]&&!holdsMore([content[0]])){name=wordsOf2(content.splice(0,1))}const text=controlText(walk,element,
role,{name,hint:false});const head={text:walk.request.wordsOnly?text:`${text}:`,prose:false,control:true};const[first]=content;
if(first&&content.length===1&&!isFrameLine(first)){const level=headingMarkOf(first);first.text=`${level}${head.text} ${first.
text.slice(level.length)}`;first.control=true;walk.out.append(content)}else{const lines=[head,...content];if(!role.startsWith(
"scrollable"))markItem(lines);walk.out.append(lines)}}function isSaidByControl(walk,label,control){if(walk.root!==document.
documentElement&&!walk.root.contains(control))return false;const declared=declaredNameOf(control);return!declared||declared.
includes(squash(spokenText(label,control,true)))}function namesNextField(element){const id=attributeOf(element,"id");if(!id||
element.firstElementChild)return false;return[element.nextElementSibling,element.previousElementSibling].some(sibling=>{
if(!sibling||!attributeOf(sibling,"aria-labelledby")?.split(/\s+/).includes(id))return false;return isControlRole(roleOf(
sibling))&&roleOf(sibling)!=="link"&&isShown(sibling)})}var DAY=String.raw`\d{4}([-/.])[0-3]?\d\1[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\2(?:\d{4}|\d\d)`;var IN_DIGITS=new RegExp(String.
raw`^(?:${DAY})(?:,?[ T]\d\d?(?::\d\d){1,2} ?(?:[ap]m)?)?$`,"i");var WITH_MONTH_NAME=/^(?:\p{L}{3,}\.? \d\d?,?|\d\d?\.? \p{L}{3,}\.?) \d{4}$/u;
var isDate=text=>IN_DIGITS.test(text.trim());var isDateWithMonthName=text=>WITH_MONTH_NAME.test(text.trim());function partsOf(text){
const plain2=text.replace(/(\d\d?)((?::\d\d){1,2}) ?([ap])m/i,(_,hour,rest2,half)=>`${hour%12+(/p/i.test(half)?12:0)}${rest2}`);
const parts2=plain2.match(/\d+|_|(?<!\p{L})(?:yy|mm|dd)+(?!\p{L})/giu)??[];return parts2.map(it=>it.replace(/^0(?=\d$)/,
""))}function isSamePart(one,other){const short=it=>it.replace(/^(?:19|20)0?(?=\d\d?$)/,"");return one===other||one.length===
4&&short(one)===other||other.length===4&&short(other)===one}function isSameDate(typed,held){const[meant,kept]=[partsOf(typed),
partsOf(held)];return(meant.length>kept.length?meant:kept).every((_,at)=>isSamePart(meant[at]??"0",kept[at]??"0"))}function isOtherDate(typed,held){
const areComparable=isDateWithMonthName(typed)?isDate(held)||isDateWithMonthName(held):isDate(typed)&&isDate(held);if(!areComparable)
return false;const unused=partsOf(held);return partsOf(typed).some(part=>{const at=unused.findIndex(it=>isSamePart(it,part));
if(at>=0)unused.splice(at,1);return at<0&&part!=="0"})}function controlOf(element){if(element instanceof HTMLLabelElement)return element.control??element;if(element instanceof
HTMLOptionElement)return element.closest("select")??element;if(element.matches("input,select,textarea,[role]"))return element;
const[only,other]=(shadowOf(element)??element).querySelectorAll("input:not([type=hidden]),select,textarea");return only&&
!other&&!(only instanceof HTMLSelectElement&&!isShown(only))?only:element}function formOf(element){const owner=element instanceof
HTMLFormElement?element:Reflect.get(element,"form");return owner instanceof HTMLFormElement?owner:lineageOf(element).find(
it=>it instanceof HTMLFormElement)??null}function isSubmitter(element){return(element instanceof HTMLButtonElement||element instanceof
HTMLInputElement)&&/^(submit|image)$/.test(element.type)&&element.form!==null}function submitterOf(form){return queryAll(
"button,input").find(it=>isSubmitter(it)&&it.form===form)}function amountsOf(text){const bare=text.replace(/[\s\p{Sc}%']/gu,"").replace("\u2212","-");if(bare.replace(/\D/g,"").length>
15||/^0\d/.test(bare))return[];return[/^-?(?:\d*|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d*)?$/.test(bare)?bare.replaceAll(",",
""):"",/^-?(?:\d*|\d{1,3}(?:\.\d{3})+)(?:,\d*)?$/.test(bare)?bare.replaceAll(".","").replace(",","."):""].flatMap(plain2=>/\d/.
test(plain2)?[Number(plain2)]:[])}function keepsTextElsewhere(field){if(editorOf(field))return isTerminal(field);return Boolean(
Reflect.get(field,"editContext"))||field instanceof HTMLTextAreaElement&&isConcealed(field)}function readBack(id,typed,whole){
const field=elementOf(id);const[now,textBefore]=[textIn(field),textsBefore.get(field)??""];const isUnechoed=isTerminal(field)&&
isConcealed(field)&&!now.includes(typed);if(isUnechoed||now===textBefore&&typed!==""&&keepsTextElsewhere(field))return{verdict:"\
unreadable",value:null};const suggests=isPlain(field)&&field.selectionEnd===now.length&&field.selectionStart===typed.length;
if(suggests&&typed!==""&&now.startsWith(typed)&&now!==textBefore)return{verdict:"exact",value:null};const holds=form=>whole?
form(now)===form(typed):form(now).includes(form(typed))&&(now!==textBefore||typed==="");const spaced=text=>isPlain(field)&&
!editorOf(field)?text.replace(/\r\n?/g,"\n"):text.replace(/[\s\u200b\ufeff]+/g," ").trim();const layout=/\p{L}/u.test(typed)&&
/[^\p{L}\p{N}\s-]/u.test(typed)?/\s/g:/[^\p{L}\p{N}]/gu;const essence=text=>text.toLowerCase().replace(layout,"");const local=text=>essence(
text.replace(/^\+\d{1,3}(?=[ (-])/,""));const alone=whole||!WORDY.test(textBefore)||amountsOf(textBefore).includes(0);const[
meant,held]=alone?[amountsOf(typed),amountsOf(now)]:[[],[]];const isPadded=alone&&/^\d+$/.test(typed)&&(now.replace(/^0+(?=\d)/,
"")===typed||typed.length===2&&typed===`0${now}`);const numbers=text=>String(text.match(/\d+|\p{L}+/gu)?.map(it=>Number(
it)||it.toLowerCase()));if(isSegment(field)&&[now,field.ariaValueNow??""].some(it=>numbers(it)===numbers(typed)))return{
verdict:"exact",value:null};const isSame=()=>{if(meant.length>0&&held.length>0)return meant.some(amount=>held.includes(amount));
if(alone&&isDate(typed)&&/\d\D+\d/.test(now))return isSameDate(typed,now);if(alone&&isDateWithMonthName(typed)&&numbers(
now)===numbers(typed))return true;return isPadded||essence(typed)!==""&&(holds(essence)||holds(local))};const isReformatted=isSame()&&
(whole||now!==textBefore);const lost=()=>showsBeside(field,typed,now)?"beside":now===textBefore?"refused":"altered";const hasWords=holds(
spaced)&&(textBefore!==""||editorOf(field)!==null||spaced(now)===spaced(typed));const lined=text=>legible(text).replace(
/[^\S\n]+$/gm,"").replaceAll("\xA0"," ").trim();const verdict=hasWords&&(isPlain(field)||holds(lined))?"exact":hasWords||
isReformatted?"reformatted":lost();return{verdict,value:isSecret(field)?null:now.slice(0,1e3)}}var leftField=null;var startingField=null;var entered=null;function noteDeparture(event){const field=focusedElement();if(!event.
isTrusted||!isTypedInput(field))return;if(event instanceof KeyboardEvent){entered=event.key==="Enter"?{field,text:field.
value,key:event}:null;return}const pressed2=event.composedPath().filter(it=>it instanceof Element);const leaves=!pressed2.
includes(field)&&pressed2.some(it=>isSubmitter(it)||takesText(it));if(leaves&&field===startingField)leftField??={field,text:field.
value}}function noteLeaving(event){if(event.type==="blur"&&entered?.key.eventPhase&&event.composedPath()[0]===entered.field)
leftField??=entered;const focused2=focusedElement();const field=event.type==="change"&&isTypedInput(focused2)?focused2:startingField;
const target=event.composedPath()[0];const isOwn=field!==null&&target instanceof Element&&lineageOf(field).includes(target);
if(event.isTrusted&&isOwn&&leftField?.field!==field&&!changedOnLeaving())leftField={field,text:field.value}}function isTypedInput(element){
return element instanceof HTMLInputElement&&textsBefore.has(element)&&!isSecret(element)}function changedOnLeaving(){if(!leftField?.
field.isConnected)return null;const[before,now]=[amountsOf(leftField.text),amountsOf(leftField.field.value)];const isOtherAmount=before.
length>0&&now.length>0&&!now.some(amount=>before.includes(amount));return isOtherAmount||isOtherDate(leftField.text,leftField.
field.value)||lostItsText(leftField)?leftField:null}function lostItsText({field,text}){return Boolean(field.name)&&isGoneFrom(
field.form?.textContent,{field,text})}function isGoneFrom(formText,{field,text}){const word=(isDate(text)?text.trim():/[\p{L}\p{N}]+/u.
exec(text)?.[0])?.toLowerCase();if(!word||typeof formText!=="string"||WORDY.test(field.value)||holdsFocus(field))return false;
return![formText,...queryAll("input,textarea").map(fieldText)].some(it=>it.toLowerCase().includes(word))}function watchLeaving(isOn){
const focused2=isOn?focusedElement():null;[startingField,leftField,entered]=[isTypedInput(focused2)?focused2:null,null,null];
const set=isOn?addEventListener:removeEventListener;for(const type of["pointerdown","keydown"])set(type,noteDeparture,true);
for(const type of["change","blur"])set(type,noteLeaving,true)}var CONTROLS="input,select,textarea,[role=combobox],[aria-haspopup]";var HAS_LIST="[aria-autocomplete]:not([aria-autocom\
plete=none]),[role=combobox],[role=combobox] *";var DEEPEST_FIELD=7;var standIns=new Map;var sentBy=control=>control instanceof
HTMLSelectElement?[...control.selectedOptions].map(it=>it.text).join():control.value;function isHiddenControl(element){if(element instanceof
HTMLInputElement&&element.type==="hidden")return element.value==="";const takesText2=element instanceof HTMLSelectElement||
element instanceof HTMLInputElement&&/^(?:text|email|url)$/.test(element.type);return takesText2&&isConcealed(element)}function hiddenControlOf(field){
for(const box of lineageOf(field).slice(1,1+DEEPEST_FIELD)){if(box instanceof HTMLFormElement)break;const[only,other]=[...box.
querySelectorAll(CONTROLS)].filter(it=>!it.contains(field));if(only)return!other&&isHiddenControl(only)?only:null}return null}
function replacedListOf(field){const before=field.labels?.length?[]:lineageOf(field).slice(1,4).map(box=>box.previousElementSibling);
return before.filter(it=>it instanceof HTMLSelectElement).find(it=>it.form===field.form&&!it.checkVisibility())}function openerOf(field){
const list=field.getAttribute("aria-controls");return list?queryAll("[role=combobox]").find(it=>it!==field&&it.getAttribute(
"aria-controls")===list):void 0}function controlBehind(field){if(field.form)return(field.matches(HAS_LIST)?hiddenControlOf(
field):null)??replacedListOf(field);const opener=openerOf(field);return opener&&hiddenControlOf(opener)}function noteKey(event){
const field=event.composedPath()[0];const standIn=standIns.get(field);if(!standIn||!event.isTrusted)return;standIn.wasTold=
false;if(event.type==="input")Object.assign(standIn,{typed:field.value,sent:sentBy(standIn.control)})}for(const type of[
"keydown","input"])addEventListener(type,noteKey,true);function noteStandIn(field){for(const[it,{control:control2,sent}]of standIns)
if(!it.isConnected||!control2.isConnected||sentBy(control2)!==sent)standIns.delete(it);if(!(field instanceof HTMLInputElement||
field instanceof HTMLTextAreaElement))return;const control=!standIns.has(field)&&!field.name?controlBehind(field):null;if(control)
standIns.set(field,{control,sent:sentBy(control),shown:field.value,typed:"",wasTold:false})}var offersChoices=field=>field.
matches(HAS_LIST)||standIns.has(field);function findUntakenText(form){for(const[field,standIn]of standIns){const{control,
sent,shown,typed:text,wasTold}=standIn;if(wasTold||control.form!==form||!control.isConnected||sentBy(control)!==sent)continue;
if(sent.toLowerCase().includes(text.trim().toLowerCase()))continue;const isGone=()=>control instanceof HTMLSelectElement||
isGoneFrom(form.innerText,{field,text});if((!field.value||field.value===shown)&&!isGone())continue;standIn.wasTold=true;
return{field,text}}return null}var MOST_EDITED=1e3;var SENT_WITHIN_MS=2e3;var editedFields=new Map;var requests=new PerformanceObserver(list=>noteRequests(
list.getEntries()));function noteRequests(entries2){const starts=entries2.filter(it=>/fetch|xmlhttprequest/.test(Reflect.
get(it,"initiatorType"))).map(it=>it.startTime);for(const submit of editedFields.values()){if(submit)submit.wasFollowed||=
starts.some(at=>at>=submit.event.timeStamp&&at<submit.event.timeStamp+SENT_WITHIN_MS)}}function noteEdit(field){if(!(field instanceof
Element))return;if(editedFields.size>=MOST_EDITED){for(const it of editedFields.keys())if(!it.isConnected)editedFields.delete(
it)}if(editedFields.size<MOST_EDITED)editedFields.set(field,null)}for(const type of["keydown","beforeinput","input","pas\
te"]){addEventListener(type,event=>{const field=event.composedPath()[0];const isText=!(event instanceof KeyboardEvent)||
event.key.length===1&&field instanceof Element&&takesText(field);if(isText&&(event.isTrusted||type==="paste"))noteEdit(field)},
true)}addEventListener("submit",event=>{const submit={event,address:location.href,wasFollowed:false};requests.observe({type:"\
resource"});for(const field of editedFields.keys())if(Reflect.get(field,"form")===event.target)editedFields.set(field,submit)},
true);function holdsEdit(field){const isChoice=field instanceof HTMLSelectElement||field instanceof HTMLInputElement&&/^(checkbox|radio|range|color)$/.
test(field.type);if(isChoice)return field.form!==null;if(field instanceof HTMLInputElement||field instanceof HTMLTextAreaElement){
return field.value!==""||field instanceof HTMLTextAreaElement&&field.checkVisibility()&&isConcealed(field)}return!(field instanceof
HTMLElement&&field.isContentEditable)||field.innerText.trim()!==""}function wasSent({event,address,wasFollowed}){return!event.
defaultPrevented||address!==location.href||wasFollowed}function hasUnsentTyping(){noteRequests(requests.takeRecords());return[
...editedFields].some(([field,submit])=>field.isConnected&&holdsEdit(field)&&!(submit&&wasSent(submit)))}var VALUE_EXAMPLES=new Map([["date","2031-12-24"],["time","18:30"],["datetime-local","2031-12-24T18:30"],["month","2031-\
12"],["week","2031-W52"],["color","#ff8800"],["range","5"]]);function fieldsIn(element){const shadow=shadowOf(element);const within2=[
...element.querySelectorAll("*"),...(shadow?allRoots(shadow):[]).flatMap(it=>[...it.querySelectorAll("*")])];return within2.
filter(takesText).filter(it=>!it.parentElement?.isContentEditable&&isRendered(it))}function fieldFor(element){const own=element instanceof
HTMLLabelElement?element.control??element:element;if(takesText(own)){if(isPlain(own))return own;return lineageOf(own).filter(
takesText).find(it=>!it.parentElement?.isContentEditable)??own}const[only,other]=fieldsIn(element);return only&&!other?only:
null}function textIn(field){const boxes=boxesTypedInto.get(field);if(boxes?.length)return boxes.map(box=>isPlain(box)?box.
value:box.textContent).join(isSegment(field)?" ":"");const editor=editorOf(field);if(editor)return drawnLines(editor).join(
"\n");return isPlain(field)?field.value:editedText(field)}function fieldGrade(field,hit){if(hitGrade(field,hit)>0)return 2;
const lineage=lineageOf(hit);const widget=lineageOf(field).slice(1,4).find(it=>lineage.includes(it));if(!widget||widget.
matches("html,body,form,main"))return 0;const layered=lineage.slice(0,lineage.indexOf(widget)).some(it=>getComputedStyle(
it).position==="fixed");return!layered&&fieldsIn(widget).length===1?2:0}function aimField(id,align){const element=currentElement(
id);const field=fieldFor(element);if(!field){return{identity:describe(element),not:element instanceof HTMLSelectElement?
"listTakesNoText":"takesNoText"}}const about={id:idOf(field),identity:describe(field)};if(isDisabled(field))return{...about,
not:"disabled"};if(field.matches("[readonly],[aria-readonly=true]"))return{...about,not:"readOnly"};const sizeless=isRendered(
field)&&boxesOf(field).length===0;const shown=widgetOf(field)||sizeless&&lineageOf(field).slice(1,4).find(it=>boxesOf(it).
length>0)||field;return{...about,...findPoint(shown,align,hit=>fieldGrade(field,hit))}}var textsBefore=new WeakMap;var boxesTypedInto=new WeakMap;
function holdsOneLetter(box){if(box.maxLength===1||box.getAttribute("size")==="1"&&box.offsetWidth<100)return takesText(
box);return box.autocomplete==="one-time-code"&&box.offsetWidth<box.offsetHeight*2.5}function codeBoxesFrom(field){if(!(field instanceof
HTMLInputElement)||!holdsOneLetter(field))return[];const rows=lineageOf(field).slice(1,5).map(it=>[...it.querySelectorAll(
"input")].filter(box=>holdsOneLetter(box)&&isRendered(box)));const row=rows.reduce((longest,it)=>it.length>longest.length&&
it.length<=16?it:longest,[]);return row.length>=3&&row.at(-1)!==field?row.slice(row.indexOf(field)):[]}function isSegment(field){
return field.matches("[role=spinbutton][contenteditable]")}function segmentsFrom(field,letters){const roomOf=it=>isSegment(
it)?4:it instanceof HTMLInputElement&&it.maxLength>1&&it.maxLength<=5?it.maxLength:0;if(!roomOf(field)||letters<=roomOf(
field))return[];const{top:top2}=field.getBoundingClientRect();const isPart=it=>roomOf(it)>0&&Math.abs(it.getBoundingClientRect().
top-top2)<4;const row=lineageOf(field).slice(1,4).map(fieldsIn).find(it=>it.length>1&&it.every(isPart))??[];return row.slice(
row.findIndex(it=>it===field))}function enterField(id,where,letters){const field=elementOf(id);const hadSelection=holdsFocus(
field)&&getSelection()?.type==="Range";const boxes=letters>1?codeBoxesFrom(field):[];const segments=segmentsFrom(field,letters);
boxesTypedInto.set(field,boxes.length?boxes:segments);guardTyping(field,boxes.length?boxes:segments,boxes.length>0);const obstacle=takeFocus();
if(obstacle)return obstacle;const textBefore=textIn(field);textsBefore.set(field,textBefore);noteWordsBeside(field);noteStandIn(
field);if(boxes.length){boxes.forEach(box=>box.setSelectionRange(0,1));boxes[0]?.select();return{kind:"line",placed:true,
empty:true,secret:isSecret(field)}}if(isSegment(field)&&letters>0)return{kind:"line",placed:true,empty:true};const example=field instanceof
HTMLInputElement?VALUE_EXAMPLES.get(field.type):void 0;if(example)return{kind:"value",example};const moves=where==="all"||
where==="end"&&!hadSelection;if(isTerminal(field)&&isConcealed(field))return{kind:"lines",placed:true,empty:true};if(!isPlain(
field)||editorOf(field))return{kind:"rich",placed:!moves};const blank=/^[^\p{L}_]*(?=_[^\p{L}\p{N}]*_[^\p{L}\p{N}]*$)/u.
exec(textBefore.slice(0,100))?.[0].length;expectEmptying(where==="all"&&textBefore!==""&&field instanceof HTMLInputElement?
field:null);if(where==="all")field.select();else if(moves&&blank!==void 0&&field.selectionStart!==null)field.setSelectionRange(
blank,blank);else if(moves)getSelection()?.modify("move","forward","documentboundary");const inLightTree=lineageOf(field).
every(it=>it.getRootNode()===document);const kind=field instanceof HTMLInputElement?"line":"lines";return{kind,placed:true,
empty:textBefore==="",inLightTree,secret:isSecret(field),offersChoices:offersChoices(field)}}async function offerPaste(id,text){
const field=elementOf(id);if(!field.isContentEditable&&field.ariaMultiLine!=="true")return false;await nextFrame();const clipboardData=new DataTransfer;
clipboardData.setData("text/plain",text);const before=textIn(field);const markup=/^\n?\S+(?:[ \n]\S+)*$/.test(text)?linesAsMarkup(
field,text.split("\n")):null;if(markup)clipboardData.setData("text/html",`<meta charset="utf-8">${markup}`);const init={
clipboardData,bubbles:true,cancelable:true,composed:true};if(!field.dispatchEvent(new ClipboardEvent("paste",init)))return true;
const bin=focusedElement();const isBin=bin!==null&&!holdsFocus(field)&&takesText(bin)&&isConcealed(bin);const taken=isBin&&
document.execCommand("insertText",false,text);await new Promise(resolve=>setTimeout(resolve));if(!taken)await nextFrame();
return taken||textIn(field)!==before}function linesAsMarkup(editor,lines){const blocks=tag=>lines.map(textContent=>Object.
assign(document.createElement(tag),{textContent}).outerHTML).join("");const item=lineageOf(getSelection()?.anchorNode??null).
find(it=>it.localName==="li"&&editor.contains(it));const list=item?.parentElement?.localName==="ol"&&getComputedStyle(item).
listStyleType!=="none"?"ol":"ul";if(item)return item.textContent?.trim()?null:`<${list}>${blocks("li")}</${list}>`;return editor.
querySelector(":scope > p")&&(lines[0]===""||!textIn(editor).trim())?blocks("p"):null}function setValue(id,value){const field=elementOf(
id);const trial=Object.assign(document.createElement("input"),{type:field.type,value});const unread=field.type==="range"?
!Number.isFinite(parseFloat(value)):value!==""&&trial.value==="";if(unread||field.type==="color"&&trial.value==="#000000"&&
!/^(#0+|black)$/i.test(value))return false;const before=field.value;field.value=value;if(field.type!=="range"||field.value!==
before)announceChange(field);return true}function approachValue(id,value){const field=elementOf(id);if(field.type!=="ran\
ge"||field.step==="any"||!Number.isFinite(Number(value||NaN)))return null;const trial=document.createElement("input");for(const name of[
"type","min","max","step","value"])trial.setAttribute(name,field.getAttribute(name)??"");trial.value=value;const gap=trial.
valueAsNumber-field.valueAsNumber;if(gap===0)return null;trial.stepDown(Math.sign(gap));if(trial.value!==field.value){field.
value=trial.value;field.dispatchEvent(new Event("input",{bubbles:true,composed:true}))}return gap>0?"ArrowUp":"ArrowDown"}
function announceChange(field){noteEdit(field);field.dispatchEvent(new Event("input",{bubbles:true,composed:true}));field.
dispatchEvent(new Event("change",{bubbles:true}))}function commitField(id){const field=elementOf(id);if(holdsFocus(field))
focusedElement().blur()}function refocusField(id){if(focusedElement()===document.body)elementOf(id).focus({preventScroll:true})}
function isUnderPopupOf(filledId,nextId){const[filled,next]=[elementsById.get(filledId)?.deref(),elementOf(nextId)];if(!filled||
lineageOf(filled).some(it=>isLike(it,DIALOGS)))return false;const points=pointsIn(surfacesOf(next).flatMap(boxesOf));if(!points[0]||
points.some(point=>hitGrade(next,elementAt(point))>0))return false;const floats=it=>/absolute|fixed/.test(getComputedStyle(
it).position);const popup=lineageOf(elementAt(points[0])).findLast(it=>floats(it)&&!it.contains(next));if(!popup)return false;
const[own,box]=[filled.getBoundingClientRect(),popup.getBoundingClientRect()];const gap=Math.max(box.top-own.bottom,own.
top-box.bottom);return gap>-8&&gap<32&&box.left<own.right&&box.right>own.left}var placing=null;function bringOut(element){if(!isReadersButton(element))return;putBack();const{x,y}=element.getBoundingClientRect();
const out={translate:`${12-x}px ${12-y}px`,scale:"20",zIndex:"2147483647",clip:"auto",clipPath:"none"};placing=element.animate(
[out,out],{duration:3e4})}function putBack(){placing?.cancel();placing=null}var TAKES_CLICKS="a[href],button,input,select,textarea,summary,iframe,[onclick],[role=button],[role=link],[role=checkbox\
],[role=radio],[role=switch],[role=menuitem],[role=tab],[role=option]";var AIM_FRACTIONS=[.5,.25,.75,.06,.94];function named2(element){
return{id:idOf(element),identity:describe(element)}}function elementAt({x,y}){let hit=document.elementFromPoint(x,y);for(let inner;hit&&
(inner=shadowOf(hit)?.elementFromPoint(x,y))&&inner!==hit;hit=inner){if(inner.getRootNode()!==shadowOf(hit))break}return hit}
function surfacesOf(element){const widget=widgetOf(element);if(widget)return[element,widget];if(element instanceof HTMLButtonElement&&
/^(?:switch|checkbox|radio)$/.test(element.role??""))return[element,...element.labels];if(!(element instanceof HTMLInputElement)||
!/^(checkbox|radio|file)$/.test(element.type))return[element];return[element,...element.labels??[]]}function hitGrade(element,hit){
const lineage=lineageOf(hit);const surfaces=surfacesOf(element);const depth=lineage.findIndex(it=>surfaces.includes(it));
if(depth>=0){const isItself=it=>element.matches("[role^=menuitem],[role=option],[role=tab]")&&/\S/.test(it.textContent??
"")&&it.textContent?.trim()===element.textContent?.trim();if(!lineage.slice(0,depth).some(it=>it.matches(TAKES_CLICKS)&&
!isItself(it)))return 2;const isOther=element instanceof HTMLLabelElement&&element.control!==null&&!lineage.includes(element.
control);return lineage[depth]===element&&!isOther?1:0}const around=lineageOf(element).slice(1);if(isDrawnByHost(element,
lineage))return 2;if(!hit||!around.includes(hit))return 0;if(getComputedStyle(element).pointerEvents==="none"){return!element.
matches(TAKES_CLICKS)&&hit===around.find(it=>it.matches(TAKES_CLICKS))?2:0}const slotted=[...element.querySelectorAll("s\
lot")].some(slot=>slot.assignedNodes().length>0);return slotted&&shadowOf(hit)===element.getRootNode()?2:0}function isDrawnByHost(element,lineage){
const root=element.getRootNode();if(!(root instanceof ShadowRoot)||!element.matches(TAKES_CLICKS)||root.querySelectorAll(
TAKES_CLICKS).length>1)return false;const depth=lineage.indexOf(root.host);const isOwn=it=>it.getRootNode()===root&&!it.
matches(TAKES_CLICKS)&&getComputedStyle(it).position!=="fixed";return depth>=0&&lineage.slice(0,depth).every(isOwn)}function boxesOf(element){
if(element instanceof HTMLAreaElement)return areaBoxes(element);const solid=boxes=>[...boxes].filter(it=>it.width>0&&it.
height>0);const own=solid(element.getClientRects());if(own.length>0)return isRendered(element)?own:[];const contents=document.
createRange();contents.selectNodeContents(element);return getComputedStyle(element).visibility==="visible"?solid(contents.
getClientRects()):[]}function areaBoxes(area){const map=CSS.escape(`#${area.closest("map")?.name}`);const image=queryAll(
`img[usemap=${map}]`).find(isRendered)?.getBoundingClientRect();if(!image)return[];let corners=area.coords.split(/[\s,]+/).
map(Number);const[x=0,y=0,radius=0]=corners;if(/^circ/i.test(area.shape))corners=[x-radius,y-radius,x+radius,y+radius];if(corners.
length<4)return[image];const[xs=[],ys=[]]=[0,1].map(axis=>corners.filter((_,at)=>at%2===axis));const[left,top2]=[Math.min(
...xs),Math.min(...ys)];return[new DOMRect(image.x+left,image.y+top2,Math.max(...xs)-left,Math.max(...ys)-top2)]}function pointsIn(boxes){
return boxes.slice(0,8).flatMap(box=>{const[left,top2]=[Math.max(box.left,0),Math.max(box.top,0)];const[width,height]=[Math.
min(box.right,innerWidth)-left,Math.min(box.bottom,innerHeight)-top2];if(width<=0||height<=0)return[];return AIM_FRACTIONS.
flatMap(fy=>AIM_FRACTIONS.map(fx=>({x:left+width*fx,y:top2+height*fy})))})}function pointsAtEnds(label){const[box]=boxesOf(
label);if(!box)return[];const steps=[8,3,14,-8,-14,-20,-28];return steps.flatMap(step=>[box.left+step,box.right-step].map(
x=>({x,y:box.top+Math.min(box.height/2,10)})))}function coveredBy(hit){if(!hit)return{not:"outsideViewport"};const lineage=lineageOf(
hit);const layer=lineage.find(it=>it.matches("dialog,[role=dialog],[role=alertdialog]"));const modal=hit===document.documentElement?
document.querySelector("dialog:modal"):null;return{not:"covered",cover:named2(modal??layer??lineage.find(it=>it.matches(
TAKES_CLICKS))??hit)}}function findPoint(element,align,grade=hit=>hitGrade(element,hit)){const surfaces=surfacesOf(element).
filter(it=>boxesOf(it).length>0);const surface=surfaces.at(-1);if(!surface)return{not:"hidden"};const points=()=>pointsIn(
surfaces.flatMap(boxesOf));if(align!=="none"&&(align||points().length===0)){const boxed=lineageOf(surface).find(it=>it.getClientRects().
length>0);boxed?.scrollIntoView({block:align??"center",inline:align??"center",behavior:"instant"})}const tried=points();
const best=tried.find(it=>grade(elementAt(it))===2)??tried.find(it=>grade(elementAt(it))===1);const point=best??surfaces.
filter(it=>it instanceof HTMLLabelElement).flatMap(pointsAtEnds).find(it=>grade(elementAt(it))===2);if(point)return point;
const hit=tried[0]?elementAt(tried[0]):null;if(!hit||!lineageOf(element).includes(hit)||document.querySelector("dialog:m\
odal"))return coveredBy(hit);return{not:"unhittable"}}function findOffset(element,align,offset){if(boxesOf(element).length===
0)return{not:"hidden"};const{width,height}=element.getBoundingClientRect();if(offset.x<0||offset.y<0||offset.x>=width||offset.
y>=height){return{not:"offsetOutside",width:Math.round(width),height:Math.round(height)}}const point=()=>{const{x,y}=element.
getBoundingClientRect();return{x:x+offset.x,y:y+offset.y}};const isHit=()=>hitGrade(element,elementAt(point()))>0;if(align!==
"none"&&!isHit()){element.scrollIntoView({block:"nearest",inline:"nearest",behavior:"instant"});for(const around of lineageOf(
element).slice(1)){if(isHit())break;const box=around===document.scrollingElement?new DOMRect(0,0,innerWidth,innerHeight):
around.getBoundingClientRect();const{x,y}=point();around.scrollBy({left:x-box.x-box.width/2,top:y-box.y-box.height/2,behavior:"\
instant"})}}return isHit()?point():coveredBy(elementAt(point()))}var lastAim=null;function noteHoverFrame(){if(lastAim)lastAim.
frame??=nextFrame()}function nextFrame(){if(!runsScripts())return Promise.resolve();return new Promise(resolve=>{requestAnimationFrame(
()=>resolve());setTimeout(resolve,100)})}function aim(id,align,mustBeEnabled,offset){const element=currentElement(id);const identity=describe(
element);if(element instanceof HTMLOptionElement&&boxesOf(element).length===0){return{identity,not:"inClosedList"}}if(mustBeEnabled&&
isDisabled(element))return{identity,not:"disabled"};bringOut(element);const place=offset?findOffset(element,align,offset):
findPoint(element,align);const found=offset||"not"in place?place:pastMiddle(element,place);const glides=lineageOf(element).
some(it=>Element.prototype.getAnimations.call(it).length>0);lastAim={element,words:wordsAround(element),box:element.getBoundingClientRect(),
frame:glides?nextFrame():null};addEventListener("pointermove",noteHoverFrame,{capture:true,once:true,passive:true});const focused2=focusedElement();
const leavesField=focused2!==null&&textsBefore.has(focused2)&&!lineageOf(element).includes(focused2);return{identity,leavesField,
...found}}function passToCopyAt(point){if(!lastAim)return null;const{element,words,box}=lastAim;if(element.isConnected)return element;
const isCopy=it=>{const now=it.getBoundingClientRect();return it.localName===element.localName&&Math.hypot(now.x-box.x,now.
y-box.y)<4&&wordsAround(it)===words};const copy=lineageOf(elementAt(point),8).find(isCopy);if(copy)handOver(element,lastAim.
element=copy);return copy??null}async function confirmAim(id,point,pressing){await(lastAim?.frame??nextFrame());passToCopyAt(
point);const element=currentElement(id);const[then,now]=[lastAim?.box,element.getBoundingClientRect()];const drift=then?
Math.hypot(now.left+now.right-then.left-then.right,now.top+now.bottom-then.top-then.bottom)/2:0;const hit=elementAt(point);
if(pressing&&drift>=.5)return{not:"moving"};if(pressing&&hitGrade(element,hit)===0)return coveredBy(hit);if(pressing&&isDisabled(
element))return{not:"disabled"};if(window!==top&&!document.documentElement.matches(":root:hover"))return{not:"noPointerE\
vents"};if(pressing)guardPointer(()=>element.isConnected?element:passToCopyAt(point)??element);return null}function whatIsAt(point){
const hit=elementAt(point);const element=lineageOf(hit).find(it=>it.matches(TAKES_CLICKS))??hit;return element&&named2(element)}
function exists(id){return{identity:describe(currentElement(id)),x:0,y:0}}function nameById(id){return describe(elementOf(
id))}function reveal(id){const element=currentElement(id);const found=findPoint(element,"center");return{identity:describe(
element),..."not"in found&&!found.cover?found:{x:0,y:0}}}function viewportSize(){return[innerWidth,innerHeight]}var offeredClip=null;var copiedClip=null;function selectsSecret(){const focused2=focusedElement();const anchor=getSelection()?.
anchorNode??null;return[...focused2?[focused2]:[],...lineageOf(anchor)].some(isSecret)}function selectedClip(){const selection=getSelection();
const holder=document.createElement("div");if(selection?.rangeCount)holder.append(selection.getRangeAt(0).cloneContents());
for(const field of holder.querySelectorAll("input,textarea,script,style"))field.remove();return{text:String(selection??""),
html:holder.innerHTML}}early.clipboard=event=>{const target=focusedElement()??event.target;const clipboardData=new DataTransfer;
if(event.type==="paste"){if(!offeredClip)return;clipboardData.setData("text/plain",offeredClip.text);if(offeredClip.html)
clipboardData.setData("text/html",offeredClip.html)}else if(selectsSecret()){copiedClip="secret";return}const init={clipboardData,
bubbles:true,cancelable:true,composed:true};const within2=event.target instanceof Node&&lineageOf(event.target).includes(
target);const handled=!(within2?event.target:target)?.dispatchEvent(new ClipboardEvent(event.type,init));const given={text:clipboardData.
getData("text/plain"),html:clipboardData.getData("text/html")};if(event.type==="paste"){if(!handled)document.execCommand(
"insertText",false,given.text);return}const clip=handled?given:selectedClip();if(clip.text)copiedClip=clip;if(event.type===
"cut"&&!handled&&clip.text)document.execCommand("delete")};function offerClip(clip){early.listen();offeredClip=clip;copiedClip=
null}function takeClip(){const clip=copiedClip;copiedClip=null;if(clip==="secret"||!clip)return clip;return{text:clip.text.
slice(0,1e6),html:clip.html.length>1e6?"":clip.html}}early.mayDrag=event=>!selectsSecret()&&!event.composedPath().some(it=>it instanceof
Element&&isSecret(it));var lastOver=null;var watching=new AbortController;function waysToGiveFiles(id){const element=currentElement(id);if(takesDrops(
element))return["drop","click"];if(/\b(?:drop|drag)\b/i.test(element.textContent?.slice(0,300)??""))return["drop","click"];
if(element.matches(TAKES_CLICKS)&&!element.matches("textarea"))return["click"];return isListenedTo(element)||getComputedStyle(
element).cursor==="pointer"?["click","drop"]:["drop","click"]}function keepFromBrowser(event){const prevent=()=>(event.cancelBubble||
event.currentTarget===window)&&event.preventDefault();const path=[...lineageOf(event.composedPath()[0]),document,window];
for(const node of path)node.addEventListener("drop",prevent,{signal:watching.signal})}function watchDrop(){stopWatchingDrop();
const options={capture:true,signal:watching.signal};addEventListener("dragover",event=>lastOver=event,options);addEventListener(
"drop",keepFromBrowser,options)}function stopWatchingDrop(){watching.abort();[lastOver,watching]=[null,new AbortController]}
function acceptsDrop(){const target=lastOver?.composedPath()[0]??lastOver?.target;return Boolean(lastOver?.defaultPrevented)||
target instanceof HTMLElement&&target.isContentEditable}function fileInputFor(id){const element=currentElement(id);const isFileInput=it=>it instanceof HTMLInputElement&&it.type===
"file";const inside=[shadowOf(element),element].flatMap(it=>[...it?.querySelectorAll("input")??[]]);const[only,other]=inside.
filter(isFileInput);const labelled=Element.prototype.closest.call(element,"label");const candidates=[element,labelled instanceof
HTMLLabelElement?labelled.control:null,other?null:only];const input=candidates.find(it=>isFileInput(it??null));return input?
{...named2(input),disabled:isDisabled(input)}:null}function trialInput(){return Object.assign(document.createElementNS("\
http://www.w3.org/1999/xhtml","input"),{type:"file",multiple:true})}function readableSizes(input){return Promise.all([...input.
files??[]].map(file=>(file.size>0?file.slice(-1):file).arrayBuffer().then(()=>file.size,()=>null)))}var downloadRequest=null;
Reflect.get(globalThis,"navigation")?.addEventListener("navigate",event=>{if(typeof Reflect.get(event,"downloadRequest")===
"string")downloadRequest={event,at:performance.now()}});function askedForDownload(withinMs){return downloadRequest!==null&&
performance.now()-downloadRequest.at<=withinMs&&!downloadRequest.event.defaultPrevented}var SHAPING=/^(opacity|visibility|transform|translate|scale|(max)?(height|width)|top|left|right|bottom)$/i;var earlierAnimations=new WeakSet;
var STEP_GAP_MS=150;var STEP_TIMER_MS=15;var reshaped=new Map;var restless=new WeakSet;var stepWatcher=new MutationObserver(
records=>{const shapeOf=style=>(style??"").split(/\s*;\s*/).filter(it=>SHAPING.test(it.replace(/-|:.*/g,""))).join();const changed=records.
slice(0,200).flatMap(({target,oldValue})=>target instanceof HTMLElement&&shapeOf(oldValue)!==shapeOf(attributeOf(target,
"style"))?[target]:[]);for(const element of new Set(changed)){const steps=(reshaped.get(element)?.steps??0)+1;if(!restless.
has(element)&&(steps>1||reshaped.size<200))reshaped.set(element,{steps,last:performance.now()})}});function noteAnimations(){
earlierAnimations=new WeakSet(document.getAnimations());stepWatcher.observe(document,{subtree:true,attributeFilter:["sty\
le"],attributeOldValue:true})}function forgetAnimations(){stepWatcher.disconnect();reshaped.clear()}function movesContent(element){
if(!element.textContent?.trim())return element.matches("img,canvas,:has(img,canvas)")&&!element.parentElement?.closest(TAKES_CLICKS);
return!element.closest(TAKES_CLICKS)||getComputedStyle(element).position==="fixed"}async function finishSteps(mostMs){const giveUp=performance.
now()+mostMs;let since=performance.now()-STEP_GAP_MS;const moving=()=>[...reshaped].filter(([it,{steps,last}])=>steps>1&&
last>since&&movesContent(it));if(moving().length===0)return false;while(moving().length>0&&performance.now()<giveUp){since=
performance.now();await nextFrame();await Promise.all([nextFrame(),new Promise(resolve=>setTimeout(resolve,STEP_TIMER_MS))])}
if(mostMs>0)moving().forEach(([element])=>restless.add(element));reshaped.clear();return true}async function finishAnimations(mostMs){
const shaping=document.getAnimations().filter(animation=>{const{effect}=animation;if(earlierAnimations.has(animation)||!(effect instanceof
KeyframeEffect)||effect.pseudoElement)return false;earlierAnimations.add(animation);if(!effect.target||!movesContent(effect.
target))return false;const shapes=effect.getKeyframes().some(frame=>Object.keys(frame).some(key=>SHAPING.test(key)));return shapes&&
animation.playState==="running"&&Number(effect.getComputedTiming().endTime)<=mostMs});const ended=Promise.allSettled(shaping.
map(animation=>animation.finished));if(shaping.length>0)await Promise.race([ended,new Promise(resolve=>setTimeout(resolve,
mostMs))]);return shaping.length>0}async function stillFrames(count){const giveUp=performance.now()+1e3;let still=0;const moved=()=>void(still=
-1);addEventListener("scroll",moved,{capture:true,passive:true});for(;still<count&&performance.now()<giveUp;still++)await nextFrame();
removeEventListener("scroll",moved,true)}var QUIET_MS=250;var LONGEST_UNREST_MS=1e3;var unrest=null;var unrestWatcher=new MutationObserver(()=>{if(unrest)unrest.
changed=performance.now()});function forgetUnrest(){unrest=null;unrestWatcher.disconnect()}async function rest(patienceMs){
if(!runsScripts())return{nextMs:null,requested:[]};if(!unrest)unrestWatcher.observe(document,{subtree:true,childList:true,
characterData:true});const times=unrest??={since:performance.now(),changed:performance.now()};const left=()=>Math.min(times.
changed+QUIET_MS,times.since+LONGEST_UNREST_MS)-performance.now();await new Promise(resolve=>setTimeout(resolve,Math.min(
patienceMs,left())));return{nextMs:left()>0?Math.ceil(left()):null,requested:[]}}var maySubmit=false;var firstInvalid=null;function note2(event){const target=event.composedPath()[0];if(event.type==="su\
bmit")firstInvalid=null;else if(event.type!=="invalid")maySubmit||=!(event instanceof KeyboardEvent)||event.key==="Enter";else if(maySubmit&&
target instanceof Element)firstInvalid??=target}function watchValidation(isOn){if(isOn)[maySubmit,firstInvalid]=[false,null];
for(const type of["click","keydown","invalid","submit"])(isOn?addEventListener:removeEventListener)(type,note2,true)}function readInvalidField(){
const field=firstInvalid;if(!field?.isConnected||!field.validationMessage||!(holdsFocus(field)||!field.checkVisibility()))
return null;const hint=field.validity.patternMismatch?field.title:"";const message=isSecret(field)&&field.value?hint:`${field.
validationMessage} ${hint}`;return{...named2(field),message:message.trim().slice(0,300)}}var SENDING_EVENTS=["pointerup","mouseup","click","keydown","submit"];var press=null;var lostAtPress=null;var hasLooked=false;
var isInputWithheld=false;function notePress(event){const form=event.composedPath().filter(it=>it instanceof Element).find(
isSubmitter)?.form;if(!form||!event.isTrusted)return;hasLooked=false;const fields=queryAll("input").filter(it=>it instanceof
HTMLInputElement).filter(it=>it.form===form&&it.type!=="password");press={form,fields:fields.filter(it=>textsBefore.has(
it)&&!holdsFocus(it)).map(field=>({field,text:field.value}))}}function findLostAtPress(event){const form=press?.form??(event.
type==="submit"?event.target:null);if(hasLooked||!(form instanceof HTMLFormElement))return null;hasLooked=true;const dropped=press?.
fields.find(it=>!it.field.value&&isGoneFrom(form.innerText,it));const lost=findUntakenText(form)??dropped;return lost?{...lost,
isUntaken:lost!==dropped}:null}function withholdSending(event){if(!event.isTrusted||event instanceof KeyboardEvent&&event.
key!=="Enter")return;lostAtPress??=findLostAtPress(event);if(!lostAtPress&&!changedOnLeaving())return;isInputWithheld=true;
swallow(event)}function watchSending(isOn){watchLeaving(isOn);[press,lostAtPress,hasLooked,isInputWithheld]=[null,null,false,
false];const set=isOn?addEventListener:removeEventListener;set("pointerdown",notePress,true);for(const type of SENDING_EVENTS)
set(type,withholdSending,true)}function readLostText(){const lost=changedOnLeaving()??lostAtPress;if(!lost)return null;const{
field,text}=lost;const[typed,value]=[text,field.value].map(it=>it&&isSecret(field)?"[redacted]":it.slice(0,100));return{
...named2(field),typed,value,isUntaken:lost===lostAtPress&&lostAtPress.isUntaken,isInputWithheld}}var looksChanged=false;var secretEdited=false;var selectedBefore=0;var scrolledBoxes=[];var isSideways=null;var lookWatcher=new MutationObserver(
()=>{looksChanged=true;lookWatcher.disconnect()});function noteScroll(event){if(event instanceof WheelEvent)isSideways=Math.
abs(event.deltaX)>Math.abs(event.deltaY);else if(event.target instanceof Element&&!scrolledBoxes.includes(event.target))
scrolledBoxes.push(event.target)}function noteInput(){const field=focusedElement();secretEdited||=field!==null&&isSecret(
field)}function selectedLength(){return getSelection()?.type==="Range"&&!selectsSecret()?String(getSelection()).length:0}
function beginAction(clip){early.unmet={};noteAnimations();watchSending(true);offerClip(clip);selectedBefore=selectedLength();
watchValidation(true);[looksChanged,secretEdited,scrolledBoxes,isSideways]=[false,false,[],null];lookWatcher.observe(document,
{subtree:true,childList:true,attributes:true});for(const type of["scroll","wheel"])addEventListener(type,noteScroll,{capture:true,
passive:true});addEventListener("input",noteInput,true)}async function traces(mostMs){const animated=await finishAnimations(
mostMs)||await finishSteps(mostMs);const sizeOf=it=>it.clientWidth*it.clientHeight;const box=scrolledBoxes.filter(it=>it.
isConnected).sort((a,b)=>sizeOf(a)-sizeOf(b)).at(-1)??null;const upright=box!==null&&!(isSideways&&box.scrollWidth>box.clientWidth)&&
box.scrollHeight>box.clientHeight;const[at,end]=upright?[box.scrollTop,box.scrollHeight-box.clientHeight]:[box?.scrollLeft??
0,(box?.scrollWidth??0)-(box?.clientWidth??0)];const scrolled=box&&{...named2(box),at:Math.round(at),end};const drawn=document.
querySelector("canvas:hover")!==null;const noDownload=downloadRequest===null;const length=selectedLength();const selected=length===
selectedBefore?0:length;const[lostText,unmet]=[readLostText(),early.unmet];early.unmet={};return{animated,unmet,copied:takeClip(),
scrolled,selected,looksChanged:looksChanged||drawn,secretEdited,noDownload,lostText,invalidField:readInvalidField()}}function endAction(){
dropGuard();watchSending(false);forgetUnrest();forgetAnimations();offerClip(null);lookWatcher.disconnect();for(const type of[
"scroll","wheel"])removeEventListener(type,noteScroll,true);watchValidation(false);stopWatchingDrag();stopWatchingDrop();
putBack();removeEventListener("input",noteInput,true)}var REACHES=[6,16,30,50];function floatingAround(part,field,fits=()=>true){const shared=lineageOf(field);const floats=it=>/absolute|fixed/.
test(getComputedStyle(it).position);return lineageOf(part).findLast(it=>floats(it)&&!shared.includes(it)&&fits(it))??null}
function rowsHangingFrom(field){const{left,top:top2,bottom,width}=(widgetOf(field)??field).getBoundingClientRect();const x=left+
Math.min(width/2,40);const hangs=it=>{const box=it.getBoundingClientRect();return box.height>0&&(box.top>=bottom-8||box.
bottom<=top2+8)};const hits=REACHES.flatMap(reach=>[bottom+reach,top2-reach]).map(y=>elementAt({x,y}));const popup=hits.
map(hit=>floatingAround(hit,field,hangs)).find(Boolean);return popup?rowsIn(popup).slice(0,2e3).filter(isShown):[]}function rowsIn(box){
const isBlock=it=>/\S/.test(it.textContent??"")&&!/^(?:inline|none)/.test(getComputedStyle(it).display);const style=getComputedStyle(
box);const isOneLine=style.display.endsWith("flex")&&style.flexDirection.startsWith("row")&&box.clientHeight<60;const blocks=isOneLine?
[]:[...box.children].filter(isBlock);return blocks.length?blocks.flatMap(rowsIn):/\S/.test(box.textContent??"")?[box]:[]}var OPTION_ROLES="[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";var SHEET_CHOICES=[
"[role=radio],input[type=radio]","button"];var LISTED_CHOICES=20;function pick(candidates,wanted,namesOf){const names=candidates.
map(namesOf);for(const form of[String,text=>squash(text).toLowerCase()]){for(const rank of[0,1]){const found=names.findIndex(
it=>typeof it[rank]==="string"&&form(it[rank])===form(wanted));if(found>=0)return candidates[found]}}return void 0}function noSuchChoice(wanted,labels){
const near=labels.filter(label=>label.toLowerCase().includes(wanted.toLowerCase()));const options=[...new Set([...near,...labels])].
slice(0,LISTED_CHOICES).map(it=>shortened(it,60));return{not:"noSuchOption",wanted:shortened(wanted,60),options,more:labels.
length-options.length}}function fieldKind(id){const control=controlOf(currentElement(id));const kinds=[["select","select"],
["check","input[type=checkbox],[role=checkbox],[role=switch],[role=menuitemcheckbox]"],["radio","input[type=radio],[role\
=radio],[role=radiogroup],fieldset:has(input[type=radio])"],["slider","[role=slider]:not(input),[role=spinbutton]:is(inp\
ut[readonly],:not(input,[contenteditable=true],:has(input)))"],["list","[role=listbox],[role=combobox]:not(input,textare\
a),[role=combobox]:is([readonly],[aria-readonly=true]),button[aria-haspopup],button[aria-expanded],[role=button][aria-ha\
spopup],div:has(> select,> input[type=hidden])"]];const found=kinds.find(([,selector])=>control.matches(selector))?.[0]??
(isSubmitter(control)?"submit":"text");const kind=found==="list"&&control.matches("[role=combobox]:not(input),div:not([r\
ole])")&&fieldFor(control)?.matches(":read-write")?"text":found;return{...named2(control),kind,takesText:fieldFor(control)!==
null&&!control.matches("[readonly],[aria-readonly=true]"),suggests:roleOf(control)==="combobox"}}function choose(id,values){
const select2=elementOf(id);if(!select2.multiple&&values.length!==1)return{not:"takesOneOption"};const options=[...select2.
options].filter(option=>!option.hidden);const chosen2=[];for(const value of values){const option=pick(options,value,it=>[
optionText(it),it.value]);if(!option)return noSuchChoice(value,options.map(optionText));if(option.matches(":disabled"))return{
not:"optionDisabled",label:optionText(option)};chosen2.push(option)}select2.focus({preventScroll:true});if([...select2.options].
some(option=>option.selected!==chosen2.includes(option))){for(const option of select2.options)option.selected=chosen2.includes(
option);announceChange(select2)}return options.filter(it=>chosen2.includes(it)).map(optionText)}function chosen(id){return[
...elementOf(id).selectedOptions].map(optionText)}function findOption(id,value){const list=elementOf(id);const owned=["a\
ria-controls","aria-owns"].flatMap(name=>list.getAttribute(name)?.split(/\s+/)??[]);const shown=queryAll(OPTION_ROLES).filter(
isShown);const own=shown.filter(it=>lineageOf(it).some(above=>above===list||owned.includes(above.id)));const loose=list.
matches("[role=listbox],[aria-expanded=false]")?[]:shown.filter(it=>!standingOptions.has(it));const marked=[own,loose].find(
it=>it.length>0)??popupRows(list,owned);const options=marked??guessedOptions(list,owned);const labelOf2=it=>nameOf(it,"o\
ption");const option=pick(options,value,it=>[labelOf2(it),it.getAttribute("data-value")??it.getAttribute("value")])??optionWithPart(
options,value);search.isUnmarked=!marked;for(const each of options)search.labels.add(labelOf2(each));search.lastSeen=options.
at(-1)??null;const open=options.length>0;const held=pick(drawnChoices(list),value,it=>[it]);if(held)return{open,found:{id,
label:held,selected:true}};if(!option)return{open,found:noSuchChoice(value,[...search.labels])};const selected=option.matches(
"[aria-multiselectable=true] [aria-selected=true]");return{open,found:{id:idOf(option),label:labelOf2(option),selected}}}
function guessedOptions(list,owned){const isOthers=row=>list.matches("[aria-expanded=false]")&&lineageOf(row).some(it=>standingOptions.
has(it));for(const guess of[()=>unmarkedOptions(list,owned),()=>rowsHangingFrom(list).filter(it=>!isOthers(it)),choicesInDialog]){
const found=guess();if(found.length>0)return found}return[]}function optionWithPart(options,wanted){const says2=it=>squash(
it.textContent).toLowerCase()===squash(wanted).toLowerCase();const isPart=it=>says2(it)&&!(it instanceof Element&&it.matches(
"mark,b,strong,em,u"))&&!/^\s*\p{L}/u.test(it.nextSibling instanceof Text?it.nextSibling.data:"");const bare=it=>nameOf(
it,"option").replace(/\s*\([^()]*\)$|\s+\+\d+$/u,"").toLowerCase();const hasPart=it=>[...it.childNodes,...it.querySelectorAll(
"*")].some(isPart);const[only,other]=options.filter(it=>/\p{L}/u.test(wanted)&&bare(it)===squash(wanted).toLowerCase()||
hasPart(it));return other?void 0:only}function choicesInDialog(){const isNew=it=>!standingOptions.has(it)&&lineageOf(it).
some(each=>isLike(each,DIALOGS))&&isShown(it);return SHEET_CHOICES.map(kind=>queryAll(kind).filter(isNew)).find(it=>it.length>
0)??[]}function popupRows(list,owned){const root=list.getRootNode();const popups=[...owned.flatMap(id=>root.getElementById(
id)??[]),...list.matches("[role=listbox]")?[list]:[]];const rows=kind=>popups.flatMap(it=>[...it.querySelectorAll(kind)]).
filter(isShown);return["[role=gridcell]","a[href]","li","button"].map(rows).find(it=>it.length>0)}function leaveOrEscape(id,isSecondTry){
const[list,focused2]=[elementOf(id),focusedElement()];const row=search.lastSeen;const popup=row&&!list.matches("[role=li\
stbox]")&&!standingOptions.has(row)&&isShown(row)?floatingAround(row,list):null;if(list.matches("[aria-expanded=false]")||
!(popup||list.matches("[aria-expanded=true]")))return false;if(!lineageOf(list).some(it=>isLike(it,DIALOGS))){if(!isSecondTry)
return true;if(lineageOf(focused2).includes(list))return false;if(list instanceof HTMLElement)list.focus({preventScroll:true});
return true}if(!isSecondTry&&popup&&lineageOf(focused2).includes(popup))return true;if(focused2 instanceof HTMLElement)focused2.
blur();return false}function unmarkedOptions(list,owned){const root=list.getRootNode();const popup=owned.map(id=>root.getElementById(
id)?.parentElement).find(Boolean);if(!popup||popup.contains(list)||popup.contains(document.body)||list.matches("[aria-ex\
panded=false]"))return[];const hasText=it=>[...it.childNodes].some(node=>node instanceof Text&&/\S/.test(node.data));return[
...popup.querySelectorAll("*")].filter(it=>hasText(it)&&getComputedStyle(it).cursor==="pointer"&&isShown(it))}function drawnChoices(list){
const widget=widgetOf(list);return widget?drawnLines(widget).map(squash):[]}async function scrollOptions(){const scrolls=it=>it.
scrollHeight>it.clientHeight+8&&getComputedStyle(it).overflowY!=="visible";const scroller=lineageOf(search.lastSeen).slice(
1,7).find(it=>!it.contains(document.body)&&scrolls(it));if(!scroller)return false;const before=scroller.scrollTop;scroller.
scrollTo({top:search.rewound||before===0?before+scroller.clientHeight:0,behavior:"instant"});search.rewound=true;await nextFrame();
await nextFrame();return scroller.scrollTop!==before}function showsInstead(id,labels){const list=elementOf(id);if(roleOf(
list)!=="combobox"&&!list.matches("[role=listbox]:has([aria-selected])")){const row=search.isUnmarked?search.lastSeen:null;
const isWaiting=row!==null&&isShown(row)&&lineageOf(row).some(it=>isLike(it,DIALOGS)&&!lineageOf(list).includes(it));return isWaiting?
shortened(squash(drawnLines(list).join(", ")),200):null}const marked=[...list.querySelectorAll("[aria-selected=true],[ar\
ia-checked=true]")].map(it=>nameOf(it));const own=list.matches("[role=listbox]")?marked:[...drawnChoices(list),fieldText(
list)];if(!own.some(Boolean))own.push(...choicesApart(list));const shown=squash(own.filter(Boolean).join(", "));const[text,
short]=[shown.toLowerCase(),own.map(it=>squash(it).toLowerCase()).filter(Boolean)];const words=it=>` ${it.replace(/[^\p{L}\p{N}]+/gu,
" ").trim()} `;const shows=label=>words(text).includes(words(label))||short.some(it=>words(label).startsWith(words(it)));
return labels.every(label=>shows(label.toLowerCase()))?null:shortened(shown,200)}function choicesApart(list){const root=list.
getRootNode();const popup=root.getElementById(list.getAttribute("aria-controls")??"");const marked=[...popup?.querySelectorAll(
"[aria-multiselectable=true] [aria-selected=true]")??[]];if(marked.length)return marked.map(it=>it.textContent??"");const isOwn=it=>!isLike(
it,"body,form,main")&&it.querySelectorAll("input:not([type=hidden]),textarea").length<=1;const box=lineageOf(list).slice(
1,3).findLast(isOwn);return box?drawnLines(box):[]}function sliderValue(id){return parseFloat(attributeOf(elementOf(id),
"aria-valuenow")??fieldText(elementOf(id)))}var standingOptions=new WeakSet;var search={labels:new Set,lastSeen:null,rewound:false,
isUnmarked:false};function noteOptions(){standingOptions=new WeakSet(queryAll([OPTION_ROLES,...SHEET_CHOICES].join()).filter(
isShown));search={labels:new Set,lastSeen:null,rewound:false,isUnmarked:false}}function isChecked(id){return elementOf(id).
matches(":checked,[aria-checked=true]")}function findRadio(id,value){const given=elementOf(id);const all2=queryAll("inpu\
t[type=radio],[role=radio]");const group=given.matches("[role=radio]")?given.closest("[role=radiogroup]")??given:given;const buttons=all2.
filter(it=>given instanceof HTMLInputElement?it instanceof HTMLInputElement&&it.name===given.name&&it.form===given.form:
group.contains(it));const button=pick(buttons,value,it=>[nameOf(it),it.getAttribute("value")]);return button?named2(button):
noSuchChoice(value,buttons.map(it=>nameOf(it)))}function submitButton(id){const button=submitterOf(formOf(elementOf(id)));
return button&&isRendered(button)?idOf(button):null}function readyForCredential(id,part){const field=elementOf(id);if(!(field instanceof HTMLInputElement)||field.form?.getAttribute(
"role")==="search")return false;const isPassword=field.type==="password"||early.formerPasswords.has(field);const words=`${field.
name} ${field.id} ${field.autocomplete} ${nameOf(field,"textbox")}`;const isShort=field.inputMode==="numeric"||field.maxLength>
0&&field.maxLength<=10;const isCode=isSecret(field)||isShort||/otp|code|token|2fa|mfa|\u043a\u043e\u0434|kod|\u7801|\u78bc|\u30b3\u30fc\u30c9|\ucf54\ub4dc|\uc778\uc99d/i.
test(words);const fits={username:/^(text|email|tel)$/.test(field.type)&&!isPassword,password:isPassword,totp:/^(text|tel|number|password)$/.
test(field.type)&&isCode&&!/\bcc-/.test(field.autocomplete)}[part];if(fits&&part!=="username")markSecret(field);return fits}
async function fillCredential(id,value){let field=elementOf(id);const boxes=field.maxLength===1?queryAll('input[maxlengt\
h="1"]'):[field];const parts2=field.maxLength===1?[...value]:[value];const start=boxes.indexOf(field);dropGuard();for(const[
index,part]of parts2.entries()){field=boxes[start+index];if(!field)return false;if(index>0)markSecret(field);field.focus(
{preventScroll:true});field.select();if(focusedElement()!==field||!document.execCommand("insertText",false,part))return false;
if(parts2.length>1)await nextFrame()}return field.value===parts2.at(-1)||field.value===""||!field.isConnected}function takesKeys(id){const element=currentElement(id);if(fieldFor(element)||isControlRole(roleOf(element))||element.matches(
"iframe,frame"))return null;const may=element.matches("canvas,[role=gridcell],[role=application],[role=grid],[role=treeg\
rid]")||holdsFocus(element)&&element.matches("[tabindex]");return may?{...named2(element),hasFocus:holdsFocus(element)}:
null}function onlyTabStopIn(element){const[only,other]=[...element.querySelectorAll('[tabindex="0"]')].filter(isRendered);
return only instanceof HTMLElement&&!other?only:null}function aimKey(id){const element=currentElement(id);const identity=describe(
element);if(isDisabled(element))return{identity,not:"disabled"};if(!isRendered(element))return{identity,not:"hidden"};if(element===
document.body)focusedElement()?.blur();if(!holdsFocus(element))element.focus();if(!holdsFocus(element))(fieldFor(element)??
onlyTabStopIn(element))?.focus();if(!holdsFocus(element))return{identity,not:"takesNoFocus"};return{identity,x:0,y:0}}function focused(){
const element=focusedElement();if(!element||element===document.body&&!document.body.isContentEditable)return null;return{
...named2(element),frame:element.matches("iframe,frame")}}function distortionOf(element){let total=new DOMMatrix().scale(element.currentCSSZoom);for(const at of lineageOf(element)){
const{rotate,scale,transform}=getComputedStyle(at);const steps=[/^\S+$/.test(rotate)&&rotate!=="none"?`rotate(${rotate})`:
"",scale==="none"?"":`scale(${scale.split(" ").slice(0,2).join()})`,transform==="none"?"":transform];const{a,b,c,d}=new DOMMatrix(
steps.join(" ").trim());total=new DOMMatrix([a,b,c,d,0,0]).multiply(total)}return total}function aroundFrame(id,inner){const frame=elementOf(
id);const{paddingLeft,paddingTop}=getComputedStyle(frame);const offset=distortionOf(frame).transformPoint({x:inner.x+frame.
clientLeft+parseFloat(paddingLeft)-frame.offsetWidth/2,y:inner.y+frame.clientTop+parseFloat(paddingTop)-frame.offsetHeight/
2});const bounds=frame.getBoundingClientRect();return{x:bounds.x+bounds.width/2+offset.x,y:bounds.y+bounds.height/2+offset.
y}}function outOfFrame(id,inner){const point=aroundFrame(id,inner);const hit=elementAt(point);return hit===elementOf(id)?
point:coveredBy(hit)}var MOST_WISHES=5;var LONGEST_WISH=1e5;var MOST_FRAMES=30;function tellPasskeys(message){return dispatchEvent(new CustomEvent(
"berth-passkey",{detail:JSON.stringify(message)}))}function passkeyWishes(){const wishes=[];const hear=({detail})=>typeof detail===
"string"&&detail.length<=LONGEST_WISH&&wishes.push(detail.toWellFormed());addEventListener("berth-passkey-wish",hear);tellPasskeys(
{list:true});removeEventListener("berth-passkey-wish",hear);const policy=Reflect.get(Document.prototype,"featurePolicy",
document);const[mayGet,mayCreate]=["get","create"].map(it=>isSecureContext&&Boolean(policy?.allowsFeature(`publickey-cre\
dentials-${it}`)));return{wishes:wishes.slice(-MOST_WISHES),asker:{origin,ancestors:[...location.ancestorOrigins],mayGet,
mayCreate},frames:queryAll("iframe,frame").slice(0,MOST_FRAMES).map(idOf)}}var STYLING_ATTRIBUTES="[popover],[hidden],[nowrap],[bgcolor],[background],[contenteditable]";var CONTROLLING_ATTRIBUTES="\
[role],[onclick],[draggable],[tabindex]";var ROOT_CONDITION=/^:root(?:\[[^\]]*\]|[.#][\w-]+|:not\([^()]*\))*(?= |$)/;var MOST_SEARCHES=50;
var FEWEST_ELEMENTS=30;var Kind=class _Kind{#children;values;constructor(cascade,rules,{sets,own}={sets:0,own:0}){this.cascade=
cascade;this.rules=rules;this.sets=sets;this.own=own}apart(){return new _Kind(this.cascade,this.rules)}displayedAs(display){
const[children,name]=[this.#children??=new Map,`\0${display}`];if(!children.has(name))children.set(name,this.apart());return children.
get(name)}kindOf(element,tag){const{ids,byAncestor,everywhere}=this.cascade;const classes=attributeOf(element,"class");const id=ids.
size?attributeOf(element,"id"):null;const idKey=id&&ids.has(id.toLowerCase())?`#${id.toLowerCase()}`:"";let names=classes?
`${tag} ${classes}`:tag;if(idKey)names+=`\0${id}`;if(tag==="a"&&attributeOf(element,"href")===null)names+="\0";let kind=(this.#children??=
new Map).get(names);if(kind)return kind;const keys=["*",tag.toLowerCase(),idKey,...(classes?.toLowerCase().split(/\s/)??
[]).map(it=>`.${it}`)];const reach={sets:everywhere,own:everywhere};let rules=this.rules;for(const key of keys){for(const byKey of this.
rules)widen(reach,byKey.get(key));const opened=byAncestor.get(key);if(opened&&!rules.includes(opened))rules=[...rules,opened]}
kind=new _Kind(this.cascade,rules,reach);this.#children.set(names,kind);return kind}};function widen(reach,more){if(!more)
return;reach.sets|=more.sets;reach.own|=more.own}var Cascade=class _Cascade{byAncestor=new Map;byElement=new Map;ids=new Set;everywhere=0;searches=0;static read(special){
const elements=document.getElementsByTagName("*").length;if(elements<FEWEST_ELEMENTS||document.contentType!=="text/html")
return null;const cascade=new _Cascade;try{const sheets=[...document.styleSheets,...document.adoptedStyleSheets];const rules=sheets.
reduce((sum,sheet)=>sum+sheet.cssRules.length,0);if(rules*2>elements+100)return null;for(const sheet of sheets)cascade.addRules(
sheet.cssRules,false,false)}catch{return null}for(const element of document.querySelectorAll("[style]")){const style=Reflect.
get(element,"style");cascade.mark([element],style instanceof CSSStyleDeclaration?setsOf(style.cssText):SETS_ALL)}const animated=document.
getAnimations().flatMap(({effect})=>effect instanceof KeyframeEffect&&effect.target||[]);cascade.mark([...animated,...document.
querySelectorAll(STYLING_ATTRIBUTES)],SETS_ALL|IS_SPECIAL);cascade.mark(document.querySelectorAll(IN_A_STATE),SETS_ALL);
cascade.mark([...special,...document.querySelectorAll(CONTROLLING_ATTRIBUTES)],IS_SPECIAL);const top2=cascade.byAncestor.
get("");cascade.byAncestor.delete("");return new Kind(cascade,top2?[top2]:[])}mark(elements,sets){for(const element of elements)
this.byElement.set(element,(this.byElement.get(element)??0)|sets)}addRules(rules,relative,singling){for(let index=0,count=rules.
length;index<count;index++){const rule=rules[index];if(rule instanceof CSSStyleRule){const text=rule.style.cssText;const sets=setsOf(
text);const singled=sets&&singledBy(text);if(singled)this.addSelectors(rule.selectorText,singled,relative,true);if(sets&
~singled)this.addSelectors(rule.selectorText,sets&~singled,relative,singling);if(rule.cssRules.length)this.addRules(rule.
cssRules,true,true)}else if(rule instanceof CSSGroupingRule){const scoped=relative||rule instanceof CSSScopeRule;this.addRules(
rule.cssRules,scoped,singling||scoped||rule instanceof CSSContainerRule)}else if(rule instanceof CSSImportRule){if(rule.
styleSheet)this.addRules(rule.styleSheet.cssRules,relative,singling)}else if(rule instanceof CSSNestedDeclarations){this.
everywhere|=setsOf(rule.style.cssText)}}}addSelectors(selectors,sets,relative,singling){for(const selector of membersOf(
selectors)){const ofRoot=relative||selector.includes(",")?void 0:ROOT_CONDITION.exec(selector)?.[0];if(ofRoot&&!document.
documentElement.matches(ofRoot))continue;if(ofRoot===selector)this.mark([document.documentElement],sets);else this.addSelector(
selector,sets,relative,singling)}}addSelector(selectors,sets,relative,singling){const demands=demandsOf(selectors);const isVague=demands.
some(({key,singles})=>(singles||singling)&&(key==="*"||sets&SETS_PASSED_ON&&/^[a-z]/.test(key)));if(isVague&&!relative&&
!selectors.includes("::details-content")&&++this.searches<=MOST_SEARCHES){return this.mark(document.querySelectorAll(selectors),
sets)}for(const id of selectors.match(/(?<=#)[^\s.#:,[)]+/g)??[])this.ids.add(id.toLowerCase());for(const{key,within:within2,
singles}of demands){const byKey=this.byAncestor.get(within2)??new Map;const reach=byKey.get(key)??{sets:0,own:0};widen(reach,
{sets,own:singles||singling?sets:0});this.byAncestor.set(within2,byKey.set(key,reach))}}};var CHALLENGE_FRAME=new RegExp(["/recaptcha/(?:api2|enterprise)/(?:anchor|bframe)","hcaptcha\\.com/captcha","/cdn-cgi/ch\
allenge-platform/","captcha-delivery\\.com/","arkoselabs\\.com/"].join("|"));var CHALLENGE_WORDS=new RegExp(["(?:verify(\
?:ing)?|confirm|prove) (?:that )?you(?: are|['\u2019]re) (?:a )?(?:human|not a (?:ro)?bot)","(?:are you|i['\u2019]m not) a ro\
bot","checking (?:your browser|if the site connection is secure)","detected unusual traffic","(?:complete|solve) the (?:\
captcha|security check)","(?:enter|type) the characters you see"].join("|"),"i");var LONGEST_CHALLENGE=1200;function showsChallenge(walk,text){
const sources=walk.frames.map(({id})=>elementsById.get(id)?.deref()?.getAttribute("src")??"");if(sources.some(source=>CHALLENGE_FRAME.
test(source)&&!/size=invisible|checkbox-invisible/.test(source)))return true;const isShort=text.length<=LONGEST_CHALLENGE&&
walk.root===document.documentElement;return isShort&&CHALLENGE_WORDS.test(text)&&(document.body?.innerText.length??0)<=LONGEST_CHALLENGE}var LARGE_PAGE=1500;var CHANGED_BLOCKS=200;var STATE_ATTRIBUTES=/^(?:hidden|open|disabled|aria-(?:checked|selected|expanded|pressed|invalid|disabled))$/;
function isLargePage(){return document.getElementsByTagName("*").length+shadowElements>LARGE_PAGE}var notedRoots=new WeakSet;
var shadowElements=0;function noteShadowRoot(root){currentWatch?.observe(root);if(notedRoots.has(root))return;notedRoots.
add(root);shadowElements+=root.querySelectorAll("*").length;watchPasswordFields(root)}var currentWatch=null;var Watch=class{walked=new WeakMap;changed=new Set;lostSomething=false;leftSomethingOut=false;observer=new MutationObserver(
records=>this.record(records));stopped=new AbortController;constructor(){currentWatch?.stop();currentWatch=this;this.large=
isLargePage();if(!this.large)return;this.observe(document);const signal=this.stopped.signal;addEventListener("input",event=>this.
add(event.composedPath()[0]),{capture:true,signal});const timer=setTimeout(()=>this.stop(),6e4);signal.addEventListener(
"abort",()=>clearTimeout(timer))}observe(root){if(!this.large||this.stopped.signal.aborted)return;this.observer.observe(
root,{subtree:true,childList:true,characterData:true,attributeOldValue:true})}stop(){this.observer.disconnect();this.stopped.
abort()}record(records){for(const record of records){if(this.changed.size>=CHANGED_BLOCKS)return this.stop();if(record.type!==
"childList"){if(record.type==="characterData"||changesWhatIsShown(record))this.add(record.target)}else if(record.addedNodes.
length){for(const node of record.addedNodes)this.add(node)}else if([...record.removedNodes].some(node=>/\S/.test(node.textContent??
""))){const around=[...record.removedNodes,...lineageOf(record.target)];this.lostSomething||=around.some(node=>node instanceof
Element&&this.walked.get(node)===false)}}}add(node){const element=node instanceof Element?node:node instanceof Node?node.
parentElement:null;if(!element||this.changed.size>=CHANGED_BLOCKS)return;this.changed.add(Element.prototype.closest.call(
element,"tr")??element)}pruneBefore(){const overlays=this.large?ancestorsOfOverlays():null;const view=viewportArea();return(element,place)=>{
const walks=!overlays||overlays.has(element)||!liesOutside(element,view);this.walked.set(element,walks);this.leftSomethingOut||=
!walks;return walks?place:null}}pruneAfter(){if(!this.large&&!isLargePage())return null;this.record(this.observer.takeRecords());
const changed=new Set([...this.changed].flatMap(element=>blockAround(element)??[]));const onTheWay=new Set([...changed].
flatMap(element=>lineageOf(element)));const view=viewportArea();let room=CHANGED_BLOCKS;return(element,place)=>{const walked=this.
walked.get(element);if(walked)return place;if(walked===void 0&&!place.unchanged)return!liesOutside(element,view)||room-- >
0?place:null;if(changed.has(element))return{...place,unchanged:false};return onTheWay.has(element)?{...place,unchanged:true}:
null}}};function blockAround(element){for(const each of lineageOf(element)){if(!/^(?:inline|contents)$/.test(getComputedStyle(
each).display))return each}return null}function changesWhatIsShown({target,attributeName,oldValue}){if(!(target instanceof
Element)||!attributeName)return false;const value=attributeOf(target,attributeName);if(value===oldValue)return false;if(attributeName!==
"class"&&attributeName!=="style")return STATE_ATTRIBUTES.test(attributeName);const switches=text=>String(text?.match(/none|hid|collaps|show|open|visible|expand/g)??
"");return switches(value)!==switches(oldValue)}var askedAboutRoot=new WeakSet;var pendingSuspects=[];var Suspects=class{likely=[];others=[];again=[];constructor(thorough){
this.thorough=thorough}consider(element,tag,seemsEmpty){const custom=tag.includes("-");if(!custom&&!seemsEmpty&&(!this.thorough||
this.others.length>=200))return;if(!custom&&!SHADOW_HOST_TAGS.has(tag))return;const[likely,asked]=[custom||seemsEmpty,askedAboutRoot.
has(element)];if(asked&&!likely)return;const list=asked?this.again:likely?this.likely:this.others;if(list.length<(list===
this.likely?2e3:200))list.push(element)}handOver(){pendingSuspects=this.thorough?[...this.likely,...this.others,...this.
again]:this.likely.slice(0,200);return pendingSuspects.length>0}};function takeSuspects(){for(const element of pendingSuspects)
askedAboutRoot.add(element);return pendingSuspects.splice(0)}function addClosedRoots(...nodes){const roots2=nodes.filter(
node=>node instanceof ShadowRoot);for(const root of roots2)adoptRoot(root);return roots2.length>0}function hasShortMarkup(){
const elements=document.getElementsByTagName("*").length;return elements>100&&elements<5e3&&document.contentType==="text\
/html"}function trialHost(){const host=document.createElement("div");host.attachShadow({mode:"closed"});return host}function suspectEveryHost(afresh){
const mayHost=it=>tagOf(it).includes("-")||SHADOW_HOST_TAGS.has(tagOf(it));const isNew=it=>afresh||!askedAboutRoot.has(it);
pendingSuspects=queryAll("*").filter(it=>mayHost(it)&&isNew(it)&&!shadowOf(it));return pendingSuspects.length>0}var FURNITURE_ROLES=/\b(?:navigation|search|menubar|toolbar)\b/;var FRAMING_ROLES=/\b(?:banner|contentinfo|complementary)\b/;
var FURNITURE_NAMES=/nav(?:bar|igation)?(?![a-z])|menu|sidebar|breadcrumb|footer|share|social/i;var MAIN="main, [role=ma\
in]";function mainContent(){const lengthOf=it=>it instanceof HTMLElement?it.innerText.length:0;const selector=document.querySelector(
MAIN)?MAIN:"article:has(h1)";const[main,...others]=[...document.querySelectorAll(selector)].filter(isShown);if(!main||others.
some(other=>!main.contains(other)))return document.documentElement;const length=lengthOf(main);return length>500||length*
4>lengthOf(document.body)?main:document.documentElement}function isFurniture(element,tag,isBlock){const role=attributeOf(
element,"role")??"";if(tag==="nav"||tag==="search"||FURNITURE_ROLES.test(role))return true;if(!isBlock||tag==="body"||tag===
"form")return false;const frames=tag==="header"||tag==="footer"||tag==="aside"||FRAMING_ROLES.test(role);if(!frames&&!FURNITURE_NAMES.
test(`${attributeOf(element,"id")} ${attributeOf(element,"class")}`)){return false}if(element.querySelector(`h1, ${MAIN}`))
return false;if(frames)return!lineageOf(element).some(it=>Element.prototype.matches.call(it,`article, section, ${MAIN}`));
const linked=[...element.querySelectorAll("a[href]")].map(link=>squash(link.textContent)).join(" ");return linked.length>
squash(element.textContent).length*.7}function isPdf(){return document.contentType==="application/pdf"}function sourceText(){
if(/html|svg/.test(document.contentType))return null;const xml=document.getElementById("webkit-xml-viewer-source-xml")?.
firstElementChild;if(xml)return new XMLSerializer().serializeToString(xml);return document.querySelector("body > pre")?.
textContent??null}function plainLines(text){const lines=legible(text.trimEnd()).split(/\r\n|[\n\r\u2028\u2029]/);return lines.
map(line=>line.replace(/[\v\f]/g," "))}function defusedLines(text){return plainLines(text).map(defused)}async function ownFile(most,patience){
try{const reply=await fetch(location.href,{cache:"force-cache",signal:AbortSignal.timeout(patience)});if(!reply.ok||!reply.
body)return{refused:reply.status};const reader=reply.body.getReader();const chunks=[];for(let size=0,part=await reader.read();!part.
done;part=await reader.read()){size+=part.value.length;if(size>most)return reader.cancel().then(()=>"tooLarge");chunks.push(
part.value)}const file=new Blob(chunks);if(!(await file.slice(0,1024).text()).includes("%PDF-")){return"replaced"}const encoder=new FileReader;
await new Promise(done=>{encoder.onloadend=done;encoder.readAsDataURL(file)});return{bytes:String(encoder.result).split(
",")[1]??""}}catch{return"notFetched"}}var LISTED_MARKS=30;function hasRoomForMark(walk,mark){const{region,find,wordsOnly}=walk.request;const chart=mark.closest(
"svg");if(!chart||region!==null||find||wordsOnly)return true;const count=(walk.numbers.get(chart)??0)+1;walk.numbers.set(
chart,count);if(count===LISTED_MARKS+1){walk.out.write(` [${refMark(walk,chart)}] chart with more values (take a snapsho\
t of this ref) `,{control:true})}return count<=LISTED_MARKS}function isOneOfManyShapes(walk,shape){const chart=shape instanceof
SVGGeometryElement&&walk.request.region===null?shape.ownerSVGElement:null;if(!chart||shape.firstElementChild||shape.ariaLabel)
return false;const count=chart.getElementsByTagName(shape.localName).length;if(count<=LISTED_MARKS*2)return false;if(!walk.
crowdedCharts.has(chart)&&!walk.request.wordsOnly){walk.out.append([{...ownLine(`[${refMark(walk,chart)}] chart of ${count}\
 like shapes (take a snapshot of this ref)`),control:true}])}return Boolean(walk.crowdedCharts.add(chart))}function isLabelledShape(group){
const parts2=group.childElementCount<=20?[...group.children]:[];return parts2.some(it=>it instanceof SVGGeometryElement)&&
parts2.some(it=>/\S/.test(it.textContent??""))}function placeShapes(walk,lines){const isOne=lines.some(line=>line.control)&&
canJoin(lines);if(lines.length)walk.out.append(isOne?[{...joined(lines),alone:true}]:lines)}function drawnTableLines(canvas){
const rows=[...canvas.querySelectorAll("tr")].slice(0,500);const lines=rows.map(row=>{const cells=[...row.cells].map(cell=>shortened(
squash(cell.textContent),1e3).replaceAll("|","\\|"));return{...ownLine(`|${cells.map(text=>text?` ${text} |`:" |").join(
"")}`),prose:true}});if(lines[0]&&rows[0]?.querySelector("th"))lines[0].heads=lines.length;return lines}function indexOf(element,name){const index=Number(attributeOf(element,name));return Number.isInteger(index)&&index>0?index:
null}function rowText(texts){return`|${texts.map(text=>text?` ${text} |`:" |").join("")}`}function arrangedGrid(lines){const last=lines.
findLastIndex(line=>line.row);const parts2=lines.flatMap(line=>line.row?[{line,row:line.row}]:[]);const rows=joinedParts(
parts2);const isIndexed=rows.every(({row})=>row.index!==null);const sorted=rows.toSorted(({row:a},{row:b})=>isIndexed?Number(
a.index)-Number(b.index):Number(b.isHeader)-Number(a.isHeader)||a.top-b.top);const cells=rows.flatMap(({row})=>row.cells);
const columns=cells.every(cell=>cell.column!==null)?[...new Set(cells.map(cell=>Number(cell.column)))]:null;columns?.sort(
(a,b)=>a-b);for(const{line,row}of rows){const texts=columns?columns.map(column=>row.cells.findLast(cell=>cell.column===column&&
cell.text)?.text??""):row.cells.toSorted((a,b)=>a.left-b.left).map(cell=>cell.text);line.text=line.text.replace(row.text,
()=>rowText(texts));line.cells=texts.length;delete line.row}if(rows.length===parts2.length&&sorted.every((it,at)=>it===rows[at]))
return lines;const rowLines2=new Set(parts2.map(part=>part.line));const before=lines.slice(0,last).filter(line=>!rowLines2.
has(line));return[...before,...sorted.map(it=>it.line),...lines.slice(last+1)]}function joinedParts(parts2){const firstParts=new Map;
return parts2.filter(part=>{const key=part.row.index===null?`${part.row.isHeader} at ${Math.round(part.row.top)}`:String(
part.row.index);const first=firstParts.get(key);if(!first||!fitTogether(first.row,part.row))return Boolean(firstParts.set(
key,part));const isNew=cell=>cell.column!==null||!first.row.cells.some(it=>isSameColumn(it,cell));first.row.cells.push(...part.
row.cells.filter(isNew));first.row.isHeader&&=part.row.isHeader;first.line.control||=part.line.control;first.line.prose||=
part.line.prose;first.line.text=part.line.text.slice(0,Math.max(part.line.text.indexOf(part.row.text),0))+first.line.text;
return false})}function isSameColumn(a,b){return a.column!==null&&b.column!==null?a.column===b.column:Math.abs(a.left-b.
left)<2}function fitTogether(a,b){const words=cell=>cell.text.replace(/\p{Cc}\d+\p{Cc}/gu,"");return a.cells.every(one=>b.
cells.every(other=>!isSameColumn(one,other)||!one.text||!other.text||words(one)===words(other)))}function drawnPartOfGrid(grid){const share=(things,total,index,parts2)=>{const all2=indexOf(grid,total);if(!all2)return[];
const found=[...grid.querySelectorAll(parts2)];const drawn=new Set(found.map((it,at)=>indexOf(it,index)??-at)).size;return drawn>
0&&drawn<all2?[`${drawn} of ${all2} ${things}`]:[]};const shares=[...share("rows","aria-rowcount","aria-rowindex","tr,[r\
ole=row]"),...share("columns","aria-colcount","aria-colindex","[aria-colindex]:not([aria-colspan],[colspan],[role=row])")];
const hasSpans=shares.length===1&&shares[0]?.endsWith("columns")&&grid.querySelector("[aria-colspan],[colspan]");return shares.
length&&!hasSpans?`(${shares.join(" and ")} are drawn)`:null}function drawnPartOfList(scroller){if(scroller.scrollHeight<
scroller.clientHeight*2||scroller.closest("[aria-rowcount]")||scroller.querySelector("[aria-rowcount]"))return null;const items=[
...scroller.querySelectorAll("[aria-setsize]")];const size=attributeOf(items[0]??scroller,"aria-setsize");if(items.length&&
items.every(it=>attributeOf(it,"aria-setsize")===size)){return Number(size)>items.length?`(${items.length} of ${Number(size)}\
 items are drawn)`:null}const rows=rowsIn2(scroller).map(row=>row.getBoundingClientRect());const height=Math.max(...rows.
map(it=>it.bottom))-Math.min(...rows.map(it=>it.top));const fillsViewport=height>=scroller.clientHeight*.8;if(rows.length<
3||!fillsViewport||height>scroller.scrollHeight/2)return null;return`(${rows.length} of about ${Math.round(rows.length*scroller.
scrollHeight/height)} items are drawn)`}function rowsIn2(box){for(let depth=0;depth<6&&box.childElementCount<=500;depth++){
const filled=[...box.children].filter(it=>it.localName!=="thead"&&/\S/.test(it.textContent??""));if(filled.length!==1||!filled[0])
return filled.filter(it=>it.getClientRects().length>0);box=filled[0]}return[]}var MOST_CHARACTERS=4e6;var PROSE={prose:true};function visitText(walk,node,look,place){const out=walk.out;const data=node.
data;const spaces=look.spaces;const isBlank=!(data.charCodeAt(0)>32&&data.charCodeAt(0)<127)&&!/\S/.test(data);if(isBlank&&
spaces==="collapse")return out.space();walk.met++;if(place.muted||place.unchanged)return;if(!(look.showsText??=showsOwnText(
look)))return;let text=place.area&&!isBlank?textWithin(node,place.area):data;const room=Math.max(MOST_CHARACTERS-walk.characters,
0);walk.characters+=text.length;if(text.length>room)[walk.cut,text]=[true,text.slice(0,room)];const isTidy=!/[^ -~]| {2}/.
test(text);if(!isTidy)text=legible(text);if(!out.gap&&out.current.text&&mayTouch(walk.lastData,text,spaces)&&standsApart(
walk.lastText,node)){out.space()}offerRef(walk,text,look,place);walk.lastText=node;walk.lastData=data;if(!place.inControl&&
look.isStruck&&!walk.request.wordsOnly)text=text.replace(/\S(?:.*\S)?/s,"~~$&~~");if(spaces==="collapse")out.write(isTidy?
text:text.replace(/\s+/g," "),PROSE);else if(isTidy)out.writePart(text);else out.writeVerbatim(spaces==="preserve-breaks"?
text.replace(/[^\S\n]+/g," "):text)}function mayTouch(before,after,spaces){if(after.charCodeAt(0)===32||before.charCodeAt(
before.length-1)===32)return false;const ending=spaces==="preserve"?/[\p{L}\p{N}]$/u:/[\p{L}\p{N}:.%]$/u;return/^[\p{L}\p{N}$\u20ac\u00a3]/u.
test(after)&&ending.test(before.slice(-2))}function standsApart(before,after){if(!before||before.parentNode===after.parentNode)
return false;const[a,b]=[boxOfText(before,before.length-1),boxOfText(after,0,1)];return b.left-a.right>2||a.left-b.right>
2||b.top>=a.bottom}var ROW_DISPLAY=/^table-(?:row|\w+-group)$/;var UNWALKED_TAGS=new Set("script style head template noscript datalist defs\
 symbol title desc metadata mask clipPath pattern".split(" "));var Walk=class{out=new LineWriter;rows=new RowCache;numbers=new Map;crowdedCharts=new Set;modals=[];focusedModal=false;offeredRefs=0;frames=[];lastText=null;lastData="";met=0;depth=0;characters=0;cut=false;isPartlyDrawn=false;prune=null;markdown=null;kind=null;hasBusy=document.
querySelector("[aria-busy=true]")!==null;hasLabellers=document.querySelector("[aria-labelledby]")!==null;look=null;constructor(request,root){
this.request=request;this.root=root;this.suspects=new Suspects(request.thorough)}};function visitElement(walk,element,place,isChild=false){
if(walk.depth>DEEPEST||walk.characters>MOST_CHARACTERS){walk.cut=true;return}const tag=tagOf(element);if(UNWALKED_TAGS.has(
tag))return;const around=walk.look;const parent=around&&(isChild||element.parentNode===around.element)?around:null;const look=new Look(
element,tag,parent,around?parent?.below??null:walk.kind);const display=look.display;if(display==="none")return;if(display!==
"contents"){if(walk.prune&&display!=="inline"&&!(place.table?.hasSpans&&ROW_DISPLAY.test(display))){const onward=walk.prune(
element,place);if(!onward)return void walk.met++;place=onward}const mayFade=(look.sets&SETS_VISIBILITY)!==0;if(mayFade&&
Element.prototype.checkVisibility.call(element,FULLY_VISIBLE))look.isVisible=true;else if(!(look.isOrdinary&&parent?.drawsAllChildren)&&
!Element.prototype.checkVisibility.call(element))return;else if(mayFade&&look.style.opacity==="0"&&!countsThoughTransparent(
element,look.style))return;if(isTuckedAway(look))return;if(place.area&&display!=="inline")place=clippedPlace(look,place)}
const before=walk.met;walk.depth++;walk.look=look;try{if(display!=="contents"&&!look.isVisible)visitChildren(walk,look,place);else if(walk.
markdown)walk.markdown.write(walk,element,tag,look,place);else writeElement(walk,element,tag,look,place)}catch(error){if(tag!==
"form"||!(error instanceof TypeError))throw error;walk.look=look;visitChildren(walk,look,place)}walk.look=around;walk.depth--;
if(!look.root)walk.suspects.consider(element,tag,walk.met===before)}function clippedPlace(look,place){const element=look.
element;if(place.clipper&&element instanceof HTMLElement&&/absolute|fixed/.test(look.position)){const anchor=element.offsetParent;
if(!anchor||!place.clipper.contains(anchor))place={...place,area:viewportArea(),clipper:null}}if(!place.area||look.overflow.
endsWith("visible"))return place;if(element===document.body||element===document.documentElement)return place;return{...place,
area:sharedArea(place.area,element.getBoundingClientRect()),clipper:element}}function writeElement(walk,element,tag,look,place){
const out=walk.out;const display=look.display;if(tag==="br")return void out.end();const role=look.isOrdinary?ordinaryRoleOf(
element,tag):roleOf(element);const flows=display==="inline"||display==="contents"||display.startsWith("ruby");const breaks=!flows&&
!display.startsWith("inline");const leaf=look.isOrdinary?"":leafRoleOf(element,tag,role);if(leaf){walk.met++;if(!isInView(
look,place))return;if(breaks)out.end();writeLeaf(walk,element,leaf,look,place);if(breaks)out.end();return}const inner=placeWithin(
walk,element,tag,role,look,place);const isControl=role!==""&&isControlRole(role)&&role!=="listbox";const isInert=look.isOrdinary&&
inner.cursor===place.cursor&&!place.delegated;const mayAct=isControl||!isInert&&mayBeClickable(element,tag,role,inner.cursor,
place);if(tag==="g"&&!mayAct&&isLabelledShape(element)){return placeShapes(walk,out.aside(()=>visitChildren(walk,look,inner)))}
if(flows&&walk.hasBusy&&isBusy(walk,look,place))out.write(" (busy) ",{});if(flows&&!mayAct&&role!=="heading"&&role!=="ro\
w"){if(tag==="sup"&&/\d$/.test(out.current.text)&&!out.gap)out.write("^",{});return visitChildren(walk,look,inner)}const isRow=role===
"row"||display==="table-row"&&tag!=="tr";let lines=isRow?rowLines(walk,element,inner):out.aside(()=>visitChildren(walk,look,
inner));if(inner.table!==place.table&&inner.table?.isDrawn)lines=gridLines(walk,element,lines);if(!flows&&walk.hasBusy&&
isBusy(walk,look,place))lines.push(ownLine("(busy: this part is still loading)"));let acts=isControl?role:mayAct?inferredRoleOf(
element,role,inner.cursor,place,lines):"";if(!acts&&!flows&&lines.length&&isScrollable(look))acts="scrollable";if(!acts&&
!place.inControl&&invitesDrops(look,lines))acts="dropzone";if(acts&&!lines.length&&!isInView(look,place))acts="";if(acts===
"clickable"&&!lines.length&&isOneOfManyShapes(walk,element))return;if(breaks)out.end();const content=flows?element.textContent??
"":"";if(content&&/^\s/.test(content))out.space();if(acts&&isRow&&lines.length===1&&lines[0]?.cells){lines[0].text+=` ${controlText(
walk,element,acts,{name:"",hint:false})}`;lines[0].control=true;placeBlock(walk,element,role,look,lines)}else if(acts&&(role===
"heading"||isRowRole(role)&&lines.length>1||role.endsWith("dialog"))){placeBlock(walk,element,role,look,out.aside(()=>writeContainer(
walk,element,acts,lines)))}else if(acts==="link")writeLink(walk,element,lines);else if(acts==="scrollable")writeScroller(
walk,element,place,lines);else if(acts)writePressable(walk,element,acts,lines);else placeBlock(walk,element,role,look,lines);
if(content&&/\s/.test(content.at(-1)??""))out.space();if(breaks)out.end()}function isInView({element,display},{area,unchanged}){
return!unchanged&&(!area||display==="contents"||overlaps(element.getBoundingClientRect(),area)||isReadersButton(element))}
function isBusy(walk,look,place){return attributeOf(look.element,"aria-busy")==="true"&&!walk.request.wordsOnly&&!place.
inControl&&isInView(look,place)}function writeScroller(walk,element,place,lines){const role=/^(?:listbox|tree|treegrid|grid|menu|feed|log)$/.
exec(attributeOf(element,"role")??"")?.[0];if(!walk.request.wordsOnly){const[part,below]=[drawnPartOfList(element),Math.
round(element.scrollHeight-element.clientHeight-element.scrollTop)];walk.isPartlyDrawn||=part!==null;if(part)lines.push(
ownLine(part));else if(place.area&&below>8)lines.push(ownLine("(it has more below)"))}writeContainer(walk,element,role?`\
scrollable ${role}`:"scrollable",lines)}function leafRoleOf(element,tag,role){if(FRAME_TAGS.has(tag))return"frame";if(tag===
"canvas"||tag==="video"||tag==="audio"||tag==="math")return tag;if(tag==="input"||tag==="select"||tag==="textarea")return role;
if(tag==="img")return role||"image";if(role==="image"||role==="progressbar"||role==="meter"){return element.childElementCount&&
!declaredNameOf(element)&&tag!=="svg"?"":role}if(FIELD_ROLES.has(role)&&(isEditor(element)||/slider|spinbutton/.test(role))){
return element.querySelector("input")&&!isEditor(element)?"":role}return""}function writeLeaf(walk,element,role,look,place){
if(role==="frame")return writeFrame(walk,element,place);if(role==="math"){const formula=attributeOf(element,"alttext")??
element.textContent;return walk.out.write(` ${squash(formula)} `,{prose:true})}if(isControlRole(role)||role==="canvas"||
role==="video"||role==="audio"){if(isControlRole(role)||!place.inControl)writeField(walk,element,role);if(role==="canvas"&&
!place.muted)walk.out.append(drawnTableLines(element));return}if(mayBeClickable(element,tagOf(element),role,look.cursor,
place)){return writePressable(walk,element,"clickable",[])}writeFigure(walk,element,role,place);if(element instanceof HTMLImageElement&&
element.useMap){const map=document.querySelector(`map[name="${CSS.escape(element.useMap.slice(1))}"]`);for(const area of map?.
querySelectorAll("area[href]")??[])writeField(walk,area,"link")}}function placeWithin(walk,element,tag,role,look,place){
if(role&&PRESSED_ROLES.has(role))return{...place,inControl:true,muted:false};if(!place.inControl&&look.cursor!==place.cursor)
place={...place,cursor:look.cursor};if(role==="table"||role==="grid"||role==="treegrid")place={...place,table:{spans:[],
hasSpans:walk.prune!==null&&Element.prototype.querySelector.call(element,'[rowspan]:not([rowspan="1"])')!==null,isDrawn:attributeOf(
element,"role")!==null}};if(place.table&&/^(?:listbox|menu|dialog)$/.test(look.isOrdinary?"":attributeOf(element,"role")??
""))place={...place,table:null};if(LIST_TAGS.has(tag)){place={...place,list:{element}};if(!look.isOrdinary&&isListenedTo(
element))return{...place,delegated:true}}if(!look.isOrdinary&&!place.inControl&&isListenedTo(element)){const rowHolder=holderOfRows(
element);if(rowHolder)return{...place,delegated:true,rowHolder}}if(tag==="label"&&element instanceof HTMLLabelElement&&element.
control){const control=element.control;if(!isShown(control)){const standsIn=/^(?:checkbox|radio|switch|file)$/.test(roleOf(
control));const inView=!place.area||overlaps(element.getBoundingClientRect(),place.area);if(!standsIn||!inView||place.unchanged)
return place;writeField(walk,control,roleOf(control),element)}return{...place,inControl:true,muted:isSaidByControl(walk,
element,control)}}if(look.isOrdinary&&!walk.hasLabellers)return place;return role!=="heading"&&namesNextField(element)?{
...place,muted:true}:place}function visitChildren(walk,look,place){const{element,root}=look;if(look.isOrdinary){for(let child=element.
firstChild;child;){const isText=child.nodeType===Node.TEXT_NODE;if(isText)visitText(walk,child,look,place);else visitNode(
walk,naturalized(child),look,place,true);child=isText?child.nextSibling:follow(child,"nextSibling")}return}if(root instanceof
ShadowRoot)noteShadowRoot(root);const folded=element instanceof HTMLDetailsElement&&!element.open;for(const child of renderedChildren(
element)){if(!folded||child instanceof Element&&tagOf(child)==="summary")visitNode(walk,child,look,place,false)}}function visitNode(walk,node,look,place,isChild){
if(node instanceof Element)visitElement(walk,node,place,isChild);else if(node instanceof Text)visitText(walk,node,look,place)}function placeBlock(walk,element,role,look,lines){if(!lines.length)return;const display=look.display;if(role==="dialog"||
role==="alertdialog")return placeDialog(walk,element,role,lines);if(role==="heading"&&!lines.some(isFrameLine)){const level=Number(
attributeOf(element,"aria-level")??tagOf(element)[1])||2;const line=joined(lines);const text=`${"#".repeat(Math.min(Math.
max(level,1),6))} ${line.text}`;return walk.out.append([{...line,text,alone:true}])}if(role==="table"||role==="grid"||role===
"treegrid"){const header=lines.findIndex(line=>line.heads===0);if(lines[header])lines[header].heads=lines.length-header}
const hasControl=lines.some(line=>line.control);const isItem=isRowRole(role)||(lines.length>1||hasControl)&&lines.some(line=>line.
prose)&&isRepeated(element);if(lines.length>1&&canJoin(lines)){const sideBySide=display.endsWith("flex")&&look.style.flexDirection.
startsWith("row");if(sideBySide||role==="listitem"||isItem&&hasControl)lines=[joined(lines)]}const isInline=display.startsWith(
"inline")&&!(role==="listitem"&&fillsItsList(element));if(isInline&&lines.length===1&&lines[0]&&!lines[0].alone){if(lines[0].
indented&&!lines[0].control)walk.out.writePart(lines[0].text);else walk.out.write(lines[0].text,lines[0]);if(lines[0].control&&
!lines[0].text.endsWith(`${ID_CLOSE})`))walk.out.gap=" \xB7 ";return}if(display==="list-item"&&role==="listitem")addBullet(
walk,element,look.style,lines);if(isItem&&(lines.length>1||lines[0]?.prose||lines[0]?.alone))markItem(lines);walk.out.append(
lines)}function fillsItsList(item){return item.clientWidth>(item.parentElement?.clientWidth||Infinity)*.8}function addBullet(walk,item,style,lines){
const[first,...rest2]=lines;if(!first||style.listStyleType==="none"||walk.request.wordsOnly)return;const list=item.parentElement;
const bullet=list instanceof HTMLOListElement?`${numberOf(walk,list,item)}. `:"- ";if(!first.alone)first.text=bullet+first.
text;first.alone=true;for(const line of rest2)if(/^ *(?:-|\d+\.) /.test(line.text))line.text=`  ${line.text}`}function numberOf(walk,list,item){
if(!walk.numbers.has(item)){const items=[...list.children].filter(child=>child instanceof HTMLLIElement);const counted=items.
filter(each=>each.checkVisibility());let number=list.reversed&&!list.hasAttribute("start")?counted.length:list.start;for(const each of counted){
if(each.hasAttribute("value"))number=each.value;walk.numbers.set(each,number);number+=list.reversed?-1:1}}return walk.numbers.
get(item)??1}function placeDialog(walk,dialog,role,lines){const declared=declaredNameOf(dialog);const name=lines.some(line=>line.
text.includes(declared))?"":` ${quoted(declared)}`;const modal=dialog!==walk.root&&isModal(dialog);const all2=walk.request.
wordsOnly?lines:[ownLine(`${modal?"modal ":""}${role}${name}:`),...lines];if(!modal)return walk.out.append(all2);if(dialog.
matches(":focus-within")||!walk.focusedModal)walk.modals.unshift(all2);else walk.modals.push(all2);walk.focusedModal||=dialog.
matches(":focus-within")}function isModal(dialog){const declared=attributeOf(dialog,"aria-modal");if(dialog.matches(":mo\
dal")||declared==="true")return true;if(declared==="false"||dialog instanceof HTMLDialogElement)return false;const floats=lineageOf(
dialog).some(each=>getComputedStyle(each).position==="fixed");return floats&&dialog.contains(document.elementFromPoint(innerWidth/
2,innerHeight/2))}function rowLines(walk,row,place){const spans=place.table?.spans??[];const cells=[];const owners=[];const isDrawn=place.
table?.isDrawn===true&&!walk.request.wordsOnly;let isHeader=true;const skipCovered=()=>{for(;(spans[cells.length]??0)>0;cells.
push([]))spans[cells.length]=(spans[cells.length]??1)-1};for(const cell of cellsOf(row)){skipCovered();const column=cells.
length;cells.push(cellLines(walk,cell,place));owners[column]=cell;isHeader&&=roleOf(cell)==="columnheader"||!cells[column]?.
length;if(!(cell instanceof HTMLTableCellElement))continue;for(let extra=1;extra<Math.min(cell.colSpan,50);extra++)cells.
push([]);for(let index=column;index<cells.length;index++)spans[index]=Math.max(cell.rowSpan-1,0)}skipCovered();const lines=cells.
flat();const isLayout=lines.some(line2=>isFrameLine(line2)||/^(?:\| |```)/.test(line2.text));const isLone=cells.length===
1&&!(walk.markdown&&isHeader)&&!(isDrawn&&owners[0]&&isOneOfSeveral(owners[0]));if(!lines.length||isLone||isLayout||lines.
length>cells.length+20)return lines;const line=joined(lines);const texts=cells.map(cell=>joined(cell).text.replaceAll("|",
"\\|"));line.text=rowText(texts);line.alone=true;line.cells=cells.length;if(isHeader)line.heads=0;if(isDrawn)line.row=gridRow(
row,owners,texts,isHeader);return[line]}function isOneOfSeveral(cell){const grid=cell.closest("[role=grid],[role=treegri\
d],[role=table]");if(!grid||indexOf(grid,"aria-colcount")===1)return false;return grid.querySelector(':is([role$=cell],[\
role$=header]) + :is([role$=cell],[role$=header]),[aria-colindex="2"]')!==null&&cell.getBoundingClientRect().width<grid.
clientWidth*.8}function gridRow(row,owners,texts,isHeader){const boxes=owners.map(cell=>cell.getBoundingClientRect());const first=boxes.
find(Boolean);const isPlaced=!(row instanceof HTMLTableRowElement)&&boxes.every(box=>!first||box.top<first.bottom&&box.bottom>
first.top);const sign=getComputedStyle(row).direction==="rtl"?-1:1;const cells=texts.flatMap((text,at)=>{const[cell,box]=[
owners[at],boxes[at]];if(!cell&&owners.some(it=>indexOf(it,"aria-colindex")))return[];return[{column:cell?indexOf(cell,"\
aria-colindex"):null,left:isPlaced&&box?sign*box.left:at*10,text}]});const index=indexOf(row,"aria-rowindex")??indexOf(owners.
find(Boolean)??row,"aria-rowindex");const own=row.getBoundingClientRect();return{index,top:(own.height?own:first??own).top,
isHeader,cells,text:rowText(texts)}}function cellLines(walk,cell,place){const lines=walk.out.aside(()=>visitElement(walk,
cell,place));if(walk.request.wordsOnly)return lines;const isInView2=()=>!place.unchanged&&(!place.area||overlaps(cell.getBoundingClientRect(),
place.area));const picture=lines.length||!cell.firstElementChild?null:cell.querySelector("i,svg,span:empty");const icon=picture&&
isInView2()&&isShown(picture)&&iconOf(picture);if(icon)lines.push({text:`(${icon})`,prose:true,control:false});const[order,
last]=[attributeOf(cell,"aria-sort"),lines.at(-1)];if(last&&(order==="ascending"||order==="descending"))last.text+=` (so\
rted ${order})`;const role=place.table?.isDrawn&&!walk.markdown?attributeOf(cell,"role"):null;if(role!=="gridcell"&&role!==
"cell"&&!(role==="columnheader"&&lines.length))return lines;const name=role==="columnheader"?"":declaredNameOf(cell)||readersCaptionOf(
cell);const takesKeys2=attributeOf(cell,"tabindex")!==null&&!cell.closest("[aria-readonly=true]");if(!(takesKeys2||name)||
!isInView2()||lines.some(isFrameLine))return lines;const content=joined(lines);if(content.control){if(!name||!content.prose)
return lines;return[{...content,text:`${controlText(walk,cell,"cell",{name,hint:false})}: ${content.text}`}]}const value=name&&
!name.includes(content.text)?content.text:"";const text=controlText(walk,cell,"cell",{name:name||content.text,value,hint:false});
return[{text,prose:lines.length>0,control:true}]}function readersCaptionOf(cell){const first=cell.firstElementChild&&cell.
querySelector("[aria-hidden=true]")?.previousElementSibling;return first?.checkVisibility()&&!isShown(first)?squash(first.
textContent):""}function gridLines(walk,grid,lines){if(!lines.length||walk.request.wordsOnly)return lines;const part=drawnPartOfGrid(
grid);walk.isPartlyDrawn||=part!==null;return[...arrangedGrid(lines),...part?[...walk.markdown?[{...ownLine(""),spacer:true}]:
[],ownLine(part)]:[]]}function cellsOf(row){return renderedChildren(row).flatMap(child=>{if(!(child instanceof Element))
return[];const display=getComputedStyle(child).display;if(display==="none")return[];const wraps=!roleOf(child)&&(display===
"contents"||wrapsCells(child));return wraps?cellsOf(child):[child]})}function wrapsCells(element){const cell=Element.prototype.
querySelector.call(element,"[role$=cell],[role=columnheader],[role=rowheader]");return cell!==null&&!element.contains(cell.
closest("[role=row],tr"))}function writeFrame(walk,frame,place){const box=frame.getBoundingClientRect();if(box.width<=1||
box.height<=1)return;let area=null;if(place.area){const shown=sharedArea(box,place.area);const{x,y,scale}=frameOrigin(frame,
box);area={left:(shown.left-x)/scale,top:(shown.top-y)/scale,right:(shown.right-x)/scale,bottom:(shown.bottom-y)/scale}}
const name=nameOf(frame,"");walk.met++;walk.out.append([ownLine(FRAME_MARK+walk.frames.length)]);walk.frames.push({id:idOf(
frame),label:defused(name?`frame ${quoted(name)}`:"frame"),area})}function writeFigure(walk,element,role,place){const name=nameOf(
element,role);if(place.muted||isChartMark(element)&&!hasRoomForMark(walk,element))return;if(role==="image"){const bare=place.
inControl||walk.request.wordsOnly;if(name)walk.out.write(bare?` ${name} `:` ![${name}] `,{prose:true});return}const native=element instanceof
HTMLProgressElement||element instanceof HTMLMeterElement;const value=native&&element.hasAttribute("value")?`${element.value}\
 of ${element.max}`:fieldText(element);const text=`${role}${name?` ${quoted(name)}`:""}${value?` = ${quoted(value)}`:""}`;
walk.out.write(` ${text} `,{prose:true})}var EMPHASIS=new Map(Object.entries({strong:"**",b:"**",em:"*",code:"`",kbd:"`",samp:"`"}));var SPACED_TAGS=new Set("p u\
l ol dl figure blockquote details section article".split(" "));var LONGEST_CAPTION=40;var Markdown=class{tight=false;verbatim=false;open=new Set;constructor(whole){
this.whole=whole}write(walk,element,tag,look,place){const out=walk.out;if(tag==="br")return void out.end();const role=roleOf(
element);const breaks=!/^(?:inline|contents|ruby)/.test(look.display);const isFurnishing=!this.whole&&element!==walk.root&&
isFurniture(element,tag,breaks);if(isFurnishing||isPlainButton(element,tag,role))return void walk.met++;if(/^(?:table|grid|treegrid)$/.
test(role))place={...place,table:{spans:[],isDrawn:attributeOf(element,"role")!==null}};const children=()=>visitChildren(
walk,look,place);const leaf=isEditor(element)&&!isSecret(element)?"":leafRoleOf(element,tag,role);if(breaks)out.end();if(leaf)
this.leaf(walk,element,leaf,place);else if(this.verbatim)children();else if(tag==="pre")this.code(walk,element,children);else if(role===
"heading")this.spaced(out,this.heading(walk,element,look,children));else if(role==="row")out.append(this.tightly(()=>rowLines(
walk,element,place)));else if(/^(?:table|grid|treegrid)$/.test(role))this.spaced(out,delimited(place.table?.isDrawn?gridLines(
walk,element,out.aside(children)):out.aside(children)));else if(role==="listitem"&&breaks)this.item(walk,element,children);else if(role===
"link")this.link(walk,element,children);else if(EMPHASIS.has(tag)&&!breaks)this.emphasis(walk,element,EMPHASIS.get(tag)??
"",children);else if(tag==="blockquote")this.spaced(out,prefixed(trimmed(out.aside(children)),"> ","> "));else if(SPACED_TAGS.
has(tag)&&breaks)this.spaced(out,out.aside(children));else{if(tag==="sup"&&/\d$/.test(out.current.text)&&!out.gap)out.write(
"^",{});children()}if(breaks)out.end()}tightly(work){const was=this.tight;this.tight=true;try{return work()}finally{this.
tight=was}}spaced(out,lines){const gap={...ownLine(""),spacer:true};if(lines.length)out.append(this.tight?lines:[gap,...lines,
gap])}leaf(walk,element,role,place){const out=walk.out;walk.met++;if(role==="frame"||role==="math")return writeLeaf(walk,
element,role,new Look(element,tagOf(element)),place);if(element instanceof HTMLImageElement){const[name,address]=[nameOf(
element,role),addressToCite(element.currentSrc||element.src)];if(name)out.write(` ![${bracketsEscaped(name)}]${address&&
`(${address})`} `,{prose:true})}else if(CHECKED_ROLES.has(role)){out.write(statesOf(element,role).includes("checked")?" \
[x] ":" [ ] ",{})}else if(!FIELD_ROLES.has(role)){if(!isControlRole(role))writeFigure(walk,element,role,place)}else if(!isSecret(
element)){out.space();out.writeVerbatim(legible(fieldText(element)));out.space()}}heading(walk,element,look,children){const lines=this.
tightly(()=>walk.out.aside(children));return walk.out.aside(()=>placeBlock(walk,element,"heading",look,lines))}code(walk,element,children){
this.verbatim=walk.out.keepsBlankLines=true;const lines=trimmed(walk.out.aside(children));this.verbatim=walk.out.keepsBlankLines=
false;if(!lines.length)return;let fence="```";for(const line of lines){for(const[run]of line.text.matchAll(/`{3,}/g))if(run.
length>=fence.length)fence=`${run}\``}const classes=[element,element.firstElementChild].map(it=>it&&attributeOf(it,"clas\
s"));const language=/\blang(?:uage)?-([\w+#-]{1,20})/.exec(classes.join(" "))?.[1]??"";this.spaced(walk.out,[ownLine(fence+
language),...lines,ownLine(fence)])}item(walk,element,children){const list=element.parentElement;const bullet=list instanceof
HTMLOListElement?`${numberOf(walk,list,element)}. `:"- ";const lines=this.tightly(()=>walk.out.aside(children));walk.out.
append(prefixed(lines,bullet," ".repeat(bullet.length)))}link(walk,element,children){const href=attributeOf(element,"hre\
f")??attributeOf(element,"xlink:href");const address=href===null||href==="#"?"":addressToCite(href);const lines=this.tightly(
()=>walk.out.aside(children));const isAnchor=href?.startsWith("#")&&element.closest("h1, h2, h3, h4, h5, h6");if(href?.startsWith(
"#")&&lines.every(line=>/^[#\u00a7\u00b6\ud83d\udd17]$/u.test(line.text)))return;if(address&&!isAnchor){if(!lines.length)lines.push({...blankLine(),
text:nameOf(element,"link")});const line=lines.find(headingMarkOf)??lines.find(it=>it.text&&!isFrameLine(it));const mark=headingMarkOf(
line);const text=line?.text.slice(mark.length)??"";if(line)line.text=`${mark}[${text.includes("![")?text:bracketsEscaped(
text)}](${address})`}placeInline(walk.out,element,lines)}emphasis(walk,element,mark,children){const holdsLink=mark==="`"&&
element.querySelector("a[href]");if(holdsLink||this.open.has(mark)||this.open.has("`"))return children();this.open.add(mark);
const lines=walk.out.aside(children);this.open.delete(mark);const[line]=lines;if(line&&lines.length===1&&!line.alone){line.
text=mark==="`"&&line.text.includes(mark)?`\`\` ${line.text} \`\``:mark+line.text+mark}placeInline(walk.out,element,lines)}};
function isPlainButton(element,tag,role){if(role!=="button"||tag==="summary"||attributeOf(element,"aria-expanded")!==null)
return false;return squash(element.textContent).length<=LONGEST_CAPTION&&!element.closest("h1, h2, h3, h4, h5, h6")}function placeInline(out,element,lines){
const content=element.textContent??"";if(/^\s/.test(content))out.space();if(lines.length>1||lines[0]?.alone)out.append(lines);else if(lines[0])
out.write(lines[0].text,lines[0]);if(/\s$/.test(content))out.space()}function addressToCite(href){const url=href?URL.parse(
href,document.baseURI):null;if(!url||/^(?:javascript|data|blob|about):$/.test(url.protocol))return"";return url.href.replace(
/[()\s]/g,character=>({"(":"%28",")":"%29"})[character]??"%20")}function bracketsEscaped(text){return text.replace(/`[^`]*`|[[\]]/g,
part=>part.length>1?part:`\\${part}`)}function prefixed(lines,first,others){return lines.map((line,index)=>isFrameLine(line)?
line:ownLine(((index?others:first)+line.text).trimEnd()))}function trimmed(lines){const start=lines.findIndex(line=>line.
text);const inner=lines.slice(start,lines.findLastIndex(line=>line.text)+1);return inner.filter((line,index)=>!line.spacer||
!inner[index-1]?.spacer)}function delimited(lines){const rows=lines.filter(line=>line.cells);const[header]=rows;if(!header)
return lines;const columns=rows.reduce((most,row)=>Math.max(most,row.cells??0),0);header.text+=" |".repeat(columns-(header.
cells??0));for(const row of rows)delete row.cells;return lines.toSpliced(lines.indexOf(header)+1,0,ownLine(`|${" --- |".
repeat(columns)}`))}var lastWalk={frames:new Set,area:null};function wasMissed(frame){const box=frame.getBoundingClientRect();if(box.width<=
1||box.height<=1||lastWalk.frames.has(idOf(frame)))return false;return(!lastWalk.area||overlaps(box,lastWalk.area))&&isShown(
frame)}function pixelsBelow(){return Math.max(Math.round((document.scrollingElement?.scrollHeight??0)-scrollY-innerHeight),
0)}function takesInRest(request){return request.toEnd&&window===top&&pixelsBelow()<=innerHeight/2}function snapshot(request){
const unknownListeners=request.listeners?keepListeners(request.listeners):[];if(unknownListeners.length)return{unknownListeners};
let{walk,lines}=walkDocument(request,request.region!==null);if(request.markdown&&!lines.length&&request.region===null)({
walk,lines}=walkDocument(request,true));const title=document.title;const text=lines.map(line=>defused(line.text)).join("\
\n");return{outline:{heading:defused([shortened(squash(title),200),shortened(location.href,300).replace(/=[^=]*\u2026$/,"=\u2026")].
filter(Boolean).join(" \xB7 ")),text,items:lines.flatMap((line,start)=>line.items?.map(length=>[start,length])??NOTHING),
tables:lines.flatMap((line,start)=>line.heads?[[start,line.heads]]:NOTHING),frames:walk.frames,above:Math.max(Math.round(
scrollY),0),below:takesInRest(request)?0:pixelsBelow(),cut:walk.cut,isPartlyDrawn:walk.isPartlyDrawn,pdfAt:isPdf()?defused(
shortened(location.href,2e3)):null,lostSomething:request.watch==="after"&&Boolean(currentWatch?.lostSomething),leftSomethingOut:request.
watch==="before"&&Boolean(currentWatch?.leftSomethingOut),suspects:walk.suspects.handOver(),challenge:window===top&&showsChallenge(
walk,text),isSmall:hasShortMarkup()}}}function walkDocument(request,whole){const page=request.markdown&&!whole?mainContent():
document.documentElement;const root=request.region===null?page:currentElement(request.region);const walk=new Walk(request,
root??document.createElement("html"));if(isPdf()||window!==top&&location.protocol==="chrome-error:")return{walk,lines:[]};
const source=request.markdown?sourceText():null;if(source!==null){walk.cut=source.length>MOST_CHARACTERS;return{walk,lines:plainLines(
source.slice(0,MOST_CHARACTERS)).map(ownLine)}}if(request.markdown)walk.markdown=new Markdown(whole);const isLarge=isLargePage();
let area=request.inView?sharedArea(request.area??viewportArea(),viewportArea()):null;if(area&&takesInRest(request))area=
{...area,bottom:area.bottom+pixelsBelow()};if(request.watch==="before")walk.prune=new Watch().pruneBefore();else if(request.
watch==="after")walk.prune=(currentWatch??new Watch).pruneAfter();else if(area&&(isLarge||!request.thorough)){const overlays=isLarge?
ancestorsOfOverlays():ancestorsOfAllIn(area);walk.prune=(element,place)=>overlays.has(element)||!liesOutside(element,area)?
place:null}const flags={muted:false,inControl:false,delegated:false,unchanged:false};if(root&&(request.region===null||isShown(
root))){withLabelIndex(()=>{const isWhole=root===document.documentElement&&!(walk.prune&&isLarge);if(isWhole)walk.kind=Cascade.
read(undeclaredControls());visitElement(walk,root,{...flags,cursor:"",area,clipper:null,table:null})})}walk.out.end();lastWalk=
{frames:new Set(walk.frames.map(frame=>frame.id)),area};const behind=walk.modals.length&&walk.out.lines.length&&!request.
wordsOnly;const lines=[...walk.modals.flat(),...behind?[ownLine("behind the dialog:")]:[],...walk.out.lines];return{walk,
lines:request.markdown?trimmed(lines):lines}}var COVER_STYLE=Object.entries({transition:"none",filter:"contrast(0)","box-shadow":"inset 0 0 0 4000px #888","-webkit-t\
ext-fill-color":"transparent","text-shadow":"none"});var coverRemovers=[];var coverTimer=0;function paintOver(element){const style=element.
style;const[markup,before]=[element.getAttribute("style"),style.cssText];for(const[property,value]of COVER_STYLE)style.setProperty(
property,value,"important");if(FRAME_TAGS.has(tagOf(element)))style.setProperty("filter","opacity(0)","important");coverRemovers.
push(()=>{style.cssText=`${before} transition: none !important`;void getComputedStyle(element).filter;style.cssText=before;
if(element.getAttribute("style")===markup)return;if(markup===null)element.removeAttribute("style");else element.setAttribute(
"style",markup)})}function removeCovers(){clearTimeout(coverTimer);for(const remove of coverRemovers.splice(0).reverse())
remove()}async function coverSecrets(frames,lifetime){removeCovers();const fields=withLabelIndex(()=>queryAll("input, te\
xtarea, [contenteditable]").filter(field=>fieldText(field)&&isSecret(field)));const missed=queryAll("iframe, frame").filter(
wasMissed);for(const element of[...fields,...missed,...frames.map(id=>elementsById.get(id)?.deref())]){if(element instanceof
HTMLElement)paintOver(element)}return keepCovers(lifetime)}async function keepCovers(lifetime){if(!coverRemovers.length)
return false;coverTimer=setTimeout(removeCovers,lifetime);await new Promise(painted=>{requestAnimationFrame(()=>requestAnimationFrame(
painted));setTimeout(painted,250)});return true}var maskedFields=new WeakSet;var blanked=[];function everyFrame(){return queryAll("iframe, frame, object, embed").map(idOf)}
function valuesOf(field){return[fieldText(field),field.getAttribute("value"),field.textContent].filter(Boolean)}function filledSecrets(){
const fields=queryAll("input, textarea, [contenteditable]");return withLabelIndex(()=>fields.filter(field=>valuesOf(field).
length>0&&isSecret(field)))}function leaveOutOfMarkup(element){if(element.hasAttribute("hidden"))return;const hasFocus=element.
matches(":focus");if(hasFocus&&element instanceof HTMLInputElement)return blankAttributes(element);if(hasFocus)coverRemovers.
push(()=>element.focus({preventScroll:true}));const{display}=getComputedStyle(element);paintOver(element);element.style.
setProperty("display",display,"important");element.setAttribute("hidden","");coverRemovers.push(()=>element.removeAttribute(
"hidden"))}function blankAttributes(input){const values=valuesOf(input);for(const attribute of[...input.attributes]){const{
name,value}=attribute;if(!/value|^data-/.test(name)||!values.includes(value))continue;attribute.value="";blanked.push(attribute);
coverRemovers.push(()=>void(attribute.value||=value))}}function mirrorsOf(field){const values=valuesOf(field);const repeats=it=>it.
getAttributeNames().some(name=>values.includes(it.getAttribute(name)));return lineageOf(field).filter(it=>(shadowOf(it)||
tagOf(it).includes("-"))&&repeats(it))}async function maskSecrets(format,frames,lifetime){removeCovers();const fields=filledSecrets();
maskedFields=new WeakSet(fields);blanked=[];for(const element of[...fields,...frames.map(id=>elementsById.get(id)?.deref())]){
if(!(element instanceof HTMLElement))continue;if(format==="mhtml"){for(const it of[element,...mirrorsOf(element)])if(it instanceof
HTMLElement)leaveOutOfMarkup(it);continue}paintOver(element);if(maskedFields.has(element))element.style.setProperty("-we\
bkit-text-security","disc","important");else element.style.setProperty("visibility","hidden","important")}return keepCovers(
lifetime)}function masksHeld(){return blanked.every(({value})=>!value)&&filledSecrets().every(field=>maskedFields.has(field))}
function secretNames(){return withLabelIndex(()=>queryAll("input,textarea").filter(isSecret)).map(it=>attributeOf(it,"na\
me")??"")}var MOST_SECRET_VALUES=50;var MOST_SECRET_CHARS=1024;var FEWEST_CODE_BOXES=4;function isCodeBox(input){if(!(input instanceof
HTMLInputElement)||!/^(?:text|tel|number|password)$/.test(input.type))return false;if(input.maxLength===1)return true;const{
width,height}=input.getBoundingClientRect();return input.value.length<=1&&width>0&&width<=2*height}function codeBoxesOf(field){
if(!isCodeBox(field))return[];const{top:top2,bottom}=field.getBoundingClientRect();const isBeside=it=>it.getBoundingClientRect().
top<=bottom&&it.getBoundingClientRect().bottom>=top2;let row=[];for(const around of lineageOf(field,5).slice(1)){const roots2=[
around,...[around,...around.querySelectorAll("*")].flatMap(it=>shadowOf(it)??[])];const boxes=roots2.flatMap(root=>[...root.
querySelectorAll("input")]).filter(isCodeBox);row=field.maxLength===1?boxes.filter(it=>it.maxLength===1):boxes.filter(isBeside);
if(row.length>=6||around===field.form)break}return row.length>=FEWEST_CODE_BOXES&&row.length<=12&&row.includes(field)?row:
[]}function filledFields(){const inRows=new Set;return queryAll("input,textarea").flatMap(field=>{const value=fieldText(
field);if(!value||inRows.has(field))return[];const boxes=value.length===1?codeBoxesOf(field):[];for(const box of boxes)inRows.
add(box);return boxes.length>0?[{fields:boxes,value:boxes.map(fieldText).join("")}]:[{fields:[field],value}]})}function scriptReadableTexts(){
const readers=[()=>document.documentElement.outerHTML,()=>allRoots().map(root=>root instanceof ShadowRoot?root.innerHTML:
"").join("\n"),()=>[location.href,performance.getEntriesByType("navigation")[0]?.name,document.referrer,window.name].join(
"\n"),()=>JSON.stringify(history.state),()=>document.cookie,()=>Object.entries(localStorage).flat().join("\n"),()=>Object.
entries(sessionStorage).flat().join("\n")];return readers.map(read=>{try{return read().toWellFormed()}catch{return""}})}
function readableByScripts(everything){const secretOnes=filledSecrets();const rows=secretOnes.filter(it=>fieldText(it).length===
1).map(it=>codeBoxesOf(it).map(fieldText).join(""));const secrets=[...new Set([...secretOnes.flatMap(valuesOf),...rows])].
filter(Boolean).slice(0,MOST_SECRET_VALUES);return{origin,secrets:secrets.map(it=>String(it).slice(0,MOST_SECRET_CHARS).
toWellFormed()),values:everything?filledFields().map(({value})=>value.toWellFormed()):[],texts:everything?scriptReadableTexts():
[]}}function sameOriginFrames(){return queryAll("iframe,frame,object").filter(it=>it.contentDocument).map(idOf)}var MOST_CHOICES=2e3;var MOST_SUGGESTIONS=30;var UNTYPED_INPUTS=/^(?:button|checkbox|color|file|image|radio|range|reset|submit|date|datetime-local|month|time|week)$/;
var personsFields=new Set;var CODE_WORDS=/\b(?:code|c[o\u00f3]digo|codice|kode?|koodi|token|digits?|verif\w*|tan)\b|(?:sicherheits|best\u00e4tigungs|einmal)code|\u043a\u043e\u0434|[\u8bc1\u8b49\u8ba4\u8a8d]\u7801|[\u8bc1\u8b49\u8ba4\u8a8d]\u78bc|\u30b3\u30fc\u30c9|\ucf54\ub4dc|\uc778\uc99d/i;
var SURE_CODE_WORDS=/\b(?:verif\w*|one time|sms|text(?:ed)? message|security|authenticat\w*|sent|received|code from|pin)\b|^\W*code\W*$/i;
var PLAIN_NAMES=/\b(?:zip|post(?:al| ?code)|plz|promo|coupon|discount|voucher|referr|countr)|\u043f\u043e\u0447\u0442|\u043f\u0440\u043e\u043c\u043e|\u90f5\u4fbf|\uc6b0\ud3b8/i;
var PLAIN_WORDS=/\b(?:area|dial|product|item|sort|bank|branch|swift|tax|amount|price|date|order|invoice|source|colou?r|booking|reservation|course|airport|flight|tracking)\b/i;
var LONGEST_LOOSE_LABEL=80;function captionOf(field){for(const around of lineageOf(field).slice(0,3)){for(let node=around.
previousSibling;node;node=node.previousSibling){if(node instanceof Element&&(node.matches("input")||node.querySelector("\
input")))return"";const text=(node instanceof HTMLElement?node.innerText:node instanceof Text?node.data:"").trim();if(text)
return text.length<=LONGEST_LOOSE_LABEL?text:""}}return""}function takesCode(field,value){if(!(field instanceof HTMLInputElement)||
!/^(?:text|tel|number)$/.test(field.type))return false;const spelledOut=text=>text.replace(/([a-z])([A-Z\d])/g,"$1 $2").
replace(/[-_]/g," ");const own=nameOf(field,"textbox");const label=spelledOut(own&&own!==field.placeholder?own:`${captionOf(
field)} ${own}`);const names=spelledOut([field.name,field.id,field.autocomplete].join(" / "));if(PLAIN_NAMES.test(`${label}\
 / ${names}`))return false;const isLabelled=CODE_WORDS.test(label);if(isLabelled&&SURE_CODE_WORDS.test(label))return true;
const isSized=/^\d{6,8}$/.test(value??"")&&field.maxLength===value?.length;const mayBeCode=(isLabelled||CODE_WORDS.test(
names))&&(value===null||/\d/.test(value));return(mayBeCode||isSized)&&!PLAIN_WORDS.test(isLabelled?label:`${label} / ${names}`)}
function valueAfter(field,text){const value=fieldText(field);if(!text)return value;if(!isPlain(field)||field.selectionStart===
null)return getSelection()?.type==="Range"?text:value+text;const typed=value.slice(0,field.selectionStart)+text+value.slice(
field.selectionEnd??value.length);return field.maxLength>0?typed.slice(0,field.maxLength):typed}function contentAfter(field,text){
const boxes=codeBoxesOf(field);if(!boxes[0])return{id:idOf(field),value:valueAfter(field,text).toWellFormed(),wasEmpty:text!==
""&&!fieldText(field)};const[letters,start]=[[...text],boxes.findIndex(it=>it===field)];const pairs=boxes.map((box,at)=>[
box.name,letters[at-start]??box.value]);return{id:idOf(boxes[0]),value:pairs.map(([,value])=>value).join("").toWellFormed(),
query:pairs.flat().every(Boolean)?String(new URLSearchParams(pairs)):null,wasEmpty:text!==""&&boxes.every(box=>!box.value)}}
function personsFocus(typing,wasTapped){const element=focusedElement();if(!element)return null;const id=idOf(element);if(element.
matches("iframe,frame"))return{id,frame:true};if(!typing)return{id,editing:editingOf(element),picker:takePicker(element,
wasTapped),suggestions:suggestionsOf(element)};const boxes=codeBoxesOf(element);const isNewSecret=typing.secret||boxes.length>
0||takesCode(element,valueAfter(element,typing.text));for(const field of new Set([element,...boxes])){if(isNewSecret)markSecret(
field);if(personsFields.size<1e3)personsFields.add(field)}return{id,content:isSecret(element)?contentAfter(element,typing.
text):null}}function secretIn(id){return contentAfter(elementOf(id),"")}function asksForSecret(){const isForSignIn=it=>isSecret(
it)||takesCode(it,null)||codeBoxesOf(it).length>0;return withLabelIndex(()=>queryAll("input").filter(isRendered).some(isForSignIn))}
function awaitsRedirect(){return document.querySelector("meta[http-equiv=refresh i][content*=url i]")!==null}function keepInView(id){
return elementOf(id).scrollIntoView({block:"nearest",inline:"nearest"})}function editingOf(element){const isInput=element instanceof
HTMLInputElement;const takesText2=isInput?!UNTYPED_INPUTS.test(element.type):element instanceof HTMLTextAreaElement||isEditor(
element);if(!takesText2)return"";const isSecretField=isSecret(element);if(!isInput)return"text";if(/numeric|decimal|tel|number/.
test(`${element.inputMode} ${element.type}`))return"numeric";return isSecretField?"secret":element.type==="email"?"email":
"text"}function suggestionsOf(field){if(!(field instanceof HTMLInputElement)||!field.list||!editingOf(field)||isSecret(field))
return[];const typed=field.value.toLowerCase();const fits=it=>!it.disabled&&it.value.length<=200&&`${it.value} ${it.label}`.
toLowerCase().includes(typed);return[...field.list.options].filter(it=>it.value&&it.value!==field.value&&fits(it)).slice(
0,MOST_SUGGESTIONS).map(it=>it.value.toWellFormed())}function takePicker(field,wasTapped){const isSelect=field instanceof
HTMLSelectElement&&getComputedStyle(field).appearance!=="base-select";const hasCalendar=field instanceof HTMLInputElement&&
VALUE_EXAMPLES.has(field.type);const isWanted=wasTapped&&hasCalendar&&field.matches(":hover:read-write")||CSS.supports("\
selector(:open)")&&field.matches(":open");if(!(isSelect||hasCalendar)||!isWanted)return null;field.blur();field.focus();
const text=shortened(nameOf(field,roleOf(field)),200);if(field instanceof HTMLInputElement)return{kind:field.type,text,value:field.
value};const options=[...field.options].slice(0,MOST_CHOICES).map(option=>({label:shortened(option.label,200),group:option.
parentElement instanceof HTMLOptGroupElement?shortened(option.parentElement.label,200):"",disabled:option.matches(":disa\
bled")||option.hidden!==false}));return{kind:"select",text,value:String(field.selectedIndex),options}}function pickForPerson(id,value){
const field=elementOf(id);if(!(field instanceof HTMLSelectElement))return setValue(id,value);const option=field.options[Number(
value)];if(!option||option.selected||option.matches(":disabled"))return false;option.selected=true;announceChange(field);
return true}function emptyField(field){if(isPlain(field))field.value="";else field.textContent="";announceChange(field)}
async function eraseField(field){if(!(field instanceof HTMLInputElement)||!field.value)return;const rendered=()=>new Promise(
resolve=>setTimeout(resolve));field.focus({preventScroll:true});await rendered();const key={key:"Backspace",code:"Backsp\
ace",keyCode:8,bubbles:true,cancelable:true,composed:true};field.dispatchEvent(new KeyboardEvent("keydown",key));await rendered();
field.value=""}function fieldValues(){return filledFields().filter(({fields})=>fields.every(it=>takesText(it)||it.matches(
"[type=hidden]"))).map(({fields,value})=>[fields.map(idOf),value.toWellFormed()])}function emptyFields(ids){for(const field of ids.
map(id=>elementsById.get(id)?.deref()))if(field)emptyField(field)}async function forgetSecrets(){takeClip();const fields=[
...new Set([...personsFields,...queryAll("input,textarea")])];const secretOnes=withLabelIndex(()=>fields.filter(field=>fieldText(
field)&&isSecret(field)));const secrets=secretOnes.map(fieldText);const copies=fields.filter(field=>fieldText(field).length>=
4&&secrets.includes(fieldText(field)));const emptied2=[...new Set([...secretOnes,...copies])];emptied2.forEach(emptyField);
for(const field of emptied2.reverse())await eraseField(field);for(const field of personsFields)if(editingOf(field)&&field!==
document.body)field.parentNode?.insertBefore(field,field.nextSibling);personsFields.clear();return secrets.slice(0,20).map(
secret=>secret.slice(0,1e3))}function replaceAddress(url){return history.replaceState(history.state,"",url)}var MOST_FIELDS=50;function textsToSend(id,isEnter){const element=elementOf(id);const form=lineageOf(element).find(isSubmitter)?.
form??(isEnter&&element instanceof HTMLInputElement?element.form:null);if(!form)return[];const fields=queryAll("input").
filter(it=>it instanceof HTMLInputElement).filter(it=>it.form===form);if(fields.some(it=>it.type==="password"))return[];
const drawn=[...form.querySelectorAll("[contenteditable][aria-multiline=false]")].filter(it=>it instanceof HTMLElement);
return[...fields.filter(it=>!it.name&&!it.matches(HAS_LIST)),...drawn].filter(it=>it!==element&&textsBefore.has(it)&&textIn(
it).trim()&&!isSecret(it)).slice(0,MOST_FIELDS).map(field=>({...named2(field),text:textIn(field).slice(0,200)}))}function wheelDetour(id){const field=elementOf(id);if(!field.matches(":is(input,[role=spinbutton],[role=slider]):hover"))
return 0;const scrolls=it=>!it.matches("html,body")&&it.scrollHeight>it.clientHeight&&/auto|scroll/.test(getComputedStyle(
it).overflowY);const pane=lineageOf(field).slice(1).find(scrolls)?.getBoundingClientRect();const box=field.getBoundingClientRect();
const above=box.top-Math.max(pane?.top??0,0);const below=Math.min(pane?.bottom??innerHeight,innerHeight)-box.bottom;return(box.
height+2)*(above>below?-1:1)}var TESTS_VALUE=/value|(?:@|attribute\s*::)\s*(?:\*|node)/i;var REDACTED="[redacted]";function select(root,selector){return root instanceof
Element?allWithin(root,selector):[...root.querySelectorAll(selector)]}var treeOf=node=>Node.prototype.getRootNode.call(node);
function secretsBeside(root){const[all2,isBeside]=[filledSecrets(),it=>treeOf(it)===treeOf(root)];return{fields:all2.filter(
isBeside),holders:[...all2,...all2.flatMap(mirrorsOf)].filter(isBeside)}}function byCss(root,selector){const holders=mayTestValues(
selector)?secretsBeside(root).holders:[];return select(root,holders.length?sparing(holders.map(placeOf).join(),selector):
selector)}function placeOf(element){const steps=[];for(let at=element;at;at=Reflect.get(Node.prototype,"parentElement",at)){
let place=1;for(let before=at;before=Reflect.get(Element.prototype,"previousElementSibling",before);)place++;steps.unshift(
`:nth-child(${place})`)}return`:not(* *)${steps.join(">")}`}function byPath2(root,path){const{fields,holders}=secretsBeside(
root);const[withText,withValues]=[fields.filter(it=>it.textContent),TESTS_VALUE.test(path)?holders:[]];if(!withText.length&&
!withValues.length)return follow2(document,root,path);const[tree,inert]=[treeOf(root),document.cloneNode()];const copy=tree===
document?inert:inert.createDocumentFragment();for(const child of tree.childNodes)copy.appendChild(inert.importNode(child,
true));const[originals,copies]=[[tree,...select(tree,"*")],[copy,...select(copy,"*")]];const copyOf=node=>copies[originals.
indexOf(node)];for(const it of withValues.flatMap(holder=>[...copyOf(holder).attributes]))if(it.name.includes("value"))it.
value=REDACTED;for(const it of withText)copyOf(it).textContent=REDACTED;const originalOf=new Map(copies.map((it,at)=>[it,
originals[at]]));return follow2(inert,copyOf(root),path).map(it=>originalOf.get(it)??document)}function follow2(owner,root,path){
const found=owner.evaluate(path,root,namespaceOf,XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);return Array.from({length:found.
snapshotLength},(_,at)=>found.snapshotItem(at))}function namespaceOf(prefix){const declared=queryAll("*").find(it=>it.lookupNamespaceURI(
prefix));return declared?.lookupNamespaceURI(prefix)??(prefix==="svg"?"http://www.w3.org/2000/svg":null)}function childrenOf(element){const children=[];for(let child=follow(element,"firstChild");child;child=follow(child,"next\
Sibling"))children.push(child);return children}function boundsOf(element){if(element!==document.documentElement)return Element.
prototype.getBoundingClientRect.call(element);const viewport=document.compatMode==="CSS1Compat"?element:document.body??element;
return new DOMRect(0,0,viewport.clientWidth,viewport.clientHeight)}function isLaidOut(element){return lineageOf(element).
every(it=>{const{display,contentVisibility}=getComputedStyle(it);const parent=it.parentElement;const isFolded=parent instanceof
HTMLDetailsElement&&!parent.open&&tagOf(it)!=="summary";return display!==""&&display!=="none"&&contentVisibility!=="hidd\
en"&&!isFolded})}function hasSize(element){const[{width,height},style]=[boundsOf(element),getComputedStyle(element)];if(width>
0&&height>0)return true;if(tagOf(element)==="path"&&width+height>0)return parseInt(style.strokeWidth,10)>0;if(style.visibility!==
"visible"||style.overflow==="hidden"||!isLaidOut(element))return false;const isIndentation=text=>/[\n\r\t]/.test(text)&&
text.trim()==="";return childrenOf(element).some(it=>it instanceof Text?!isIndentation(it.data):it instanceof Element&&hasSize(
it))}function clipperOf(element){const[root,{position}]=[document.documentElement,getComputedStyle(element)];if(position===
"fixed")return element===root?null:root;for(let around=element.parentElement;around instanceof Element;around=Reflect.get(
Node.prototype,"parentElement",around)){const style=getComputedStyle(around);const hasNoBox=style.display.startsWith("in\
line")||style.display==="contents";if(around===root||!(hasNoBox||position==="absolute"&&style.position==="static"))return around}
return null}function overflowOf(box){const root=document.documentElement;const body=getComputedStyle(root).overflow==="v\
isible"?document.body:null;if(box===body)return["visible","visible"];const{overflowX,overflowY}=getComputedStyle(box===root?
body??root:box);return[overflowX,overflowY].map(it=>box===root&&it==="visible"?"auto":it)}function isCutOff(element){const[
own,root]=[boundsOf(element),document.documentElement];let isFixed=getComputedStyle(element).position==="fixed";for(let box=clipperOf(
element);box;box=clipperOf(box)){const[rules,frame]=[overflowOf(box),boundsOf(box)];const[left,top2]=box===root?[scrollX,
scrollY]:[box.scrollLeft,box.scrollTop];const axes=[{rule:rules[0],before:frame.left-own.right,after:own.left-frame.right,
scrolled:left,beyond:own.left+left-root.scrollWidth},{rule:rules[1],before:frame.top-own.bottom,after:own.top-frame.bottom,
scrolled:top2,beyond:own.top+top2-root.scrollHeight}].filter(({rule})=>rule!=="visible");if(axes.length>0&&(frame.width===
0||frame.height===0))return true;const outside=axes.filter(({before,after})=>before>0||after>=0);if(outside.some(it=>it.
rule==="hidden"||it.before>it.scrolled||isFixed&&it.beyond>=0))return true;if(outside.length>0)return isCutOff(box);isFixed||=
getComputedStyle(box).position==="fixed"}return false}function isWhollyCutOff(element){return isCutOff(element)&&childrenOf(
element).every(it=>!(it instanceof Element)||isWhollyCutOff(it)||!hasSize(it))}function isShown2(element,mayBeTransparent=false){
const tag=tagOf(element);if(tag==="body")return true;if(tag==="option"||tag==="optgroup"){const list=element.closest("se\
lect");return list!==null&&isShown2(list,true)}if(tag==="map"||tag==="area"){const image=queryAll(`[usemap=${CSS.escape(
`#${element.closest("map")?.name}`)}]`)[0];const hasArea=tag==="map"||boxesOf(element).some(({width,height})=>width>0&&height>
0);return image!==void 0&&hasArea&&isShown2(image,mayBeTransparent)}if(isLike(element,"input[type=hidden i],noscript")||
getComputedStyle(element).visibility!=="visible")return false;if(!mayBeTransparent&&lineageOf(element).some(it=>getComputedStyle(
it).opacity==="0"))return false;return isLaidOut(element)&&hasSize(element)&&!isWhollyCutOff(element)}var STAYS_ON_LINE=/^(?:inline|inline-block|inline-table|none|table-cell|table-column|table-column-group)$/;var KEPT_SPACE="\
\xA0";function styled(text,{whiteSpace,textTransform}){let shown=text.replace(/[\u200b\u200e\u200f]/g,"").replace(/\r\n?/g,
"\n");if(whiteSpace==="normal"||whiteSpace==="nowrap")shown=shown.replaceAll("\n"," ");const keepsSpaces=whiteSpace==="p\
re"||whiteSpace==="pre-wrap";shown=shown.replace(/[ \f\t\v\u2028\u2029]+/g,run=>keepsSpaces?KEPT_SPACE.repeat(run.length):
" ");if(textTransform==="capitalize")return shown.replace(/(?<![\p{L}\p{N}\p{M}_]|\p{L}['\u2019])\p{L}/gu,it=>it.toUpperCase());
if(textTransform==="uppercase")return shown.toUpperCase();return textTransform==="lowercase"?shown.toLowerCase():shown}function contentOf(element){
const assigned=element instanceof HTMLSlotElement?element.assignedNodes():[];if(assigned.length>0)return assigned;const root=element.
shadowRoot instanceof ShadowRoot?element.shadowRoot:element;for(let child=follow(root,"firstChild");child;child=follow(child,
"nextSibling"))assigned.push(child);return assigned}function visibleText(root){const lines=[];let line="";const endLine=()=>{
lines.push(line);line=""};const add=(element,isAroundShown,depth)=>{const[tag,style]=[tagOf(element),getComputedStyle(element)];
if(tag==="br")return endLine();const isSlot=tag==="slot"&&style.display==="contents";const isBlock=tag!=="td"&&!isSlot&&
!STAYS_ON_LINE.test(style.display);if(isBlock&&line.trim())endLine();let known;const shows=isSlot?isAroundShown:()=>known??=
isShown2(element);for(const child of contentOf(element)){if(child instanceof Element&&depth<DEEPEST)add(child,shows,depth+
1);if(!(child instanceof Text)||!shows())continue;const text=styled(child.data,style);line+=line.endsWith(" ")&&text.startsWith(
" ")?text.slice(1):text}if((tag==="td"||style.display==="table-cell")&&line&&!line.endsWith(" "))line+=" ";if(isBlock&&line.
trim())endLine()};add(root,()=>isShown2(root),0);const trimmed2=text=>text.replace(/^[^\S\xa0]+|(?<![^\S\xa0])[^\S\xa0]+$/g,
"");return trimmed2([...lines,line].map(trimmed2).join("\n")).replaceAll(KEPT_SPACE," ").toWellFormed()}var STRATEGIES={css:byCss,link_text:(root,text)=>select(root,"a").filter(it=>visibleText(it).trim()===text),partial_link_text:(root,text)=>select(
root,"a").filter(it=>visibleText(it).includes(text)),tag_name:(root,name)=>select(root,name==="*"?name:CSS.escape(name)),
xpath:byPath2};function secretsInLinks(){return filledSecrets().flatMap(it=>(it.closest("a")??it.querySelector("a"))&&it.
textContent||[])}function findElements({strategy,value,wantsAll,wantsText},id,isInShadow){const element=id===null?null:elementOf(
id);const root=(element&&isInShadow?shadowOf(element):element)??document;let found;try{found=STRATEGIES[strategy]?.(root,
value)??[]}catch(error){return{problem:String(error.message).replace(/^Failed to execute '\w+' on '\w+': /,"").toWellFormed()}}
const elements=found.filter(it=>it instanceof Element);const text=wantsText?`${document.documentElement?.textContent} ${root.
textContent}`.toWellFormed():"";const problem=elements.length<found.length?"It gives something that is no element.":null;
return{ids:elements.slice(0,wantsAll?Infinity:1).map(idOf),problem,secrets:strategy.endsWith("link_text")?secretsInLinks():
[],text}}function frameAt(index){const inner=index<window.length?window[index]:null;const frame=inner&&queryAll("iframe,\
frame,object").find(it=>Reflect.get(it,"contentWindow")===inner);return frame?idOf(frame):null}function isFrame(id){const element=elementOf(
id);return element instanceof HTMLIFrameElement||element.localName==="frame"}async function loaded(isEager){while(document.
readyState==="loading"||document.readyState==="interactive"&&!isEager){await new Promise(resolve=>document.addEventListener(
"readystatechange",resolve,{once:true}))}}function idsOf(...nodes){for(const node of nodes)if(node instanceof ShadowRoot)
adoptRoot(node);return nodes.map(it=>idOf(it instanceof ShadowRoot?it.host:it))}function shadowRootOf(id){return shadowOf(
elementOf(id))}function middlesOf(element){const{clientWidth=innerWidth,clientHeight=innerHeight}=document.scrollingElement??{};return boxesOf(
element).slice(0,8).flatMap(box=>{const[left,top2]=[Math.max(box.left,0),Math.max(box.top,0)];const[right,bottom]=[Math.
min(box.right,clientWidth),Math.min(box.bottom,clientHeight)];const middle=(from,to)=>to-from<2?(from+to)/2:Math.floor((from+
to)/2);return left<right&&top2<bottom?[{x:middle(left,right),y:middle(top2,bottom)}]:[]})}function bringIntoView(element,must){
const image=element instanceof HTMLAreaElement&&queryAll(`img[usemap=${CSS.escape(`#${element.closest("map")?.name}`)}]`)[0];
const[middle,root]=[middlesOf(element)[0],element.getRootNode()];const isInView2=middle&&root.elementsFromPoint(middle.x,
middle.y).some(it=>it===image||lineageOf(it).includes(element));if(isInView2&&!must)return;const boxed=image||lineageOf(
element).find(it=>Element.prototype.getClientRects.call(it).length>0);if(boxed)Element.prototype.scrollIntoView.call(boxed,
{block:must?"center":"end",inline:must?"center":"nearest",behavior:"instant"})}function middleOf(id,mustScroll){const element=elementOf(
id);if(boxesOf(element).length===0)return{not:"hidden"};bringIntoView(element,mustScroll);return middlesOf(element)[0]??
{not:"outsideViewport"}}function aimClick(id,mustScroll){const element=elementOf(id);if(element instanceof HTMLInputElement&&
element.type==="file")return"file";const list=element instanceof HTMLOptionElement&&element.closest("select");if(list&&isShown2(
list,true))return{list:idOf(list),label:element.label.toWellFormed()};const middle=middleOf(id,mustScroll);if("not"in middle)
return middle;const isHit=hit=>lineageOf(hit).includes(element)||hitGrade(element,hit)>0;const point=middlesOf(element).
find(it=>isHit(elementAt(it)));return point??(isShown2(element,true)?coveredBy(elementAt(middle)):{not:"hidden"})}function clickOption(id){
const option=elementOf(id);const list=option.closest("select");const mouse=type=>option.dispatchEvent(new MouseEvent(type,
{bubbles:true,cancelable:true,composed:true,view:window}));bringIntoView(list,false);if(list.matches(":disabled"))return;
["mouseover","mousemove","mousedown"].forEach(mouse);list.focus({preventScroll:true});if(!option.matches(":disabled")&&(list.
multiple||!option.selected)){option.selected=!option.selected;for(const type of["input","change"])list.dispatchEvent(new Event(
type,{bubbles:true,composed:type==="input"}))}["mouseup","click"].forEach(mouse)}function isHovered(){return document.documentElement.
matches(":root:hover")}function aimKeys(id,mayFocus,hasStrictFiles){const element=elementOf(id);const isFile=element instanceof
HTMLInputElement&&element.type==="file";const isPage=element===document.body||element===document.documentElement;if(!isPage&&
!(isFile&&!hasStrictFiles)&&!isRendered(element))return{not:"hidden"};if(isLike(element,":disabled"))return{not:"disable\
d"};if(isFile)return{kind:element.multiple&&element.files?.length?"moreFiles":"files"};const kind=element instanceof HTMLInputElement&&
element.type==="color"?"colour":"keys";if(!mayFocus)return{kind};const taker=element.isContentEditable?lineageOf(element).
findLast((it,at,all2)=>all2.slice(0,at+1).every(takesText)&&takesText(it))??element:element;const holdsFocus2=()=>lineageOf(
focusedElement()).includes(taker);const hadFocus=isPage&&!element.isContentEditable?focusedElement()===document.body:holdsFocus2();
if(!isPage)bringIntoView(element,false);if(!document.hasFocus())window.focus();if(!hadFocus){if(isPage)focusedElement()?.
blur();taker.focus?.({preventScroll:true});if(!isPage&&!holdsFocus2())return{not:"takesNoFocus"}}if(isPlain(element)){if(!hadFocus&&
element.selectionStart!==null)element.setSelectionRange(element.value.length,element.value.length);else if(!hadFocus&&takesText(
element))getSelection()?.modify("move","forward","lineboundary")}else if(element.isContentEditable&&!(hadFocus&&element.
contains(getSelection()?.anchorNode??null))){getSelection()?.selectAllChildren(element);getSelection()?.collapseToEnd()}
return{kind}}function setColour(id,value){const field=elementOf(id);field.value=value;for(const type of["input","change"])
field.dispatchEvent(new Event(type,{bubbles:true}))}function aimClearing(id){const element=elementOf(id);if(!takesText(element)&&
!isLike(element,"input[type=file i]"))return{not:"takesNoText"};if(isLike(element,":disabled"))return{not:"disabled"};if(isPlain(
element)&&element.readOnly)return{not:"readOnly"};return isRendered(element)?null:{not:"hidden"}}function clearField(id){
const field=elementOf(id);bringIntoView(field,false);if(isPlain(field)?field.value===""&&!field.validity.badInput:!field.
hasChildNodes())return;field.focus({preventScroll:true});if(isPlain(field)){field.value="";field.dispatchEvent(new Event(
"change",{bubbles:true}))}else{field.replaceChildren()}field.blur()}function keyTaker(){const focused2=focusedElement();
return focused2&&{id:idOf(focused2),isFrame:isLike(focused2,"iframe,frame"),secret:isSecret(focused2)?named2(focused2).identity.
name:null}}async function finishInput(){dropGuard();if(runsScripts())await new Promise(resolve=>setTimeout(resolve));return takeClip()}var ELEMENT_KEY="element-6066-11e4-a52e-4f735466cecf";var BOOLEAN_ATTRIBUTE=/^(?:allowfullscreen|async|auto(?:focus|play)|checked|compact|controls|declare|default|defer|disabled|(?:form)?novalidate|hidden|inert|ismap|itemscope|loop|multiple|muted|no(?:href|module|resize|shade|wrap)|open|playsinline|readonly|required|reversed|selected|truespeed)$/;
var BOOLEAN_PROPERTY=/^(?:complete|default(?:checked|selected)|ended|indeterminate|iscontenteditable|paused|seeking|willvalidate)$/;
var COLOUR=/^(?:color|(?:background|outline|border-(?:top|right|bottom|left))-color)$/;var ForScripts=class extends Error{};
function nativeProperty(element,name){return Reflect.get(Object.getPrototypeOf(element),name,element)}function plain(value){
if(value===null||value===void 0)return null;if(typeof value==="string")return value.toWellFormed();if(typeof value==="nu\
mber"||typeof value==="boolean")return value;if(value instanceof Element)return{[ELEMENT_KEY]:`n${idOf(value)}`};const lists=[
Array,NodeList,HTMLCollection,DOMTokenList,FileList,CSSStyleDeclaration];if(lists.some(kind=>value instanceof kind))return Array.
from(value,plain);if(![DOMStringMap,ValidityState,File].some(kind=>value instanceof kind))throw new ForScripts;const members={};
for(const name in value)if(typeof Reflect.get(value,name)!=="function")members[name]=Reflect.get(value,name);return members}
function isSelected(element){return element instanceof HTMLOptionElement?element.selected:element instanceof HTMLInputElement&&
/^(?:checkbox|radio)$/.test(element.type)&&element.checked}function propertyOrAttribute(element,given){const name=given.
toLowerCase();const[attribute,tag]=[attributeOf(element,given)??attributeOf(element,name),tagOf(element)];const property=nativeProperty(
element,name==="class"?"className":name==="readonly"?"readOnly":given);if(name==="style")return element.style?.cssText??
null;if(/^(?:selected|checked)$/.test(name)&&isLike(element,"option,input:is([type=checkbox i],[type=radio i])"))return isSelected(
element)?"true":null;if(tag==="a"&&name==="href"||tag==="img"&&name==="src")return attribute&&String(nativeProperty(element,
name));if(name==="spellcheck"&&/^(?:true|false)$/i.test(attribute??""))return attribute?.toLowerCase();if(BOOLEAN_ATTRIBUTE.
test(name)||BOOLEAN_PROPERTY.test(name))return attribute!==null||property?"true":null;if(name==="value"&&tag==="li")return attribute;
return["string","number","boolean"].includes(typeof property)?String(property):attribute}var READERS={url:()=>location.href,
title:()=>Reflect.get(Document.prototype,"title",document),source:root=>root?.outerHTML??"",active_element:()=>document.
activeElement,shadow_root:element=>shadowOf(element)!==null,displayed:element=>isShown2(element),selected:isSelected,enabled:element=>!isLike(
element,":disabled,select:disabled :is(option,optgroup)")&&!/^(?:text|application)\/xml$/.test(document.contentType),text:visibleText,
tag_name:element=>String(nativeProperty(element,"tagName")).toLowerCase(),attribute:(element,name)=>BOOLEAN_ATTRIBUTE.test(
name.toLowerCase())&&attributeOf(element,name)!==null?"true":attributeOf(element,name),property:nativeProperty,property_or_attribute:propertyOrAttribute,
style(element,given){const name=given.startsWith("--")?given:given.replace(/[A-Z]/g,it=>`-${it.toLowerCase()}`);const value=getComputedStyle(
element).getPropertyValue(name);return COLOUR.test(name)?value.replace(/^rgb\((.*)\)$/,"rgba($1, 1)"):value}};function secretsIn(element,onlyAsText=false){
const fields=element?filledSecrets().filter(it=>lineageOf(it).includes(element)):[];return fields.flatMap(it=>onlyAsText?
[it.textContent]:valuesOf(it)).filter(Boolean).map(it=>String(it).toWellFormed())}function readState(what,id,name){const element=id===
null?document.documentElement:elementOf(id);if(what==="rect"){const{x,y,width,height}=Element.prototype.getBoundingClientRect.
call(element);return{value:{x:x+scrollX,y:y+scrollY,width,height}}}if(what==="label")return{value:null,secrets:secretsIn(
document.documentElement)};const isProperty=what.startsWith("property");const mayBeOwn=isProperty&&(!(name in Object.getPrototypeOf(
element))||isLike(element,":defined")&&tagOf(element).includes("-"));const isHarmless=/^(?:type|name|id|tagName|autocomplete)$/.
test(name);const showsValues=what==="source"||(isProperty||what==="attribute")&&!isHarmless;try{const value=plain(READERS[what]?.(
element,name));return{value,secrets:showsValues||what==="text"?secretsIn(element,what==="text"):[],mayBeOwn}}catch(error){
if(error instanceof ForScripts)return{value:null,mayBeOwn:true};throw error}}var TOGGLES="input:is([type=checkbox],[type=radio],[type=range]),option,[role=checkbox],[role=radio],[role=switch],[role\
=option],[role=slider],[role=menuitemcheckbox],[role=menuitemradio]";var OPENERS="select,summary,[type=reset],[type=file\
],[role=tab],[role=combobox],[aria-expanded],[popovertarget],[aria-haspopup]:not([aria-haspopup=false])";var LONGEST_NEARBY=1500;
var MOST_FIELDS2=2e3;var shownText=element=>squash(element instanceof HTMLElement?Reflect.get(HTMLElement.prototype,"inn\
erText",element):element.textContent??"");function linkAddress(element){const href=isLike(element,"a,area")?attributeOf(
element,"href")??attributeOf(element,"xlink:href"):null;return href===null?null:URL.parse(href,document.baseURI)}function kindOf(element){
const url=linkAddress(element);const isScripted=isLike(element,"[onclick],[data-method],[data-turbo-method],[hx-post],[h\
x-put],[hx-delete]");if(isSubmitter(element)&&!isLike(element,TOGGLES))return"button";if(isLike(element,TOGGLES))return"\
toggle";if(takesText(element))return"field";if(isLike(element,OPENERS))return"opener";if(!url||isScripted||!url.protocol.
startsWith("http"))return"button";if(url.href.split("#")[0]!==location.href.split("#")[0]||!url.href.includes("#"))return"\
link";return url.hash.length>1&&!/^#[!/]?$/.test(url.hash)&&!isListenedTo(element)?"link":"button"}function surroundingsOf(element){
const lineage=lineageOf(element);const own=shownText(element).length;const enough=own+60;const isWhole=it=>isLike(it,"tr\
,:is(section,article):has(h1,h2,h3,h4,[role=heading])");let box=element;for(const outer of lineage.slice(1)){const length=shownText(
outer).length;if(length>LONGEST_NEARBY&&shownText(box).length>enough-40)break;box=outer;if(isLike(outer,"body")||length>
own&&isWhole(outer))break;if(length>enough&&isLike(outer,"form,section,article,li,main"))break}return lineage.find(it=>isLike(
it,DIALOGS))??box}function fieldFacts(field){const[name,type]=[attributeOf(field,"name")??"",String(Reflect.get(field,"t\
ype")??"")];if(isLike(field,"button,fieldset,object,output,:disabled")||/^(submit|image|button|reset)$/.test(type))return[];
if(/^(checkbox|radio)$/.test(type)&&!isLike(field,":checked"))return[];const values=field instanceof HTMLSelectElement?[
...field.selectedOptions].map(it=>it.value).join(", "):fieldText(field);const value=values===fieldText(field)?values:`${fieldText(
field)} (${values})`;const label=type==="hidden"?"":shortened(nameOf(field),80);return[{name,label,type,autocomplete:attributeOf(
field,"autocomplete")??"",value,secret:isSecret(field)}]}function formFacts(element,box,sends){const form=formOf(element);
const beside=()=>{const sent=new Set(queryAll("button,input").filter(isSubmitter).map(it=>it.form));return allWithin(box,
"input,select,textarea,[contenteditable]").filter(it=>!sent.has(formOf(it)))};const controls=form?[...Reflect.get(HTMLFormElement.
prototype,"elements",form)]:beside();const fields=controls.slice(0,MOST_FIELDS2).flatMap(fieldFacts);if(!form||!sends)return fields.
length?{method:"",action:"",sends:false,isSearch:false,fields}:null;const setting=name2=>attributeOf(element,`form${name2}`)??
attributeOf(form,name2)??"";const method=/^(post|dialog)$/i.test(setting("method"))?setting("method").toUpperCase():"GET";
const name=isSubmitter(element)?element.name:"";if(name)fields.push({name,label:"",type:"submit",autocomplete:"",value:attributeOf(
element,"value")??"",secret:false});const asks=fields.some(it=>it.type==="search"||/^(q|s|k|query|search|keywords?|term)$/i.
test(it.name));const isSearch=method==="GET"&&(asks||lineageOf(form).some(it=>isLike(it,"search,[role=search]")));return{
method,action:URL.parse(setting("action")||location.href,document.baseURI)?.href??"",sends,isSearch,fields}}function pageTitle(){
const[,own="",first=""]=/^((.+?)(?: [-|\u00b7\u2013\u2014] .+)?) [-|\u00b7\u2013\u2014] .+$/.exec(document.title.slice(0,300))??[];return own&&
queryAll("h1").some(it=>squash(it.textContent)===first)?own:document.title}function factsOf(element,sends=isSubmitter(element)){
const[kind,box]=[sends?"button":kindOf(element),surroundingsOf(element)];const own=isLike(element,"input,select,textarea")||
takesText(element)?"":shownText(element);const words=[isLike(element,`html,body,form,${DIALOGS}`)?"":nameOf(element),own.
length<=120?own:"",attributeOf(element,"title")];const names=[element,...allWithin(element,"i,svg,use,img,span").slice(0,
5)].flatMap(it=>["id","name","class","data-testid","data-action","data-icon","data-method","data-turbo-method"].map(name=>attributeOf(
it,name)));const text=`${shownText(box)} ${attributeOf(element,"data-confirm")??""}`.replace(/\b\d+(?::\d\d)+\b|\b\d+ ?(?:(?:s|sec\w*|sek\w*|seg\w*|min\w*|h|hours?)\b|[\u79d2\u5206\ucd08\ubd84])/gi,
"");const start=Math.max(0,text.lastIndexOf(own)-LONGEST_NEARBY+300);const precedes=it=>it.compareDocumentPosition(element)&
Node.DOCUMENT_POSITION_FOLLOWING;const heading=queryAll("h1,h2,h3,[role=heading]").findLast(it=>precedes(it)&&isRendered(
it));const waitsForForm=kind==="toggle"||isLike(element,"select");const hasForm=kind==="button"||waitsForForm&&submitterOf(
formOf(element))!==void 0&&!isLike(element,"[onchange]");return{...named2(element),kind,label:shortened([...new Set(words.
filter(Boolean))].join(" "),300),code:own.length<=120?shortened(names.filter(Boolean).join(" "),500):"",address:linkAddress(
element)?.href??"",form:hasForm?formFacts(element,box,sends):null,nearby:text.slice(start,start+LONGEST_NEARBY).toWellFormed(),
inDialog:isLike(box,DIALOGS),heading:shortened(`${pageTitle()} / ${heading?shownText(heading):""}`,400)}}function facts(id){
return withLabelIndex(()=>[factsOf(controlOf(elementOf(id)))])}function pageText(){return document.body?shownText(document.
body).slice(0,5e5).toWellFormed():""}function whereabouts(){return[location.href,origin]}function controlsLeadingTo(address){
const{host,pathname}=new URL(address);const last=pathname.split("/").findLast(Boolean)?.toLowerCase()??"";const leads=url=>url?.
host===host&&url.pathname.toLowerCase().includes(last);const sends=it=>isSubmitter(it)&&leads(URL.parse(formFacts(it,it,
true)?.action??""));const links=queryAll("a,area").filter(it=>leads(linkAddress(it)));links.sort((a,b)=>Number(linkAddress(
b)?.href===address)-Number(linkAddress(a)?.href===address));return withLabelIndex(()=>[...links.slice(0,20),...queryAll(
"button,input").filter(sends).slice(0,10)].map(it=>factsOf(it)))}function entryFacts(id){const field=fieldFor(elementOf(
id))??elementOf(id);return[describe(field).shown,isSecret(field)]}var ACTIVATED="a[*|href],area[href],button,input,select,textarea,summary,label";var MOVING_KEYS=/^(Tab|Escape|Page(Up|Down)|Home|End|Arrow\w+|Shift|Control|Alt|Meta)$/;
function struckBy(hit){const lineage=lineageOf(hit);const isSmall=it=>shownText(it).length<=120&&!isLike(it,"html,body,f\
orm");const declared=it=>isLike(it,`${TAKES_CLICKS},${TOGGLES},${ACTIVATED}`)||takesText(it);const nearest=lineage.find(
it=>declared(it)||isListenedTo(it)&&isSmall(it))??lineage.slice(0,3).find(it=>shownText(it)&&isSmall(it))??hit;const struck=[
nearest,lineage.find(it=>isLike(it,ACTIVATED))??nearest];const controls=struck.map(it=>it instanceof HTMLLabelElement?it.
control??it:it);return withLabelIndex(()=>[...new Set(controls)].map(it=>factsOf(it)))}function struckAt(point){const hit=elementAt(
point)??document.documentElement;const found={hit:idOf(hit),facts:struckBy(hit)};if(!(hit instanceof HTMLElement)||!isLike(
hit,"iframe,frame,object,embed"))return found;const[{paddingLeft,paddingTop},bounds]=[getComputedStyle(hit),hit.getBoundingClientRect()];
const middle={x:point.x-bounds.x-bounds.width/2,y:point.y-bounds.y-bounds.height/2};const{x,y}=distortionOf(hit).inverse().
transformPoint(middle);const[left,top2]=[hit.clientLeft+parseFloat(paddingLeft),hit.clientTop+parseFloat(paddingTop)];return{
...found,inner:{x:x+hit.offsetWidth/2-left||0,y:y+hit.offsetHeight/2-top2||0}}}function guardPress(id){const element=elementOf(
id);return guardPointer(()=>element)}function mutePress(){const guard=early.guard;early.guard=event=>{guard?.(event);event.
stopImmediatePropagation()}}function struckByKey(key,alt,command){const focused2=focusedElement()??document.documentElement;
const element=focused2===document.body?queryAll(DIALOGS).findLast(isRendered)??focused2:focused2;const isField=takesText(
element);const own=()=>withLabelIndex(()=>[factsOf(element)]);if(key==="Enter"&&(isField||isLike(element,`select,input:n\
ot([type=submit],[type=image],[type=button],[type=reset])`))){const form=formOf(element);const button=submitterOf(form);
if(button)return{effect:"press",facts:struckBy(button)};if(form)return{effect:"press",facts:withLabelIndex(()=>[factsOf(
element,true)])};if(isLike(element,"[type=search],[role=searchbox]"))return{effect:"edit",facts:own()};const beside=allWithin(
surroundingsOf(element),"button,[role=button],[type=submit],[type=button]").filter(isRendered);return{effect:"guess",facts:[
...beside.slice(-3).flatMap(struckBy),...own()]}}if(key==="Enter"||key===" "&&!isField)return{effect:"press",facts:struckBy(
element)};const chooses=isLike(element,`select,${TOGGLES}`)&&!/^(Tab|Escape)$/.test(key);const edits=MOVING_KEYS.test(key)||
(command?/^[acvxyz]$/i.test(key):isField&&!alt);return{effect:chooses?"choose":edits?"edit":"unknown",facts:own()}}var MOST_ITEMS=1e3;var MOST_EXTRACTED=2e5;var LONGEST_FIELD=4e3;function extract(wanted){return readFields(null,wanted,MOST_EXTRACTED,
LONGEST_FIELD)}function readFields(rows,wanted,room,longest){let cut=false;const roots2=allRoots();const guarded=new Map;
const select2=(around,selector,shown)=>{if(around&&!guarded.has(selector))guarded.set(selector,withoutPeeking(selector,roots2));
const all2=around?[around,...around.shadowRoot?.children??[]].flatMap(it=>allWithin(it,guarded.get(selector)??"")):queryAll(
selector);return shown?all2.filter(isShown):all2};const valueOf=(element,{attribute,fields,isNumber})=>{if(fields.length)
return fields.map(field=>read(element,field));if(isNumber&&!attribute&&select2(element,"sup",true).some(it=>/\d/.test(it.
textContent)))return"^";const text=isSecret(element)||rows&&isToken(element)?"(hidden)":attribute?attributeText(element,
attribute):visibleText2(element);room-=10+Math.min(text?.length??0,longest);cut||=rows!==null&&(text?.length??0)>longest;
return text&&shortened(legible(text).trim(),longest)};const read=(around,field)=>{const{selector,each,attribute}=field;const element=selector?
select2(around,selector,!attribute&&!each)[0]:around;if(element===void 0)return null;if(!each)return element&&valueOf(element,
field);const items=[];for(const item of select2(element,each,!attribute)){if(room<0||items.length>=MOST_ITEMS)return cut=
true,items;items.push(valueOf(item,field))}return items};try{const readAll=around=>wanted.map(field=>read(around,field));
const found=withLabelIndex(()=>rows?rows.flatMap(row=>room>0?[readAll(row)]:[]):readAll(null));return{found,cut:cut||found.
length<(rows?.length??0)}}catch(error){throw error instanceof DOMException?new BadSelector:error}}function isToken(element){
return element instanceof HTMLInputElement&&element.type==="hidden"}function visibleText2(element){return element instanceof
HTMLElement?fieldText(element):squash(element.textContent)}function attributeText(element,name){const text=attributeOf(element,
name);return text!==null&&/^(?:href|src)$/i.test(name)?URL.parse(text,document.baseURI)?.href??text:text}var LONGEST=80;var FIELDS="input,select,textarea,[contenteditable],[role=textbox],[role=combobox]";var CONTROLS2=`${FIELDS}\
,button,label,[role=button]`;var ROWS="tr,li,article,dialog,[role=row],[role=listitem],[role=article],[role=dialog],[rol\
e=alertdialog]";var HEADINGS="h1,h2,h3,h4,h5,h6,[role=heading],th,[role=rowheader]";function labelOf(element){const mayHoldTyping=isLike(
element,FIELDS)||isSecret(element)||Element.prototype.querySelector.call(element,FIELDS);const text=mayHoldTyping?"":squash(
element.textContent);return shortened(nameOf(element)||(text.length<=2*LONGEST?text:""),LONGEST)}function isCard(box){const look=it=>it&&
`${tagOf(it)} ${attributeOf(it,"class")}`;return[box.previousElementSibling,box.nextElementSibling].some(it=>look(it)===
look(box))}function titleOf(row,element){const heading=Element.prototype.querySelector.call(row,HEADINGS);const walker=document.
createTreeWalker(heading&&!heading.contains(element)?heading:row,NodeFilter.SHOW_TEXT);for(let count=0;count<30&&walker.
nextNode();count++){const{textContent,parentElement:parent}=walker.currentNode;if(!parent||!/[\p{L}\d]{2}/u.test(textContent??
"")||element.contains(parent))continue;if(isRendered(parent)&&!isSecret(parent)&&!Element.prototype.closest.call(parent,
CONTROLS2))return squash(textContent)}return""}function placeOf2(element){const isField=isLike(element,FIELDS);for(const around of lineageOf(
element).slice(1,8)){if(isLike(around,"body,main,nav,[role=listbox],[role=menu],[role=tablist]"))break;const title=(isLike(
around,ROWS)||!isField&&isCard(around))&&titleOf(around,element);if(title)return shortened(title,LONGEST)}return""}var LONGEST_NAME=80;var TEXT_INPUT="input:is(:not([type]),[type=text],[type=email],[type=tel],[type=url])";var NATIVE=new Map(
[["button","button,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])"],["link","a[href]"],["ch\
eckbox","input[type=checkbox]"],["radio","input[type=radio]"],["slider","input[type=range]"],["spinbutton","input[type=n\
umber]"],["combobox","select:not([multiple],[size]),input[list]"],["searchbox","input[type=search]"],["textbox",`textare\
a,${TEXT_INPUT},input:is([type=password],[type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=co\
lor])`],["heading","h1,h2,h3,h4,h5,h6"],["dialog","dialog"],["navigation","nav"],["main","main"],["table","table"],["row",
"tr"],["listitem","li"],["article","article"]]);var ROLELESS="input:is([type=password],[type=file],[type=date],[type=tim\
e],[type=datetime-local],[type=month],[type=week],[type=color])";var NAMED_BY_CONTENT=/^(?:button|link|heading|tab|option|menuitem\w*|checkbox|radio|switch|treeitem)$/;
var ROWS2=/^(?:row|listitem|article)$/;var MADE_UP=/\d{2}|[:\u00ab\u00bb[\]/]|^_|^(?:css|sc|jsx|svelte|ember|react|radix|headlessui|mui|rc)[-_]|[-_]\d|_(?=\w*\d)\w{5,}$/i;
var STATE=/active|focus|hover|selected|checked|open|visible|show|disabled|current|dirty|touched|valid/i;var roots=[];var all=css=>roots.
flatMap(root=>[...root.querySelectorAll(css)]);var quoted2=text=>`"${text.replace(/["\\]/g,"\\$&").replace(/\p{Cc}/gu,it=>`\
\\${it.charCodeAt(0).toString(16)} `)}"`;var says=(text,wanted,isExact)=>isExact?text===wanted:text.toLowerCase().includes(
wanted.toLowerCase());function plainRole(element){return attributeOf(element,"role")?.trim().split(/\s+/)[0]||([...NATIVE].
find(([,css])=>isLike(element,css))?.[0]??"")}var withRole=role=>all([NATIVE.get(role)??[],`[role~=${quoted2(role)}]`].flat().
join()).filter(it=>plainRole(it)===role);function hasDrawnText(element){const parts2=[element,...labelsOf(element)].flatMap(
it=>[it,...[...Element.prototype.querySelectorAll.call(it,"*")].slice(0,20)]);return parts2.some(it=>["::before","::afte\
r"].some(side=>/"[^"\s]/.test(getComputedStyle(it,side).content)))}function wordings(element,name){const uncounted=element.
lastElementChild&&/^(.*\p{L}) ?\(?\d+\)?$/u.exec(name)?.[1];const loose=[uncounted||[],name.slice(0,LONGEST_NAME).toWellFormed().
replace(/[\s\ufffd]+$/,"")].flat();const exact=name.length<=LONGEST_NAME&&!hasDrawnText(element)?[name]:[];return[...loose.
map(it=>[it,false]),...exact.map(it=>[it,true])]}function byRole2(element){const role=plainRole(element);const isHidden=!isRendered(
element)||lineageOf(element).some(it=>attributeOf(it,"aria-hidden")==="true");if(!/^[a-z]+$/.test(role)||/^(?:none|presentation)$/.
test(role)||isHidden||isLike(element,ROLELESS)||!hasRole(element,role))return[];const name=nameOf(element);const isGiven=declaredNameOf(
element)||labelsOf(element).length||name===squash(attributeOf(element,"title"));const isOwn=isGiven||NAMED_BY_CONTENT.test(
role)||!attributeOf(element,"role")&&name===squash(attributeOf(element,"placeholder"));if(!name)return[{part:{by:"role",
role,text:"",isExact:false},find:()=>withRole(role).filter(isRendered)}];if(!isOwn)return[];const word=name.toLowerCase().
split(" ")[0]??"";const mayHaveIt=it=>it.childElementCount>0||it.hasAttribute("aria-labelledby")||"value"in it||`${it.textContent}\
 ${it.ariaLabel} ${attributeOf(it,"title")}`.toLowerCase().includes(word);let named4;const peers=()=>named4??=withRole(role).
filter(it=>mayHaveIt(it)&&isRendered(it)).map(it=>[it,nameOf(it)]);return wordings(element,name).map(([text,isExact])=>({
part:{by:"role",role,text,isExact},find:()=>peers().flatMap(([it,its])=>says(its,text,isExact)?it:[])}))}function byLabel(element){
const labelText=it=>declaredNameOf(it)||squash(labelsOf(it).map(label=>label.textContent).join(" "));const text=nameOf(element);
if(!text||text.length>LONGEST_NAME||!isLike(element,"input,select,textarea,[aria-label],[aria-labelledby]"))return[];const find=isExact=>all(
"input,select,textarea,button,[aria-label],[aria-labelledby]").filter(it=>says(labelText(it),text,isExact));return[false,
true].map(isExact=>({part:{by:"label",role:"",text,isExact},find:()=>find(isExact)}))}function byTestId(element){const text=attributeOf(
element,"data-testid");return text?[{part:{by:"testId",role:"",text,isExact:true},find:()=>all(`[data-testid=${quoted2(text)}\
]`)}]:[]}function byText2(element){const text=squash(element.textContent);const isField=isLike(element,"input,select,tex\
tarea,table,[contenteditable],[role=grid],[role=combobox],[role=textbox]");if(!text||text.length>LONGEST_NAME||isField||
isSecret(element))return[];const hasIt=it=>(it.textContent??"").length<2e3&&squash(it.textContent)===text;const find=()=>{
const found=all("body *,:host *").filter(hasIt);return[...new Set(found.filter(it=>![...it.children].some(hasIt)).map(it=>element.
contains(it)?element:it))]};return[{part:{by:"text",role:"",text,isExact:true},find}]}function lastingClasses(element){return[
...element.classList].filter(it=>!MADE_UP.test(it)&&!STATE.test(it)).slice(0,4)}var cssWay=text=>({part:{by:"css",role:"",
text,isExact:true},find:()=>all(text)});function byMarkup(element){const[tag,id]=[CSS.escape(tagOf(element)),attributeOf(
element,"id")];const test=name=>{const value=attributeOf(element,name);return value&&value.length<=200?`[${name}=${quoted2(
value)}]`:""};const choice=isLike(element,"[type=radio],[type=checkbox],button")?test("value"):"";const tests=["data-tes\
t","data-cy","data-qa","name","placeholder","aria-label","title","alt","for","href","type"].map(test);const classes=lastingClasses(
element).map(it=>`.${CSS.escape(it)}`);const marks=[...tests,test("name")+choice,...classes,classes.join("")].filter(Boolean);
return[...id&&!MADE_UP.test(id)?[`#${CSS.escape(id)}`]:[],...new Set(marks.map(it=>tag+it)),tag].map(cssWay)}function byRowText(row){
const role=plainRole(row);if(!ROWS2.test(role)||!hasRole(row,role)||nameOf(row))return[];const texts=[];const walker=document.
createTreeWalker(row,NodeFilter.SHOW_TEXT);while(texts.length<8&&walker.nextNode()){const{textContent,parentElement}=walker.
currentNode;if(/\S/.test(textContent??"")&&parentElement&&isRendered(parentElement)&&!isSecret(parentElement))texts.push(
squash(textContent).slice(0,60).toWellFormed())}const ordered=[...texts.filter(it=>/\p{L}{2}/u.test(it)),...texts.filter(
it=>!/\p{L}{2}/u.test(it))];let rows;const peers=()=>rows??=withRole(role).map(it=>[it,squash(it.textContent)]);return ordered.
map(text=>({part:{by:"row",role,text,isExact:false},find:()=>peers().flatMap(([it,its])=>says(its,text,false)?it:[])}))}
function paths(element){const steps=[];for(const it of lineageOf(element).filter(each=>each.getRootNode()===element.getRootNode())){
const id=attributeOf(it,"id");const isAnchor=id&&!MADE_UP.test(id)&&all(`#${CSS.escape(id)}`).length===1;const like=[...it.
parentNode?.children??[]].filter(each=>tagOf(each)===tagOf(it));steps.unshift(isAnchor?`#${CSS.escape(id)}`:CSS.escape(tagOf(
it))+(like.length>1?`:nth-of-type(${like.indexOf(it)+1})`:""));if(isAnchor)return[steps.join(" > ")]}const root=element.
getRootNode();return[...root instanceof ShadowRoot?paths(root.host):[],steps.join(" > ")]}function firstUnique(element,ways){
const isOnly=(found,wanted)=>found.length===1&&found[0]===wanted;const tried=[];for(const{part,find}of ways){const found=find();
if(isOnly(found,element))return[part];if(found.includes(element))tried.push([part,found])}for(const around of tried.length?
lineageOf(element).slice(1,25).filter(it=>!isLike(it,"html,body")):[]){const isInside=it=>it!==around&&(around.contains(
it)||it.getRootNode()!==around.getRootNode()&&lineageOf(it).includes(around));const[inner]=tried.find(([,found])=>isOnly(
found.filter(isInside),element))??[];if(!inner)return void 0;const landmarks=/^(?:dialog|alertdialog|navigation|main|menu|listbox|tabpanel|group|region|toolbar|tablist)$/.
test(plainRole(around))?byRole2(around):[];const outer=[...byTestId(around),...byRowText(around),...landmarks,...byMarkup(
around)].find(({find})=>isOnly(find(),around));if(outer)return[outer.part,inner]}return void 0}function spelled({by,role,
text,isExact}){if(by==="css")return text;if(by==="role"||by==="row")return`role=${role}${text?`[name=${quoted2(text)}${isExact?
"s":""}]`:""}`;return`${by.toLowerCase()}=${quoted2(text)}`}function locate(element){roots=allRoots();try{const lasting=withLabelIndex(
()=>{const roles=byRole2(element);const[named4,unnamed]=[roles.filter(it=>it.part.text),roles.filter(it=>!it.part.text)];
const others=[...byLabel(element),...byTestId(element),...named4.length?[]:byText2(element)];return firstUnique(element,
[...named4,...others])??firstUnique(element,[...byMarkup(element).slice(0,-1),...unnamed,...byMarkup(element).slice(-1)])});
const parts2=lasting??paths(element).map(it=>cssWay(it).part);const box=Element.prototype.getBoundingClientRect.call(element);
const isWhole=isLike(element,"input:is([type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=colo\
r],[type=range])");const isPlain2=isLike(element,'form :is(input,textarea):not([role],[aria-autocomplete],[maxlength="1"\
],[readonly])');const isFaint=!isRendered(element)||box.width<4||getComputedStyle(element).opacity==="0"||getComputedStyle(
element).pointerEvents==="none";const isMasked=isLike(element,"input:is([type=checkbox],[type=radio])")&&isFaint;const[label,
within2]=[labelOf(element),placeOf2(element)];return{origin:window===top?"":origin,parts:parts2,selector:parts2.map(spelled).
join(" >> "),label,within:within2,isPositional:!lasting,isFillable:isWhole||isPlain2,isMasked}}finally{roots=[]}}function locatorOf(id){
const element=elementOf(id);const box=element instanceof HTMLLabelElement?element.control:element;const isToggle=box?.matches(
"input[type=checkbox],[role=checkbox],[role=switch],[role=menuitemcheckbox]");return{...locate(element),wasOn:isToggle?box?.
matches(":checked,[aria-checked=true]"):null}}function cssOf(id){return cssFor(elementOf(id))}function cssFor(element){roots=
allRoots();const css=byMarkup(element).find(({find})=>find().length===1)?.part.text??paths(element).join(" >> ");roots=[];
return css}var NEXT=/^(?:go to )?(?:next(?: page)?|older(?: \w+)?|weiter|n\u00e4chste(?: seite)?|suivante?|siguiente|\u4e0b\u4e00\u9875|\u6b21\u3078)\W*$|^[\u203a\u2192>\u25b6\u25b8\u25ba\u276f\u27e9]$/i;
var PREVIOUS=/^\W*(?:go to )?(?:prev(?:ious)?(?: page)?|newer(?: \w+)?|vorherige(?: seite)?|pr\u00e9c\u00e9dente?|anterior|\u4e0a\u4e00\u9875|\u524d\u3078)$|^[\u2039\u2190<\u25c0\u25c2\u25c4\u276e\u27e8]$/i;
var MORE=/^(?:(?:load|show|view|see) (?:\d+ )?more(?: \w+)?|mehr (?:laden|anzeigen))\W*$/i;var FORWARD=/^(?:\u00bb|\u226b|>>)$/;
var RANGE=/(\d[\d,]*)\s*(?:to|-|\u2013|\u2014|bis|\u00e0|a)\s*(\d[\d,]*)\s+(?:of|von|sur|de)\s+(\d[\d,.]*\d|\d)/i;function isDead(control){
const isOff=it=>isLike(it,":disabled,[aria-disabled=true],[disabled]")||/(?:^|[\s_-])disabled(?:\s|$)/i.test(attributeOf(
it,"class")??"");const link=control.closest("a");const leadsHere=link&&!(attributeOf(link,"href")??"#").includes("#")&&link.
href===location.href;return lineageOf(control,3).some(isOff)||[...control.children].some(it=>isLike(it,"button,a")&&isOff(
it))||Boolean(leadsHere)}var isNamed=(control,words,rel)=>words.test(nameOf(control)||squash(control.textContent))||attributeOf(
control,"rel")===rel;var leadsOn=control=>isNamed(control,NEXT,"next")||isNamed(control,MORE,"more");function controlsAround(rows){
const all2=new Set(rows);const isOutside=it=>!lineageOf(it).some(above=>all2.has(above));return queryAll("a,button,[role\
=button],[role=link]").filter(it=>isOutside(it)&&isShown(it)&&!it.closest("[class*=carousel i]")&&!isDead(it))}function chooseNext(selector,rows){
const controlOf2=it=>it.closest("a,button")??it.querySelector("a,button")??it;const shown=queryAll(selector).filter(it=>isShown(
it)&&!isNamed(controlOf2(it),PREVIOUS,"prev"));const match=shown.find(it=>leadsOn(controlOf2(it)))??shown.find(it=>!isDead(
it))??shown[0];if(!match)return null;const[control,named4]=[controlOf2(match),controlsAround(rows).filter(it=>isNamed(it,
NEXT,"next"))];const target=it=>it instanceof HTMLAnchorElement&&!(attributeOf(it,"href")??"#").includes("#")?it.href:null;
const agrees=it=>target(it)&&target(control)?target(it)===target(control):/^\d+$/.test(squash(control.textContent));return{
id:idOf(match),isDead:isDead(match),isOther:!leadsOn(control)&&named4.length>0&&!named4.some(agrees)}}function signsAround(rows){
const controls=controlsAround(rows);const named4=controls.find(leadsOn);const onward=named4??controls.find(it=>isNamed(it,
FORWARD,"next"));return{onward:(named4?null:nextNumber(controls))??(onward?locate(onward).selector:null),hasPrevious:controls.
some(it=>isNamed(it,PREVIOUS,"prev"))}}function nextNumber(controls){for(const current of queryAll("[aria-current]:not([\
aria-current=false])").filter(it=>/^\d+$/.test(squash(it.textContent)))){const item=lineageOf(current,3).find(it=>it.nextElementSibling);
const next=item?.nextElementSibling;const isNext=next&&Number(next.textContent)===Number(current.textContent)+1&&controls.
some(it=>next.contains(it));if(isNext&&item.parentElement)return`${cssFor(item.parentElement)} > ${item===current?"[aria\
-current]":":has([aria-current])"} + *`}return null}function statedTotal(rows){const number=text=>Number(text?.replace(/\D/g,
""));for(const around of lineageOf(rows[0]??null,6).filter(it=>it.contains(rows.at(-1)??null))){for(const beside of[around.
previousElementSibling,around.nextElementSibling]){const[,from,to,total]=RANGE.exec(beside instanceof HTMLElement?beside.
innerText.slice(0,500):"")??[];if(number(to)-number(from)+1===rows.length)return number(total)}}return null}var TABLES="table,[role=table],[role=grid],[role=treegrid]";var CELLS="td,th,[role=cell],[role=gridcell],[role=columnhea\
der],[role=rowheader]";var ROWS3="tr,[role=row]";var WIDEST_SPAN=1e3;function tableOf(element){if(isLike(element,TABLES))
return element;const inner=[...allWithin(element,TABLES),...shadowOf(element)?.querySelectorAll(TABLES)??[]].filter(it=>isShown(
it)&&!element.contains(it.parentElement?.closest(TABLES)??null));const[only,other]=inner.length>1?inner.filter(it=>it.querySelector(
"td,[role=cell],[role=gridcell]")):inner;return only&&!other?only:inner.length?null:element.closest(TABLES)}function textOf(cell,isHeader){
const slotted=allWithin(cell,"slot").flatMap(it=>it.assignedElements({flatten:true}));if(slotted.length)return squash([visibleText2(
cell),...slotted.map(it=>textOf(it,isHeader))].join(" "));const fields=allWithin(cell,"input:not([type=hidden]),textarea\
,select,[contenteditable]").filter(isShown);if(fields.some(isSecret))return"(hidden)";const valueOf=it=>it instanceof HTMLInputElement&&
/checkbox|radio/.test(it.type)?isHeader?"":String(it.checked):visibleText2(it);const[list]=fields.filter(it=>it instanceof
HTMLSelectElement);const text=list?visibleText2(list):visibleText2(cell)||fields.map(valueOf).join(" ");return legible(text||
allWithin(cell,"img[alt],[role=img]").map(it=>nameOf(it)).join(" ")).trim()}function rowsOf(table){const isOwn=it=>!table.
contains(it.parentElement?.closest(CELLS)??null);const rows=new Map;const hanging=[];for(const element of allWithin(table,
ROWS3).filter(it=>isOwn(it)&&isShown(it)&&!it.parentElement?.matches("tfoot"))){const cells=allWithin(element,CELLS).filter(
it=>it.closest(ROWS3)===element&&isShown(it));if(!cells.length)continue;const isHeader=Boolean(element.parentElement?.matches(
"thead"))||cells.some(it=>isLike(it,"[role=columnheader]"))||rows.size===0&&cells.every(it=>isLike(it,"th"));const key=indexOf(
element,"aria-rowindex")??element;const row=rows.get(key)??{element,texts:[],isHeader};rows.set(key,row);for(const[column2,
above]of hanging.entries())if(above&&above.left-- >0)row.texts[column2]=above.text;let column=0;for(const cell of cells){
while(row.texts[column]!==void 0)column++;column=Math.min(indexOf(cell,"aria-colindex")??column+1,WIDEST_SPAN)-1;const span=name=>Math.
min(indexOf(cell,name)??indexOf(cell,`aria-${name}`)??1,WIDEST_SPAN);const own=textOf(cell,isHeader);const rest2=()=>[...element.
parentElement?.children??[]].reverse().indexOf(element)+1;const height=attributeOf(cell,"rowspan")?.trim()==="0"?rest2():
span("rowspan");for(let part=0;part<span("colspan");part++,column++){const text=row.texts[column]=part===0||isHeader?own:
"";if(height>1)hanging[column]={text,left:height-1}}}}const byIndex=[...rows].every(([key])=>typeof key==="number");return[
...rows].sort(([a],[b])=>byIndex?Number(a)-Number(b):0).map(([,row])=>row)}function readTable(table){const own=rowsOf(table);
const beside=own.some(it=>it.isHeader)?null:table.parentElement?.previousElementSibling?.querySelector("table:has(thead)\
:not(:has(td))");const headers=[...beside?rowsOf(beside):[],...own].filter(it=>it.isHeader);const all2=own.filter(it=>!it.
isHeader);const width=[...headers,...all2].reduce((most,it)=>Math.max(most,it.isHeader?it.texts.findLastIndex(Boolean)+1:
it.texts.length),0);const isNotice=all2.length===1&&width>1&&allWithin(all2[0]?.element??table,CELLS).length===1;const rows=isNotice?
[]:all2.filter(it=>it.texts.some(Boolean));const columns=[];for(let at=0;at<width;at++){const name=[...new Set(headers.map(
it=>squash(it.texts[at])))].filter(Boolean).join(" ")||`column ${at+1}`;columns.push(columns.includes(name)?`${name} ${at+
1}`:name)}const drawn=new Set([...headers,...all2].flatMap(it=>Object.keys(it.texts))).size;return{columns,rows,headerRows:headers.
length,lacksColumns:drawn<Number(attributeOf(table,"aria-colcount")),isEmpty:isNotice||all2.length===0&&table.querySelector(
"tbody,[role=rowgroup] ~ [role=rowgroup]")!==null}}var MOST_CHARACTERS2=2e7;var LONGEST_TEXT=32e3;var BUSY="[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progre\
ss:not([value]),[class*=spinner i],[class*=skeleton i],[class*=loader i]:not([class*=uploader i]),.loading";var met=noneMet();
function noneMet(){return{byElement:new WeakMap,byText:new Map,count:0,rows:[],scroller:null,origin:null}}function scrollerOf(row){
const scrolls=it=>{const{overflowY}=getComputedStyle(it);return it.scrollHeight>it.clientHeight+4&&(/auto|scroll/.test(overflowY)||
overflowY==="hidden"&&it.clientHeight>0&&it.scrollHeight>it.clientHeight*1.5)};return lineageOf(row).slice(1).find(it=>it!==
document.documentElement&&scrolls(it)&&(it!==document.body||it.scrollTop>0||it.clientHeight<=innerHeight))??document.scrollingElement}
function topIn(element,scroller){return element.getBoundingClientRect().top+scroller.scrollTop-(scroller===document.scrollingElement?
0:scroller.getBoundingClientRect().top)}function keyOf(row,text,scroller){const index=indexOf(row,"aria-rowindex")??indexOf(
row,"aria-posinset");if(index)return-index;const[top2,was]=[topIn(row,scroller),met.byElement.get(row)];const isAt=it=>Math.
abs(it.top-top2)<Math.max(row.getBoundingClientRect().height/2,1);const hasStayed=was&&(isAt(was)||was.text===text&&met.
rows.includes(row)&&!met.byText.get(text)?.some(isAt)&&Math.abs(was.top-top2)<scroller.clientHeight);const known=hasStayed?
was:met.byText.get(text)?.find(isAt);const now=Object.assign(known??{key:++met.count},{text,top:top2});if(!met.byText.get(
text)?.includes(now))met.byText.set(text,[...met.byText.get(text)??[],now]);met.byElement.set(row,now);return now.key}function leavesRoom(scroller,rows){
const boxes=rows.map(it=>it.getBoundingClientRect());const drawn=Math.max(...boxes.map(it=>it.bottom))-Math.min(...boxes.
map(it=>it.top));return scroller.scrollHeight-drawn>(boxes[0]?.height??0)/2}function nextControl(selector){return withLabelIndex(
()=>chooseNext(selector,met.rows))}function looksBusy(scroller){const isInView2=it=>isShown(it)&&it.getBoundingClientRect().
top<innerHeight&&it.getBoundingClientRect().bottom>0;const last=scroller instanceof HTMLElement?scroller.innerText.slice(
-200):"";return queryAll(BUSY).some(isInView2)||/(?:^|\n)\s*loading(?: \w+){0,2}\s*(?:\.{3}|\u2026)?\s*(?:\n|$)/i.test(last)}
function readRows({table:id,each,wanted,isFirst}){if(isFirst)met=noneMet();const table=id===null?null:tableOf(elementOf(
id));if(id!==null&&!table)return null;const read=table&&withLabelIndex(()=>readTable(table));const elements=read?read.rows.
map(it=>it.element):queryAll(each).filter(isShown);const{found,cut}=read?{found:read.rows.map(it=>Array.from(it.texts,text=>text??
"")),cut:false}:readFields(elements,wanted,MOST_CHARACTERS2,LONGEST_TEXT);const[first]=elements;const scroller=(first&&scrollerOf(
first))??document.documentElement;const rows=elements.slice(0,found.length).map((row,at)=>({key:keyOf(row,JSON.stringify(
found[at]),scroller),top:topIn(row,scroller),cells:found[at]}));if(elements.every(it=>getComputedStyle(it).position==="a\
bsolute"))rows.sort((a,b)=>a.top-b.top);Object.assign(met,{rows:elements,scroller,origin:met.origin??(first?scroller.scrollTop:
null)});const grid=first?.closest("[aria-rowcount]");const headerRows=read?.headerRows??grid?.querySelectorAll("[role=ro\
w]:has([role=columnheader]),thead tr").length??0;const declared=grid?Number(attributeOf(grid,"aria-rowcount"))-headerRows:
first&&(indexOf(first,"aria-setsize")??statedTotal(elements));return{rows,columns:read?.columns??null,declared:declared&&
Number.isSafeInteger(declared)&&declared>0?declared:null,isPartlyDrawn:scroller!==document.scrollingElement&&(drawnPartOfList(
scroller)!==null||Boolean(grid?.contains(scroller))&&leavesRoom(scroller,elements)),isEmpty:read?.isEmpty??false,lacksColumns:read?.
lacksColumns??false,isCut:cut,isBusy:looksBusy(scroller),...withLabelIndex(()=>signsAround(elements))}}async function scrollRows(way){
const{scroller,rows}=met;if(!scroller)return false;const[before,height]=[scroller.scrollTop,Math.min(scroller.clientHeight,
innerHeight)];const last=rows.reduce((most,it)=>it.isConnected?Math.max(most,topIn(it,scroller)):most,0);scroller.scrollTo(
{top:{ToStart:0,On:Math.max(last-height/2,before+height/2),Up:before-height,Back:met.origin??0}[way],behavior:"instant"});
await new Promise(drawn=>{requestAnimationFrame(()=>requestAnimationFrame(()=>setTimeout(drawn)));setTimeout(drawn,250)});
return Math.abs(scroller.scrollTop-before)>=1}var culprit=null;var px=pixels=>`${Math.round(pixels*10)/10}px`;function excess(box,around,[across,down]){const sides=[[
"left",around.left-box.left,across],["right",box.right-around.right,across],["top",around.top-box.top,down],["bottom",box.
bottom-around.bottom,down]];return sides.filter(([,by,counts])=>counts&&by>=.5).map(([side,by])=>`${px(by)} at the ${side}`).
join(", ")}function hiders(element){const outermost=(name,value)=>{const by=lineageOf(element).findLast(it=>getComputedStyle(
it).getPropertyValue(name)===value);return by?[`hidden by ${name}: ${value} on ${by===element?"itself":cssFor(by)}`]:[]};
const found=[...outermost("display","none"),...outermost("opacity","0"),...getComputedStyle(element).visibility==="hidde\
n"?outermost("visibility","hidden"):[]];return found.length||isRendered(element)?found:["not rendered"]}function clippers(element,box){
const problems=[];let{position}=getComputedStyle(element);for(const around of lineageOf(element).slice(1)){const style=getComputedStyle(
around);const holdsFixed=style.transform!=="none"||style.filter!=="none"||/paint|layout|strict|content/.test(style.contain);
if(!holdsFixed&&(position==="fixed"||position==="absolute"&&style.position==="static"))continue;position=style.position;
if(around===document.documentElement||around===document.body)continue;const{left,top:top2}=around.getBoundingClientRect();
const inner=new DOMRect(left+around.clientLeft,top2+around.clientTop,around.clientWidth,around.clientHeight);const by=excess(
box,inner,[style.overflowX!=="visible",style.overflowY!=="visible"]);if(by)culprit??=around;if(by)problems.push(`${/auto|scroll/.
test(style.overflow)?"scrolled out of":"clipped by"} ${cssFor(around)} (overflow: ${style.overflow}): ${by}`);else if(style.
clipPath!=="none")problems.push(`may be clipped by ${cssFor(around)} (clip-path: ${style.clipPath})`)}return problems}function covers(element,box){
const shares=[.1,.5,.9];const hits=shares.flatMap(x=>shares.flatMap(y=>elementAt({x:box.left+box.width*x,y:box.top+box.height*
y})??[]));const isOver=it=>!lineageOf(it).includes(element)&&!lineageOf(element).includes(it);const layerOf=hit=>lineageOf(
hit).findLast(it=>isOver(it)&&getComputedStyle(it).position!=="static")??hit;const layers=hits.filter(isOver).map(layerOf);
culprit??=layers[0]??null;return[...new Set(layers)].slice(0,3).map(layer=>{const{position,zIndex}=getComputedStyle(layer);
return`covered at ${layers.filter(it=>it===layer).length} of 9 points by ${cssFor(layer)} (position: ${position}; z-inde\
x: ${zIndex})`})}function problemsOf(element){const hidden=hiders(element);if(hidden.length)return hidden;const[box,style,
root]=[element.getBoundingClientRect(),getComputedStyle(element),document.documentElement];const problems=clippers(element,
box);const takesPointer=style.pointerEvents!=="none";if(takesPointer&&!problems.length)problems.push(...covers(element,box));
if(!takesPointer)problems.push("takes no clicks (pointer-events: none)");const outside=excess(box,new DOMRect(0,0,root.clientWidth,
innerHeight),[true,true]);if(outside)problems.push(`outside the viewport of ${root.clientWidth}\xD7${innerHeight}: ${outside}`);
const parent=lineageOf(element)[1];const beyond=parent&&/static|relative/.test(style.position)&&getComputedStyle(parent).
overflowX==="visible"&&parent.clientWidth&&excess(box,parent.getBoundingClientRect(),[true,false]);if(beyond)problems.push(
`sticks out of its parent ${cssFor(parent)}: ${beyond}`);if(element.clientWidth&&element.scrollWidth>element.clientWidth+
1){const widest=[...element.querySelectorAll("*")].slice(0,5e3).find(it=>it.getBoundingClientRect().right>box.left+element.
clientWidth+1);problems.push(`its content is ${px(element.scrollWidth-element.clientWidth)} wider than it is (overflow-x\
: ${style.overflowX})${widest?`, first at ${cssFor(widest)}`:""}`)}if(element.clientHeight&&element.scrollHeight>element.
clientHeight+1&&/hidden|clip/.test(style.overflowY)){problems.push(`its content is cut off by ${px(element.scrollHeight-
element.clientHeight)} at the bottom`)}return problems}function longhandsOf(property){const trial=document.createElement(
"div").style;trial.setProperty(property,"inherit");return[...trial]}function inspect(id,properties,declared){const element=elementOf(
id);const[style,{x,y,width,height}]=[getComputedStyle(element),element.getBoundingClientRect()];const values=properties.
map(name=>[name,style.getPropertyValue(name)]);const longhands=Object.fromEntries([...properties,...declared].map(name=>[
name,longhandsOf(name)]));culprit=null;const problems=problemsOf(element);return{element:describe(element).shown,selector:locate(
element).selector,area:[x,y,width,height],values,longhands,problems,culprit:culprit&&idOf(culprit)}}var FEWEST_ROWS=3;var MOST_FIELDS3=8;var TELLING_LENGTH=150;function kindOf2(element){const[name]=lastingClasses(element);
return CSS.escape(tagOf(element))+(name?`.${CSS.escape(name)}`:"")}function fieldsOf(row){const hasOwnText=it=>[...it.childNodes].
some(node=>node instanceof Text&&node.data.trim());const holders=[...row.querySelectorAll("*")].slice(0,300).filter(it=>hasOwnText(
it)&&isShown(it)&&!isSecret(it));return holders.slice(0,MOST_FIELDS3).flatMap(it=>{const[tag,parent]=[CSS.escape(tagOf(it)),
it.parentElement??row];const placed=`${kindOf2(it)}:nth-child(${[...parent.children].indexOf(it)+1})`;const ways=[...lastingClasses(
it).map(name=>`.${CSS.escape(name)}`),tag,`${kindOf2(parent)} > ${tag}`,placed,`${kindOf2(parent)} > ${placed}`];const way=ways.
find(css=>row.querySelectorAll(css).length===1)??ways.find(css=>row.querySelector(css)===it);return way&&row.querySelector(
way)===it?[[way,squash(it.textContent)]]:[]})}function likelyRows(){let best=null;for(const parent of queryAll("body, bo\
dy *").filter(it=>it.childElementCount>=FEWEST_ROWS&&!it.closest("nav,select,svg"))){for(const[kind,like]of Map.groupBy(
parent.children,kindOf2)){const rows=like.length>=FEWEST_ROWS?like.filter(isShown):[];const score=rows.reduce((sum,it)=>sum+
Math.min(squash(it.textContent).length,TELLING_LENGTH),0);if(rows.length>=FEWEST_ROWS&&score>(best?.score??0))best={score,
parent,kind,rows}}}const first=best?.rows[0];return best&&first?{each:`${cssFor(best.parent)} > ${best.kind}`,count:best.
rows.length,fields:fieldsOf(first)}:null}function pictureLayout(){const scroller=document.scrollingElement??document.documentElement;const style=getComputedStyle(
document.body??scroller);const fromRight=style.writingMode.endsWith("-rl")||style.direction==="rtl";const x=Math.round(scrollX+
(fromRight?scroller.scrollWidth-scroller.clientWidth:0));const view={x,y:Math.round(scrollY),width:innerWidth,height:innerHeight};
const width=Math.max(scroller.scrollWidth,view.x+view.width);const height=Math.max(scroller.scrollHeight,view.y+view.height);
return{view,page:{x:0,y:0,width,height},density:devicePixelRatio}}function scrollingPane(){const panes=[.3,.5,.7].flatMap(
share=>lineageOf(elementAt({x:innerWidth*share,y:innerHeight/2})));const hidden=it=>it.scrollHeight-it.clientHeight;const scrolls=it=>it!==
document.scrollingElement&&hidden(it)>8&&it.clientHeight>innerHeight/2&&/auto|scroll/.test(getComputedStyle(it).overflowY);
const pane=panes.filter(scrolls).sort((a,b)=>b.clientWidth-a.clientWidth)[0];return pane?[idOf(pane),hidden(pane)]:null}
function areaToPicture(id,part){const element=currentElement(id);if(!isShown(element))return null;element.scrollIntoView(
{block:"nearest",inline:"nearest",behavior:"instant"});return pictureAreaOf(part?areaThrough(element,part):element.getBoundingClientRect())}
function pictureAreaOf({left,top:top2,right,bottom}){return{x:left,y:top2,width:right-left,height:bottom-top2}}function areaThrough(frame,part){
const box=frame.getBoundingClientRect();const{x,y,scale}=frameOrigin(frame,box);const[left,top2]=[x+part.x*scale,y+part.
y*scale];return sharedArea(box,{left,top:top2,right:left+part.width*scale,bottom:top2+part.height*scale})}var MARK_COLOURS=["#c2185b","#1565c0","#2e7d32","#6a1b9a","#bf360c","#00695c"];var LABEL_HEIGHT=14;function visibleAreas(ids){
return ids.map(id=>{const element=elementsById.get(id)?.deref();if(!element?.isConnected)return null;const boxes=[...element.
getClientRects(),boxOfContents(element)];for(const box of boxes){const area=visiblePart(element,box);if(area)return area}
return null})}function visibleThrough(id,parts2){const frame=elementOf(id);return parts2.map(part=>part&&visiblePart(frame,
areaThrough(frame,part)))}function boxOfContents(element){measuringRange.selectNodeContents(element);return measuringRange.
getBoundingClientRect()}function visiblePart(element,area){let position=getComputedStyle(element).position;for(const outer of lineageOf(
element).slice(1)){if(position==="fixed"||outer===document.body)break;const style=getComputedStyle(outer);if(position===
"absolute"&&style.position==="static"&&style.transform==="none")continue;position=style.position;if(style.overflowY==="v\
isible"||/^(?:inline|contents)$/.test(style.display))continue;area=sharedArea(area,Element.prototype.getBoundingClientRect.
call(outer))}if(area.right-area.left<1||area.bottom-area.top<1)return null;const onScreen=sharedArea(area,viewportArea());
return onScreen===NOWHERE||isOnTop(element,onScreen)?pictureAreaOf(area):null}function isOnTop(element,{left,top:top2,right,
bottom}){const root=Node.prototype.getRootNode.call(element);const ignoresPointer=getComputedStyle(element).pointerEvents===
"none";return[.5,.1,.9].some(share=>{const hit=root.elementFromPoint(left+(right-left)*share,top2+(bottom-top2)*share);if(!hit)
return false;if(hit===element.parentElement||ignoresPointer&&lineageOf(element).includes(hit))return true;return lineageOf(
hit).some(it=>it===element||it instanceof HTMLLabelElement&&it.control===element)})}async function drawMarks(png,marks,type,quality){
const binary=atob(png);const bytes=new Uint8Array(binary.length);for(let index=0;index<bytes.length;index++)bytes[index]=
binary.charCodeAt(index);const picture=await createImageBitmap(new Blob([bytes]));const canvas=document.createElementNS(
"http://www.w3.org/1999/xhtml","canvas");[canvas.width,canvas.height]=[picture.width,picture.height];const pen=canvas.getContext(
"2d",{willReadFrequently:true});pen.drawImage(picture,0,0);picture.close();const colourOf=index=>MARK_COLOURS[index%MARK_COLOURS.
length]??"";marks.forEach(([name,{x,y,width,height}],index)=>{const gap=name?0:5;[pen.strokeStyle,pen.lineWidth]=[colourOf(
index),name?1:5];pen.strokeRect(Math.round(x)+.5-gap,Math.round(y)+.5-gap,Math.round(width)-1+2*gap,Math.round(height)-1+
2*gap)});pen.font="bold 11px sans-serif";pen.direction="ltr";const labels=[];const boxes=marks.map(([,{x,y,width,height}])=>({
left:x,top:y,right:x+width,bottom:y+height}));marks.forEach(([name,box],index)=>{if(!name)return;const width=Math.ceil(pen.
measureText(name).width)+4;const label=placeForLabel(box,width,labels,boxes,canvas);labels.push(label);pen.fillStyle=colourOf(
index);pen.fillRect(label.left,label.top,width,LABEL_HEIGHT);pen.fillStyle="#fff";pen.fillText(name,label.left+2,label.bottom-
3)});return canvas.toDataURL(type,quality/100).split(",")[1]}function placeForLabel(box,width,taken,boxes,picture){const at=(x,y)=>{
const left=Math.round(Math.max(Math.min(x,picture.width-width),0));const top2=Math.round(Math.max(Math.min(y,picture.height-
LABEL_HEIGHT),0));return{left,top:top2,right:left+width,bottom:top2+LABEL_HEIGHT}};const[above,right,below]=[box.y-LABEL_HEIGHT+
3,box.x+box.width,box.y+box.height];const inside=box.width>width*3?[at(right-width,box.y)]:[];const places=[at(box.x,above),
...inside,at(right,box.y),at(right-width,above),at(box.x,below)];const middle={left:box.x+2,top:box.y+2,right:right-2,bottom:below-
2};const neighbours=boxes.filter(other=>!overlaps(middle,other));const free=places.filter(place=>!taken.some(other=>overlaps(
place,other)));const clear=free.find(place=>!neighbours.some(other=>overlaps(place,other)));return clear??free[0]??at(box.
x,box.y)}var MOST_CHARS=8e6;var PASSING_ATTRIBUTE=/^(?:class|style|tabindex|nonce|aria-.*)$/;var FORGERY_TOKEN=/[cx]srf|authenticity_token|requestverificationtoken|^_token$/i;
function unshownParts(){let text="";for(const element of allRoots().flatMap(root=>[...root.querySelectorAll("*")])){const attributeOf2=name=>Element.
prototype.getAttribute.call(element,name);if(/^(?:input|meta)$/.test(tagOf(element))&&FORGERY_TOKEN.test(attributeOf2("n\
ame")??""))continue;const names=Element.prototype.getAttributeNames.call(element).filter(name=>!PASSING_ATTRIBUTE.test(name));
text+=names.map(name=>`
${name}=${attributeOf2(name)}`).join("");if(tagOf(element)==="script")text+=`
${element.textContent}`;if(text.length>MOST_CHARS)return null}return text.toWellFormed()}var[GAP_MS,BURST_MS]=[1e3,5e3];var SHIFTS_SHOWN=3;function entries(type){const observer=new PerformanceObserver(()=>{});
observer.observe({type,buffered:true});const found=observer.takeRecords();observer.disconnect();return found}function named3(node){
const element=node instanceof Element?node:node?.parentElement;if(!element?.isConnected)return"(an element that is gone)";
return element.childElementCount?cssFor(element):locate(element).selector}function movement({node,previousRect:from,currentRect:to}){
const[x,y]=[Math.round(to.x-from.x),Math.round(to.y-from.y)];const ways=[y&&`${Math.abs(y)}px ${y>0?"down":"up"}`,x&&`${Math.
abs(x)}px ${x>0?"right":"left"}`].filter(Boolean);return`${named3(node)} ${to.height&&from.height?ways.join(" and "):"in\
to or out of view"}`}async function vitals(){await new Promise(shown=>{requestAnimationFrame(()=>requestAnimationFrame(()=>setTimeout(
shown,50)));setTimeout(shown,500)});const shifts=entries("layout-shift").filter(it=>!it.hadRecentInput);let[cls,burst,first,
last]=[0,0,-Infinity,-Infinity];for(const{value,startTime}of shifts){if(startTime-last>=GAP_MS||startTime-first>=BURST_MS)
[burst,first]=[0,startTime];[burst,last]=[burst+value,startTime];cls=Math.max(cls,burst)}const largest=entries("largest-\
contentful-paint").at(-1);const inputs=[...entries("event").filter(it=>it.interactionId),...entries("first-input")];return{
ttfb:entries("navigation")[0]?.responseStart??0,responseEnd:entries("navigation")[0]?.responseEnd??0,fcp:entries("paint").
find(it=>it.name==="first-contentful-paint")?.startTime??null,lcp:largest?.startTime??null,lcpElement:largest?named3(largest.
element):null,lcpUrl:largest?.url.startsWith("http")?largest.url:null,cls,inp:inputs.length?Math.max(...inputs.map(it=>it.
duration)):null,shifts:shifts.toSorted((a,b)=>b.value-a.value).slice(0,SHIFTS_SHOWN).map(it=>({score:it.value,at:it.startTime,
moved:it.sources.slice(0,3).map(movement)}))}}var api={beginAction,endAction,traces,aim,confirmAim,exists,name:nameById,nextFrame,reveal,viewportSize,whatIsAt,lostText:readLostText,
textsToSend,choose,chosen,fieldKind,findOption,findRadio,isChecked,leaveOrEscape,noteOptions,scrollOptions,showsInstead,
sliderValue,submitButton,fillCredential,readyForCredential,aimField,aimKey,approachValue,commitField,enterField,focused,
isUnderPopupOf,offerPaste,readBack,refocusField,takesKeys,setValue,askedForDownload,fileInputFor,readableSizes,trialInput,
acceptsDrop,watchDrop,waysToGiveFiles,aroundFrame,outOfFrame,dragMovedNothing,watchDrag,betweenKeys,afterKey,stopAwaitingKey,
dropGuard,guardKey,guardLog:readGuardLog,stillFrames,passkeyWishes,tellPasskeys,asksForSecret,awaitsRedirect,emptyFields,
fieldValues,forgetSecrets,keepInView,personsFocus,pick:pickForPerson,replaceAddress,secretIn,rest,hasUnsentTyping,wheelDetour,
document:ownDocument,elementOf,matchesUndrawn,query,searchedText,findElements,frameAt,idsOf,isFrame,loaded,shadowRootOf,
aimClearing,aimClick,aimKeys,clearField,clickOption,finishInput,isHovered,keyTaker,middleOf,offerClip,setColour,readState,
controlsLeadingTo,entryFacts,facts,pageText,whereabouts,guardPress,mutePress,struckAt,struckByKey,addListeners,addClosedRoots,
suspectEveryHost,takeSuspects,trialHost,defusedLines,ownFile,extract,likelyRows,nextControl,readRows,scrollRows,inspect,
cssOf,locatorOf,vitals,unshownParts,drawMarks,visibleAreas,visibleThrough,areaToPicture,pictureLayout,scrollingPane,coverSecrets,
uncoverSecrets:removeCovers,everyFrame,maskSecrets,masksHeld,secretNames,readableByScripts,sameOriginFrames,snapshot};
return api;})();
return api;}