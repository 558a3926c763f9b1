function refusePasskeys(sign){const container=globalThis.CredentialsContainer?.prototype;const log=console.debug;if(!container)
return;for(const name of["get","create"]){const original=container[name];const apply=(target,self,args)=>{if(!args[0]?.publicKey||
args[0].mediation==="conditional")return Reflect.apply(target,self,args);log(sign);return Promise.reject(new DOMException(
"The operation either timed out or was not allowed.","NotAllowedError"))};Reflect.set(container,name,new Proxy(original,
{apply}))}}
