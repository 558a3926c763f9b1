// Keeps the consent form to one meaning and one sending. The listener checks both again.
const form = document.forms[0];
const [fresh, typed] = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#fresh, [name=name]")]);
let sentAt = -Infinity;
form?.addEventListener("input", ({ target }) => {
  if (!fresh || !typed) return;
  if (target === typed) fresh.checked = true;
  else typed.value = fresh.checked ? typed.value || typed.defaultValue : "";
});
form?.addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt < 3000) event.preventDefault();
  else sentAt = event.timeStamp;
});
