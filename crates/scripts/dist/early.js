if (!Object.hasOwn(globalThis, 'early')) globalThis.early = (() => {'use strict';
var early={guard:null,relay(event){if(event.isTrusted)early.guard?.(event)},clipboard:null,mayDrag:null,intercept(event){
const dragging=event.type==="dragstart";if(!event.isTrusted||dragging&&early.mayDrag?.(event)!==false)return;event.preventDefault();
event.stopImmediatePropagation();if(!dragging)early.clipboard?.(event)},listen(){const pointer="pointerdown mousedown po\
interup mouseup click auxclick dblclick contextmenu";for(const type of`${pointer} keydown keypress keyup beforeinput foc\
usout`.split(" ")){addEventListener(type,early.relay,true)}for(const type of["copy","cut","paste","dragstart"])addEventListener(
type,early.intercept,true)},formerPasswords:new WeakSet};early.listen();new MutationObserver(changes=>{for(const{target,
oldValue}of changes){if(oldValue?.toLowerCase()==="password")early.formerPasswords.add(target)}}).observe(document,{subtree:true,
attributeFilter:["type"],attributeOldValue:true});
return early;})();
