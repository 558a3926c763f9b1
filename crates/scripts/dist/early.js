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
