function siteData(){const BATCH=32;const MAX_ENTRIES=5e3;const FILE_READS=4;const VIEWS=/^(?:(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array|DataView)$/;
const ERRORS=/^(?:Eval|Range|Reference|Syntax|Type|URI)?Error$/;class Unexportable extends Error{}let text="";const done=request=>new Promise(
(resolve,reject)=>{request.onsuccess=()=>resolve(request.result);request.onerror=()=>reject(request.error)});const toBase64=buffer=>{
let binary="";const bytes=new Uint8Array(buffer);for(let at=0;at<bytes.length;at+=32768){binary+=String.fromCharCode.apply(
null,bytes.subarray(at,at+32768))}return btoa(binary)};const fromBase64=base64=>{const binary=atob(base64);const bytes=new Uint8Array(
binary.length);for(let at=0;at<binary.length;at++)bytes[at]=binary.charCodeAt(at);return bytes.buffer};async function encode(value,seen,spend){
if(value===void 0)return["undefined"];if(typeof value==="bigint")return["bigint",String(value)];if(Object.is(value,-0))return[
"number","-0"];if(typeof value==="number"&&!Number.isFinite(value))return["number",String(value)];if(typeof value!=="obj\
ect"||value===null)return value;if(seen.has(value))return["seen",seen.get(value)];seen.set(value,seen.size);const all=async values=>{
const encoded=[];for(const it of values)encoded.push(typeof it==="string"?it:await encode(it,seen,spend));return encoded};
const type=Object.prototype.toString.call(value).slice(8,-1);if(type==="Array")return[type,await all(value)];if(type==="\
Object")return[type,await all(Object.entries(value).flat())];if(type==="Map")return[type,await all([...value].flat())];if(type===
"Set")return[type,await all(value)];if(type==="Date")return[type,String(value.getTime())];if(type==="RegExp")return[type,
value.source,value.flags];if(type==="Error")return[type,value.name,value.message];if(/^(String|Number|Boolean|BigInt)$/.
test(type))return["boxed",await encode(value.valueOf(),seen,spend)];if(VIEWS.test(type))return[type,await encode(value.buffer,
seen,spend),value.byteOffset,value.length??value.byteLength];if(type==="CryptoKey"&&value.extractable){const{name,hash,namedCurve,
length}=value.algorithm;return[type,await crypto.subtle.exportKey("jwk",value),{name,hash,namedCurve,length},value.usages]}
if(type!=="ArrayBuffer"&&!(value instanceof Blob)){throw new Unexportable(type==="CryptoKey"?"a non-extractable CryptoKe\
y":`a ${type}`)}spend(value.byteLength??value.size);if(type==="ArrayBuffer")return[type,toBase64(value)];return[type,toBase64(
await value.arrayBuffer()),value.type,value.name,value.lastModified]}async function decode(encoded,seen){if(!Array.isArray(
encoded))return encoded;const[type,a,b,c,d]=encoded;if(type==="undefined")return void 0;if(type==="bigint")return BigInt(
a);if(type==="number")return Number(a);if(type==="seen")return seen[a];const container={Array:[],Object:{},Map:new Map,Set:new Set}[type];
const place=seen.push(container)-1;if(container){const paired=type==="Object"||type==="Map";for(let at=0;at<a.length;at+=
paired?2:1){const first=await decode(a[at],seen);const value=paired?await decode(a[at+1],seen):first;if(type==="Array")container.
push(value);else if(type==="Set")container.add(value);else if(type==="Map")container.set(first,value);else Object.defineProperty(
container,first,{value,enumerable:true,writable:true})}return container}const makers={Date:()=>new Date(Number(a)),RegExp:()=>new RegExp(
a,b),Error:()=>new(Reflect.get(window,ERRORS.test(a)?a:"Error"))(b),boxed:async()=>Object(await decode(a,seen)),CryptoKey:()=>crypto.
subtle.importKey("jwk",a,b,true,c),ArrayBuffer:()=>fromBase64(a),Blob:()=>new Blob([fromBase64(a)],{type:b}),File:()=>new File(
[fromBase64(a)],c,{type:b,lastModified:d})};const make=VIEWS.test(type)?async()=>new(Reflect.get(window,type))(await decode(
a,seen),b,c):makers[type];if(!make)throw new TypeError(`a value of the unknown type ${String(type).slice(0,40)}`);return seen[place]=
await make()}async function peekNextKey(database,name){const transaction=database.transaction(name,"readwrite");const adding=transaction.
objectStore(name).add({});return done(adding).then(key=>(transaction.abort(),key),()=>void 0)}async function readDatabase(name,room,missing){
const opening=indexedDB.open(name);opening.onupgradeneeded=()=>opening.transaction?.abort();const database=await done(opening);
database.onversionchange=()=>database.close();const check=more=>{if(more>room)throw new RangeError};try{const stores=[];
for(const storeName of database.objectStoreNames){const open=()=>database.transaction(storeName).objectStore(storeName);
const store=open();const indexes=[...store.indexNames].map(it=>store.index(it));const records=[];for(let range=null,full=true;full;){
const batch=open();const[keys,values]=await Promise.all([done(batch.getAllKeys(range,BATCH)),done(batch.getAll(range,BATCH))]);
for(const[at,key]of keys.entries()){try{const record=JSON.stringify(await encode([key,values[at]],new Map,check));check(
record.length);room-=record.length;records.push(record)}catch(error){if(!(error instanceof Unexportable))throw error;missing.
add(error.message)}}full=keys.length===BATCH;if(full)range=IDBKeyRange.lowerBound(keys.at(-1),true)}const head=JSON.stringify(
{name:storeName,keyPath:store.keyPath,autoIncrement:store.autoIncrement,nextKey:store.autoIncrement?await peekNextKey(database,
storeName):void 0,indexes:indexes.map(({name:name2,keyPath,unique,multiEntry})=>({name:name2,keyPath,unique,multiEntry}))});
stores.push(`${head.slice(0,-1)},"records":[${records}]}`)}return`{"name":${JSON.stringify(name)},"version":${database.version}\
,"stores":[${stores}]}`}finally{database.close()}}function fill(store,{records,nextKey=1}){if(store.autoIncrement&&nextKey>
1){const path=store.keyPath===null?[]:String(store.keyPath).split(".");const last=path.reduceRight((inner,name)=>({[name]:inner}),
nextKey-1);store.put(last,path.length===0?nextKey-1:void 0);store.delete(nextKey-1)}for(const[key,value]of records)store.
put(value,store.keyPath===null?key:void 0)}async function refillDatabase({name,version,stores}){const database=await done(
indexedDB.open(name));try{const names=[...database.objectStoreNames];if(database.version!==version||!stores.every(it=>names.
includes(it.name)))return false;if(names.length===0)return true;const transaction=database.transaction(names,"readwrite");
await new Promise((resolve,reject)=>{transaction.oncomplete=resolve;transaction.onabort=()=>reject(transaction.error);try{
for(const it of names)transaction.objectStore(it).clear();for(const it of stores)fill(transaction.objectStore(it.name),it)}catch(error){
transaction.abort();throw error}});return true}finally{database.close()}}async function writeDatabase(saved,there){const{
name,version,stores}=saved;for(const store of stores)store.records=await Promise.all(store.records.map(it=>decode(it,[])));
if(there&&await refillDatabase(saved))return;if(there)await deleteDatabase(name);const opening=indexedDB.open(name,version);
opening.onupgradeneeded=()=>{for(const it of stores){const{name:storeName,keyPath,autoIncrement,indexes}=it;const store=opening.
result.createObjectStore(storeName,{keyPath,autoIncrement});for(const index of indexes)store.createIndex(index.name,index.
keyPath,index);fill(store,it)}};(await done(opening)).close()}function deleteDatabase(name){const deleting=indexedDB.deleteDatabase(
name);const blocked=new Promise((_,reject)=>{deleting.onblocked=()=>reject(new Error("a tab holds the old database open;\
 close it and load again"))});return Promise.race([done(deleting),blocked])}async function readDatabases(room,skipped){const missing=new Set;
const[kept,oversized]=[[],[]];for(const{name=""}of await indexedDB.databases()){try{if(skipped.includes(name))throw new RangeError;
const json=await readDatabase(name,room,missing);room-=json.length;kept.push(json)}catch(error){if(!(error instanceof RangeError))
throw error;oversized.push(name)}}return{json:`[${kept}]`,missing:[...missing],oversized}}function smallest(entries,room){
const sized=entries.map(entry=>({entry,size:JSON.stringify(entry.head).length+(entry.blob?.size??0)*4/3}));const fitting=sized.
sort((a,b)=>a.size-b.size).filter(({size})=>(room-=size)>=0);return new Set(fitting.map(({entry})=>entry))}async function readCaches(room){
const names=isSecureContext?await caches.keys():[];const[missing,oversized]=[new Set,new Set];const entries=[];for(const name of names){
if(!await caches.has(name))continue;const cache=await caches.open(name);const requests=await cache.keys();if(requests.length>
MAX_ENTRIES)oversized.add(name);const read=async request=>{const response=await cache.match(request);if(response?.status===
0)missing.add("another site's response, which no script can read,");if(!response?.status)return[];const{status,statusText}=response;
const head={url:request.url,requestHeaders:[...request.headers],status,statusText,headers:[...response.headers]};return[
{name,head,blob:await response.blob()}]};entries.push(...(await Promise.all(requests.slice(-MAX_ENTRIES).map(read))).flat())}
const[kept,saved]=[smallest(entries,room),new Map(names.map(name=>[name,[]]))];for(const entry of entries){if(kept.has(entry))
saved.get(entry.name)?.push({...entry.head,body:toBase64(await entry.blob.arrayBuffer())});else oversized.add(entry.name)}
const json=JSON.stringify([...saved].map(([name,entries2])=>({name,entries:entries2})));return{json,missing:[...missing],
oversized:[...oversized]}}async function writeCaches(saved,replace){for(const{name,entries}of saved){const cache=await caches.
open(name);const put=async({url,requestHeaders,body,...init})=>{const request=new Request(url,{headers:requestHeaders});
await cache.put(request,new Response(body?fromBase64(body):null,init))};const present=new Set(replace?[]:(await cache.keys()).
map(it=>it.url));for(const entry of entries)if(!present.has(entry.url))await put(entry)}}async function*walk(directory,path){
for await(const[name,handle]of directory){const head=[...path,name];yield{head,blob:handle.kind==="file"?await handle.getFile():
null};if(handle.kind==="directory")yield*walk(handle,head)}}async function readFilesOnce(room){const entries=await Array.
fromAsync(walk(await navigator.storage.getDirectory(),[]));const[kept,saved,oversized]=[smallest(entries,room),[],[]];for(const entry of entries){
if(kept.has(entry))saved.push([entry.head,entry.blob&&toBase64(await entry.blob.arrayBuffer())]);else oversized.push(entry.
head.join("/"))}return{json:JSON.stringify(saved),oversized}}async function readFiles(room){if(!isSecureContext)return{json:"\
[]"};const hasBuckets=(await Reflect.get(navigator,"storageBuckets")?.keys())?.length>0;const missing=hasBuckets?["a nam\
ed bucket"]:[];if(!Reflect.get(await navigator.storage.estimate(),"usageDetails")?.fileSystem)return{json:"[]",missing};
let earlier=null;for(let count=1;;count++){try{const read=await readFilesOnce(room);if(read.json===earlier||count===FILE_READS)
return{...read,missing};earlier=read.json}catch(error){if(count===FILE_READS)throw error}}}async function writeFiles(saved,replace){
for(const[path,base64]of saved){let directory=await navigator.storage.getDirectory();for(const name of base64===null?path:
path.slice(0,-1)){directory=await directory.getDirectoryHandle(name,{create:true})}if(base64===null)continue;const file=await directory.
getFileHandle(path[path.length-1],{create:true});if(!replace&&(await file.getFile()).size>0)continue;const writer=await file.
createWritable().catch(error=>{throw error.name==="NoModificationAllowedError"?new Error("a tab holds an old file open; \
close it and load again"):error});await writer.write(fromBase64(base64));await writer.close()}}async function readLocal(){
const keys=Array.from({length:localStorage.length},(_,at)=>localStorage.key(at)??"");return{json:JSON.stringify(keys.map(
key=>[key,localStorage.getItem(key)]))}}const ascii=json=>json.replace(/[\u007f-\uffff]/g,unit=>`\\u${unit.charCodeAt(0).
toString(16).padStart(4,"0")}`);return{append:slice=>void(text+=slice),slice:(from,to)=>text.slice(from,to),async read(part,room,skipped){
const readers={local:readLocal,databases:readDatabases,caches:readCaches,files:readFiles};const{json,missing=[],oversized=[]}=await readers[part](
room,skipped);text=ascii(json);return{length:text.length,missing,oversized:oversized.slice(0,100)}},async write(part,replace){
const saved=JSON.parse(text);text="";if(part==="caches")return writeCaches(saved,replace);if(part==="files")return writeFiles(
saved,replace);if(part==="databases"){const present=(await indexedDB.databases()).map(it=>it.name);for(const database of saved){
const there=present.includes(database.name);if(!there||replace)await writeDatabase(database,there)}return}const storage=part===
"local"?localStorage:sessionStorage;for(const[key,value]of saved)if(replace||storage.getItem(key)===null)storage.setItem(
key,value)}}}
