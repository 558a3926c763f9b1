import "intl-tel-input/styles-no-assets";
import intlTelInput from "intl-tel-input/intlTelInputWithUtils";

const app = document.getElementById("app");
app.style.cssText = "margin: 32px; font: 16px system-ui";
for (const [scale, file] of [["1x", "flags.webp"], ["2x", "flags@2x.webp"]]) {
  app.style.setProperty(`--iti-path-flags-${scale}`, `url(${new URL(`modules/intl-tel-input/dist/img/${file}`, location)})`);
}
app.innerHTML = `<form>
  <p><label for="phone">Mobile number</label></p>
  <input id="phone" type="tel" value="${location.search === "?saved" ? "+33612345678" : ""}"> <button>Send code</button>
  <p id="status"></p></form>`;

const phone = intlTelInput(document.getElementById("phone"), { initialCountry: "us", separateDialCode: location.search !== "?whole" });
app.addEventListener("submit", (event) => {
  event.preventDefault();
  document.getElementById("status").textContent = phone.isValidNumber() ? "A code is on its way." : "That number is not valid.";
  if (phone.isValidNumber()) report({ number: phone.getNumber(), country: phone.getSelectedCountry().iso2 });
});
