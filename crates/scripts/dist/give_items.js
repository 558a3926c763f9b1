function giveItems(saved){const chain=[location.origin,...location.ancestorOrigins];const isOf=(origin,site)=>{const[url,
{protocol,hostname}]=[URL.parse(origin),new URL(site)];const isBelow=hostname.includes(".")&&url?.hostname.endsWith(`.${hostname}`);
return url?.protocol===protocol&&(url.hostname===hostname||isBelow===true)};for(const{origin,top,crossSite,items}of saved){
const fits=origin===chain[0]&&isOf(chain[chain.length-1],top)&&crossSite===chain.some(it=>!isOf(it,top));if(fits)for(const[
name,value]of items)sessionStorage.setItem(name,value)}}
