function borrowPage(reporter,until){const early=Reflect.get(globalThis,"early");[early.until,early.reporter]=[until,reporter];
if(early.witness)return;const tell=words=>Reflect.get(globalThis,early.reporter??"")?.(words);const report=event=>{const isModifier=event instanceof
KeyboardEvent&&/^(Shift|Control|Alt|Meta)$/.test(event.key);const at=Math.round(Date.now()-performance.now()+event.timeStamp);
if(event.isTrusted&&!isModifier)tell(`${event.type} ${at}`)};const atLast=(event,then)=>addEventListener(event.type,it=>it===
event&&!it.defaultPrevented&&then(),{once:true});const openByBerth=event=>{const path=event.composedPath().filter(it=>it instanceof
Element);const link=path.find(it=>it.matches(":any-link"));const open=()=>{event.preventDefault();const address=link&&URL.
parse(link.getAttribute("href")??"",link.baseURI);const referrer=link?.matches("[rel~=noreferrer i]")||!origin.startsWith(
"http")?"":`${origin}/`;if(address&&navigator.userActivation.isActive)tell(`open ${address} ${referrer}`)};const submits=path.
some(it=>it.matches("form :is(button:not([type=button]), [type=submit], [type=image])"));if(event.type==="auxclick"?event.
button===1:event.ctrlKey||event.metaKey||event.shiftKey){if(link||submits)open()}else if(event.type==="click"&&link?.matches(
'[target=_blank i]:not([download], [rel~=opener i], [href^="blob:"], [href^="javascript:"])')){atLast(event,open)}};early.
witness=event=>{if(event.type==="pointerdown"||event.type==="keydown")report(event);if(Date.now()>=early.until||!(event instanceof
MouseEvent))return;if(event.type==="click"||event.type==="auxclick")openByBerth(event);if(event.type==="contextmenu")atLast(
event,()=>event.preventDefault())};addEventListener("wheel",report,{capture:true,passive:true})}
