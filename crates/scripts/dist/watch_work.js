function watchWork(inputs,lifeMs,clip){const HOPS=3;const ROUNDS=3;const FRAME_MS=17;const HISTORY_MS=100;const{setTimeout:later,
clearTimeout:cancel}=window;const channel=new MessageChannel;const due=new Map;const rounds=new Map;const requested=new Set;
const replies=new WeakSet;const undo=[];const sleepers=[];let dispatched=[];let hops=0;let continuing=false;let watching=true;
let copied=null;const always=()=>true;const wake=()=>{continuing=false;sleepers.splice(0).forEach(resolve=>resolve())};channel.
port1.onmessage=()=>--hops>0?channel.port2.postMessage(0):wake();const hop=()=>{if(hops===0)channel.port2.postMessage(0);
hops=HOPS};const blame=()=>{continuing=true;hop()};const onInput=event=>{dispatched=[...dispatched.filter(it=>it.eventPhase!==
Event.NONE),event];hop()};const isCaused=()=>hops>0&&(continuing||window.event!==void 0||dispatched.some(it=>it.eventPhase!==
Event.NONE));const wrap=(owner,name,handle,when=isCaused)=>{const original=owner[name];if(typeof original!=="function")return;
const proxy=new Proxy(original,{apply:(target,self,args)=>watching&&when()?handle((...given)=>Reflect.apply(target,self,
given),args,self):Reflect.apply(target,self,args)});Reflect.set(owner,name,proxy);undo.push(()=>owner[name]===proxy&&Reflect.
set(owner,name,original))};const follow=(schedule,unschedule,delayOf)=>{wrap(window,schedule,(call,[callback,...rest])=>{
if(typeof callback!=="function")return call(callback,...rest);const signature=`${rest[0]} ${Function.prototype.toString.
call(callback).slice(0,200)}`;if((rounds.get(signature)??0)>=ROUNDS)return call(callback,...rest);const id=call((...args)=>{
rounds.set(signature,(rounds.get(signature)??0)+1);due.delete(schedule+id);blame();return Reflect.apply(callback,window,
args)},...rest);due.set(schedule+id,performance.now()+delayOf(rest[0]));return id});const forget=(call,[id])=>{if(due.delete(
schedule+id)&&hops===0)wake();return call(id)};wrap(window,unschedule,forget,always)};const noteRequest=address=>{const url=URL.
parse(address instanceof Request?address.url:String(address),document.baseURI);const request={url:url?url.origin+url.pathname:
""};if(requested.size<100)requested.add(request);return()=>void requested.delete(request)};const blameLater=promise=>promise.
finally(blame).then(value=>{if(value instanceof Response)replies.add(value);return value});follow("setTimeout","clearTim\
eout",delay=>Number(delay)||0);follow("requestAnimationFrame","cancelAnimationFrame",()=>FRAME_MS);wrap(window,"fetch",(call,args)=>blameLater(
call(...args).finally(noteRequest(args[0]))));for(const body of["json","text"]){wrap(Response.prototype,body,(call,_,self)=>replies.
has(self)?blameLater(call()):call())}wrap(XMLHttpRequest.prototype,"open",(call,args,self)=>{self.addEventListener("load\
end",noteRequest(args[1]));self.addEventListener("readystatechange",blame,true);return call(...args)});for(const move of[
"back","forward","go"]){wrap(History.prototype,move,(call,args)=>(window.setTimeout(()=>{},HISTORY_MS),call(...args)))}const board=globalThis.
Clipboard?.prototype??{};const copy=async text=>void(copied=String(await text).slice(0,1e6));const plainOf=([item])=>item?.
getType("text/plain").then(it=>it.text());wrap(board,"writeText",(_,[text])=>blameLater(copy(text)),always);wrap(board,"\
write",(_,[items])=>blameLater(copy(plainOf(items))),always);if(clip!==null)wrap(board,"readText",async()=>clip,always);
for(const type of[...inputs,"berth-watch"]){addEventListener(type,onInput,{capture:true,passive:true});undo.push(()=>removeEventListener(
type,onInput,true))}const stop=()=>{watching=false;hops=0;cancel(expiry);undo.splice(0).forEach(step=>step());channel.port1.
close();wake()};const expiry=later(stop,lifeMs);return{stop,async rest(patienceMs){await new Promise(resolve=>{sleepers.
push(()=>resolve(0));if(!watching)wake();else if(patienceMs>0&&due.size>0)later(resolve,patienceMs);else hop()});const next=due.
size>0&&watching?Math.min(...due.values())-performance.now():null;const nextMs=next===null?null:Math.max(0,Math.ceil(next));
return{nextMs,requested:[...requested].map(it=>it.url),copied}}}}
//# sourceURL=berth:script
