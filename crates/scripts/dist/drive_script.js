function (a, b, c, d) {function jsonWriter(most){const ESCAPES={__proto__:null,'"':'\\"',"\\":"\\\\","\n":"\\n","\r":"\\r","	":"\\t"};const CONTROLS="\
\0\x07\b	\n\v\f\r\x1B";for(let code=0;code<CONTROLS.length;code++)ESCAPES[CONTROLS[code]??""]??=`\
\\u00${code>>4}${"0123456789abcdef"[code&15]}`;const written={json:"",length:0};const write=text=>{if(written.length<most)
written.json+=text;written.length+=text.length};const writeString=text=>{write('"');for(let at=0;at<text.length;at++){const unit=text[at]??
"";write(ESCAPES[unit]??unit)}write('"')};return{written,write,writeString}}function startOf(text,length){if(text.length<=
length)return text;let start="";for(let at=0;at<length;at++)start+=text[at];return start}function passwords(){const found=[];
try{const fields=document.querySelectorAll("input[type=password]");for(let at=0;at<fields.length&&at<50;at++)found[at]=startOf(
`${fields[at]?.value}`,1024)}catch{}return found}async function driveScript({body,given,isAsync,waitMs,most,keys},objects){const Listed=[].constructor;const Plain={}.constructor;
const Promised=(async()=>{})().constructor;const LATE={};const STALE={};const DETACHED={};const{written,write,writeString}=jsonWriter(
most);const reply=[""];const revived=value=>{if(typeof value!=="object"||value===null)return value;for(const kind in keys)
if(typeof value[keys[kind]??""]==="number")return objects[value[keys[kind]??""]];for(const name in value)if(Plain.prototype.
hasOwnProperty.call(value,name))value[name]=revived(value[name]);return value};const writeReference=(kind,object,itsWindow)=>{
write(`{"${keys[kind]}":"n${(reply.length-1)/2}"}`);reply[reply.length]=object;reply[reply.length]=itsWindow};const writeValue=(value,above)=>{
if(written.length>most)return;if(typeof value==="string")return writeString(value);if(typeof value==="boolean"||typeof value===
"number"&&value-value===0)return write(`${value}`);if(typeof value==="bigint")throw new TypeError("A BigInt cannot be re\
turned. Make it a string.");if(value===null||typeof value!=="object"&&typeof value!=="function")return write("null");if(value.
window===value)return writeReference(value.top===value?"window":"frame",value,value);const kind=Plain.prototype.toString.
call(value);if(kind==="[object ShadowRoot]"||kind==="[object HTMLFormElement]"||kind!=="[object Object]"&&value.nodeType===
1){const isRoot=kind==="[object ShadowRoot]";if(!value.isConnected||!value.ownerDocument.defaultView)throw isRoot?DETACHED:
STALE;return writeReference(isRoot?"shadow":"element",value,value.ownerDocument.defaultView)}for(let outer=above;outer;outer=
outer.above)if(outer.value===value)throw new TypeError("The result has a circular reference.");const within={value,above};
const isOwnForm=value.toJSON!==[].toJSON&&value.toJSON!=={}.toJSON;if(isOwnForm&&typeof value.toJSON==="function")return writeValue(
value.toJSON(),within);const isList=Listed.isArray(value)||kind!=="[object Object]"&&typeof value.length==="number"&&value[Symbol.
iterator];let gap="";write(isList?"[":"{");for(let at=0;isList&&at<value.length&&written.length<=most;at++){write(at?",":
"");writeValue(value[at],within)}for(const name in isList?{}:value){if(name in{}&&!Plain.prototype.hasOwnProperty.call(value,
name))continue;write(gap);gap=",";writeString(name);write(":");writeValue(value[name],within)}write(isList?"]":"}")};const run=(resolve,reject)=>{
const args=revived(given);if(isAsync)args[args.length]=resolve;let compiled;let awaits=false;try{compiled=(()=>{}).constructor(
body)}catch{compiled=(async()=>{}).constructor(body);awaits=true}const result=compiled.apply(window,args);if(!isAsync)resolve(
result);else if(typeof result?.then==="function")result.then(it=>awaits&&it===void 0||resolve(it),reject)};let ending;let timer;
try{const result=await new Promised((resolve,reject)=>{run(async it=>{try{resolve({__proto__:null,value:await it})}catch(error){
reject(error)}},reject);timer=setTimeout(()=>reject(LATE),waitMs)});writeValue(result.value,null);ending=written.length>
most?'"tooLong"':`{"returned":${written.json}}`}catch(error){const thrown=jsonWriter(most);thrown.writeString(startOf(typeof error?.
message==="string"&&!error.stack?error.message:`${error}`,2e4));ending=error===LATE?'"late"':error===STALE?'"stale"':error===
DETACHED?'"detached"':`{"thrown":${thrown.written.json}}`;reply.length=1}clearTimeout(timer);written.json="";written.length=
0;writeValue(passwords(),null);reply[0]=`{"ending":${ending},"passwords":${written.json}}`;return reply}
return driveScript(a, b, c, d);}
