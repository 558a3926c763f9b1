function (a, b, c, d) {function declinePasskeys(replace,onRequest){const decline=async()=>{onRequest();throw new DOMException("The operation ei\
ther timed out or was not allowed.","NotAllowedError")};const handle=(call,args)=>args[0]?.publicKey&&args[0].mediation!==
"conditional"?decline():call(args);replace(window.CredentialsContainer?.prototype,"get",handle);replace(window.CredentialsContainer?.
prototype,"create",handle)}function answerPickers(replace,follow){replace(window,"showSaveFilePicker",(call,args)=>navigator.
userActivation.isActive?follow((async()=>handleOn(new File([],args[0]?.suggestedName||"download")))()):call(args));replace(
window,"showOpenFilePicker",(call,args)=>navigator.userActivation.isActive?chooseFiles(args[0]?.multiple):call(args))}function chooseFiles(multiple){
const input=Object.assign(document.createElement("input"),{type:"file",multiple:Boolean(multiple)});return new Promise((resolve,reject)=>{
input.onchange=()=>resolve(Array.from(input.files??[],handleOn));input.oncancel=()=>reject(new DOMException("The user ab\
orted a request.","AbortError"));input.click()})}function handleOn(file){const granted=async()=>"granted";const members={
kind:"file",name:file.name,getFile:async()=>file,queryPermission:granted,requestPermission:granted,isSameEntry:async other=>other===
handle,createWritable:async options=>writerOf(options?.keepExistingData?file:new Blob,content=>{file=new File([content],
file.name);const href=URL.createObjectURL(new Blob([content],{type:"application/octet-stream"}));Object.assign(document.
createElement("a"),{href,download:file.name}).click();URL.revokeObjectURL(href)})};const handle=Object.create(Object.setPrototypeOf(
members,FileSystemFileHandle.prototype));return handle}function writerOf(content,save){let at=0;const upTo=size=>[content.
slice(0,size),new Uint8Array(Math.max(size-content.size,0))];const stream=new WritableStream({write(chunk){const{type,data,
position,size}=chunk instanceof Blob||!chunk?.type?{type:"write",data:chunk}:chunk;at=type==="truncate"?Math.min(at,size):
position??at;if(type==="truncate")content=new Blob(upTo(size));if(type!=="write")return;const part=new Blob([data]);content=
new Blob([...upTo(at),part,content.slice(at+part.size)]);at+=part.size},close:()=>save(content)});const write=async chunk=>{
const writer=stream.getWriter();const written=writer.write(chunk);writer.releaseLock();await written};return Object.assign(
stream,{write,seek:position=>write({type:"seek",position}),truncate:size=>write({type:"truncate",size})})}function watchWork(inputs,lifeMs,clip,isOwnBrowser){const HOPS=3;const ROUNDS=3;const FRAME_MS=17;const HISTORY_MS=100;const MOST_REQUESTS=100;
const{setTimeout:later,clearTimeout:cancel,Proxy:Wrapper,performance:clock,URL:Address}=window;const apply=Reflect.apply;
const sourceOf=(()=>{}).toString;const Promised=(async()=>{})().constructor;const channel=new MessageChannel;const trial=new Wrapper(
it=>it,{apply:(target,self,args)=>apply(target,self,args)+1});if(trial(1)!==2||!(clock.now()>0)||!channel.port2.postMessage)
throw"A built-in was replaced.";if(window.matchMedia?.("(scripting: none)")?.matches)throw"No timer runs in this frame.";
const table=()=>({__proto__:null});const due=table();const rounds=table();const requested=table();const replies=[];const undo=[];
let sleepers=[];const dispatched=table();let hops=0;let requests=0;let continuing=false;let watching=true;let wantsPasskey=false;
let copied=null;const each=(list,visit)=>{for(let at=0;at<list.length;at++)visit(list[at])};const add=(list,item)=>void(list[list.
length]=item);const always=()=>true;const wake=()=>{const woken=sleepers;continuing=false;sleepers=[];each(woken,resolve=>resolve())};
channel.port1.onmessage=()=>--hops>0?channel.port2.postMessage(0):wake();const hop=()=>{if(hops===0)channel.port2.postMessage(
0);hops=HOPS};const blame=()=>{continuing=true;hop()};const onInput=event=>{dispatched[event.type]=event;hop()};const isCaused=()=>{
if(hops<=0)return false;for(const type in dispatched)if(dispatched[type].eventPhase!==0)return true;return continuing||window.
event!==void 0};const wrap=(owner,name,handle,when=isCaused)=>{const original=owner?.[name];if(typeof original!=="functi\
on")return;const traps=table();traps.apply=(target,self,args)=>watching&&when()?handle(given=>apply(target,self,given),args,
self):apply(target,self,args);const proxy=new Wrapper(original,traps);owner[name]=proxy;add(undo,()=>owner[name]===proxy&&
(owner[name]=original))};const safely=(read,otherwise)=>{try{return read()}catch{return otherwise}};const follow=(schedule,unschedule,delayOf)=>{
wrap(window,schedule,(call,args)=>{const callback=args[0];if(typeof callback!=="function")return call(args);const delay=safely(
()=>delayOf(args[1]),0);const signature=safely(()=>`${delay} ${apply(sourceOf,callback,[])}`,"");if(rounds[signature]>=ROUNDS)
return call(args);args[0]=(...given)=>{rounds[signature]=(rounds[signature]??0)+1;delete due[schedule+id];blame();return apply(
callback,window,given)};const id=call(args);due[schedule+id]=clock.now()+delay;return id});const forget=(call,args)=>{const key=safely(
()=>schedule+args[0],"");if(key in due&&delete due[key]&&hops===0)wake();return call(args)};wrap(window,unschedule,forget,
always)};const noteRequest=address=>{const number=requests++;const bare=()=>{const url=new Address(address?.url??address,
document.baseURI);return`${url.origin}${url.pathname}`};if(number<MOST_REQUESTS)requested[number]=safely(bare,"");return()=>void delete requested[number]};
const blameLater=(promise,onEnd)=>{const end=value=>(blame(),onEnd?.(value));return safely(()=>promise.then(value=>(end(
value),value),error=>{end(void 0);throw error}),promise)};follow("setTimeout","clearTimeout",delay=>+delay||0);follow("r\
equestAnimationFrame","cancelAnimationFrame",()=>FRAME_MS);wrap(window,"setInterval",(call,args)=>{const id=call(args);safely(
()=>args[1]<=FRAME_MS*2&&window.setTimeout(()=>{},args[1]*ROUNDS),0);return id});wrap(window,"fetch",(call,args)=>{const reply=call(
args);const ended=noteRequest(args[0]);return blameLater(reply,value=>(ended(),replies.length<MOST_REQUESTS&&add(replies,
value)))});each(["json","text"],body=>wrap(window.Response?.prototype,body,(call,args,self)=>{let isOwn=false;each(replies,
reply=>isOwn||=reply===self);return isOwn?blameLater(call(args)):call(args)}));wrap(window.XMLHttpRequest?.prototype,"op\
en",(call,args,self)=>{safely(()=>(self.addEventListener("readystatechange",blame,true),self.addEventListener("loadend",
noteRequest(args[1]))),0);return call(args)});each(["back","forward","go"],move=>wrap(history.__proto__,move,(call,args)=>(window.
setTimeout(()=>{},HISTORY_MS),call(args))));const board=navigator.clipboard?.__proto__;const copy=async text=>void(copied=
`${await text}`);const plainOf=async items=>(await items[0]?.getType("text/plain"))?.text();wrap(board,"writeText",(_,args)=>blameLater(
copy(args[0])),always);wrap(board,"write",(_,args)=>blameLater(copy(plainOf(args[0]))),always);if(clip!==null)wrap(board,
"readText",async()=>clip,always);const replace=(owner,name,handle)=>wrap(owner,name,handle,always);if(isOwnBrowser)replace(
window,"print",()=>void window.dispatchEvent(new Event("beforeprint")));else declinePasskeys(replace,()=>wantsPasskey=true);
answerPickers(replace,blameLater);add(inputs,"berth-watch");each(inputs,type=>{addEventListener(type,onInput,{capture:true,
passive:true});add(undo,()=>removeEventListener(type,onInput,true))});const stop=()=>{if(!watching)return;watching=false;
hops=0;cancel(expiry);each(undo,step=>step());channel.port1.close();wake()};const expiry=later(stop,lifeMs);const firstDue=()=>{
let first=null;for(const key in due)if(first===null||due[key]<first)first=due[key];return first};return{stop,async rest(patienceMs){
await new Promised(resolve=>{add(sleepers,()=>resolve(0));if(!watching)wake();else if(patienceMs>0&&firstDue()!==null)later(
resolve,patienceMs);else hop()});const next=watching?firstDue():null;const left=next===null?0:next-clock.now();const urls=[];
for(const number in requested)add(urls,requested[number]);const text=copied!==null&&copied.length>1e6?safely(()=>copied?.
slice(0,1e6),null):copied;const asked=wantsPasskey;wantsPasskey=false;return{wantsPasskey:asked,nextMs:next===null?null:
left>0?left<2e9?left+1|0:2e9:0,requested:urls,copied:text}}}}
return watchWork(a, b, c, d);}
//# sourceURL=berth:script
