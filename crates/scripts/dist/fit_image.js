async function fitImage(mimeType,base64,top){const[longestSide,mostBytes]=[2e3,35e5];const binary=atob(base64);const bytes=new Uint8Array(
binary.length).map((_,index)=>binary.charCodeAt(index));const image=await createImageBitmap(new Blob([bytes]));const{width,
height}=image;if(top>=height)return null;const scale=Math.min(1,longestSide/(height>2*width?width:Math.max(width,height)));
const bottom=Math.min(height,top+Math.round(longestSide/scale));const extent={width,height,bottom,scale};if(scale===1&&bottom-
top===height&&base64.length<=mostBytes)return{mimeType,base64,...extent};const canvas=document.createElement("canvas");const scaled=length=>Math.
min(longestSide,Math.ceil(length*scale));[canvas.width,canvas.height]=[scaled(width),scaled(bottom-top)];const pen=canvas.
getContext("2d");pen.fillStyle="white";pen.fillRect(0,0,canvas.width,canvas.height);pen.imageSmoothingQuality="high";pen.
drawImage(image,0,top,width,bottom-top,0,0,canvas.width,canvas.height);for(const quality of mimeType==="image/jpeg"?[.85,
.3]:[1,.85,.3]){const type=quality===1?"image/png":"image/jpeg";const encoded=canvas.toDataURL(type,quality).split(",")[1];
if(encoded&&encoded.length<=mostBytes)return{mimeType:type,base64:encoded,...extent}}return null}
