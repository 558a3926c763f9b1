async function watchFiles(){const PAUSE_MS=250;let isChanged=false;let wake=()=>{};const root=await navigator.storage.getDirectory();
const observer=new(Reflect.get(globalThis,"FileSystemObserver"))(()=>{isChanged=true;wake()});await observer.observe(root,
{recursive:true});if(!(await root.keys().next()).done)isChanged=true;return{observer,async next(){if(!isChanged)await new Promise(
resolve=>wake=()=>resolve(null));await new Promise(resolve=>setTimeout(resolve,PAUSE_MS));isChanged=false}}}
