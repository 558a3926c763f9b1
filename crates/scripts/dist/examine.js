async function examine(isSandboxPage){if(document.readyState!=="complete")await new Promise(loaded=>addEventListener("lo\
ad",loaded));const module="chrome://resources/js/load_time_data.js";const sandboxed=isSandboxPage&&(await import(module)).
loadTimeData.getBoolean("sandboxGood");const drawn=text=>{const canvas=new OffscreenCanvas(32,32).getContext("2d");if(!canvas)
return"";canvas.font="24px sans-serif";canvas.fillText(text,2,24);return canvas.getImageData(0,0,32,32).data.join()};const samples={
Latin:["a","Q"],CJK:["\u4E2D","\u6F22"],emoji:["\u{1F680}","\u{1F355}"]};return{sandboxed,missingFonts:Object.entries(samples).
filter(([,[one,other]])=>drawn(one)===drawn(other)).map(([name])=>name)}}
