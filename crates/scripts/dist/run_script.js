function (a, b, c, d) {function jsonWriter(most){const ESCAPES={__proto__:null,'"':'\\"',"\\":"\\\\","\n":"\\n","\r":"\\r","	":"\\t"};const CONTROLS="\
\0\x07\b	\n\v\f\r\x1B";for(let code=0;code<CONTROLS.length;code++)ESCAPES[CONTROLS[code]??""]??=`\
\\u00${code>>4}${"0123456789abcdef"[code&15]}`;const written={json:"",length:0};const write=text=>{if(written.length<most)
written.json+=text;written.length+=text.length};const writeString=text=>{write('"');for(let at=0;at<text.length;at++){const unit=text[at]??
"";write(ESCAPES[unit]??unit)}write('"')};return{written,write,writeString}}function startOf(text,length){if(text.length<=
length)return text;let start="";for(let at=0;at<length;at++)start+=text[at];return start}function passwords(){const found=[];
try{const fields=document.querySelectorAll("input[type=password]");for(let at=0;at<fields.length&&at<50;at++)found[at]=startOf(
`${fields[at]?.value}`,1024)}catch{}return found}async function runScript(source,most,element){const AsyncFunction=(async()=>{}).constructor;const Listed=[].constructor;
const Plain={}.constructor;const compile=()=>{try{return new AsyncFunction(`return (${source.expression}
)`)}catch{}let mistake;try{(0,eval)(`throw 0; ${source.whole}`)}catch(stopped){if(stopped===0)return()=>(0,eval)(source.
whole);mistake=stopped}if(!source.isBody)throw mistake;return new AsyncFunction(source.whole)};const{written,write,writeString}=jsonWriter(
most);const kindOf=value=>Plain.prototype.toString.call(value);const isError=value=>typeof value.message==="string"&&(typeof value.
stack==="string"||kindOf(value)==="[object DOMException]");const readable=value=>{const isObject=typeof value==="object"&&
value!==null;const isOwnForm=isObject&&value.toJSON!==[].toJSON&&value.toJSON!=={}.toJSON;if(isOwnForm&&typeof value.toJSON===
"function")value=value.toJSON();if(typeof value==="number")return value-value===0?value:`${value}`;if(typeof value==="bi\
gint")return`${value}`;if(typeof value==="symbol")return`Symbol(${value.description??""})`;if(typeof value==="function")
return`[function ${value.name}]`;if(typeof value!=="object"||value===null)return value;if(value.window===value)return"[o\
bject Window]";const kind=kindOf(value);if(kind==="[object Error]"||kind==="[object DOMException]"||kind==="[object RegE\
xp]")return`${value}`;if(kind==="[object Number]"||kind==="[object String]"||kind==="[object Boolean]")return value.valueOf();
if(kind==="[object Object]"||typeof value.nodeType!=="number")return value;return value.nodeType===1?`<${value.localName}${value.
id?`#${value.id}`:""}>`:kind};let values=0;const writeValue=(given,above)=>{if(++values>1e6)throw new RangeError("The re\
sult has over a million values. Return a part of it.");const value=readable(given);if(typeof value==="string")return writeString(
value);if(typeof value!=="object"||value===null)return write(`${value??null}`);for(let outer=above;outer;outer=outer.above)
if(outer.value===value)return writeString("[circular]");const within={value,above};let gap="";const writeItem=item=>{write(
gap);gap=",";writeValue(item,within)};const iterator=value[Symbol.iterator];if(Listed.isArray(value)||iterator&&iterator!==
{}[Symbol.iterator]){write("[");if(Listed.isArray(value))for(let at=0;at<value.length;at++)writeItem(value[at]);else for(const item of value)
writeItem(item);return write("]")}write("{");for(const key in value){if(!Plain.prototype.hasOwnProperty.call(value,key)||
value[key]===void 0)continue;write(gap);writeString(key);gap=":";writeItem(value[key])}write("}")};const isNative=value=>/\[native code]\s*}$/.
test(`${value}`);try{let result=await compile()();if(typeof result==="function"&&!isNative(result))result=await(element?
result(element):result());writeValue(result&&result.window===result?"[object Window]":result,null);return{json:written.json,
length:written.length,passwords:passwords()}}catch(error){written.json="";written.length=0;if(typeof error!=="object"||error===
null||isError(error))write(typeof error==="symbol"?readable(error):`${error}`);else writeValue(error,null);return{thrown:startOf(
written.json,most),passwords:passwords()}}}
return runScript(a, b, c, d);}
