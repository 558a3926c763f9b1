import "nouislider/dist/nouislider.css";
import noUiSlider from "nouislider";

const SIZES = ["XS", "S", "M", "L", "XL"];
const whole = { to: Math.round, from: Number };
const sizes = { to: (value) => SIZES[Math.round(value)], from: (size) => SIZES.indexOf(size) };
const page = location.search.slice(1);

const [title, options] = {
  single: ["Distance in km", { start: 10, step: 5, range: { min: 0, max: 100 }, connect: "lower", tooltips: true }],
  range: [
    "Price per night",
    { start: [50, 400], step: 10, range: { min: 0, max: 500 }, connect: true, tooltips: true, handleAttributes: [{ "aria-label": "Lowest price" }, { "aria-label": "Highest price" }] },
  ],
  vertical: ["Temperature", { start: 18, step: 1, range: { min: 10, max: 30 }, orientation: "vertical", direction: "rtl", tooltips: true }],
  pips: ["Shirt size", { start: "S", step: 1, range: { min: 0, max: 4 }, format: sizes, pips: { mode: "steps", density: 25, format: sizes } }],
  linked: ["Loan", { start: 5000, range: { min: [1000, 100], "50%": [10000, 1000], max: 50000 }, connect: "lower" }],
}[page];

const app = document.getElementById("app");
app.innerHTML = `
  <style>.noUi-value { cursor: pointer } .noUi-vertical { height: 300px }</style>
  <main style="width: 600px; margin: 32px 80px; font-family: sans-serif">
    <h2>${title}</h2>
    <div id="slider" style="margin-block: 56px 72px"></div>
    ${page === "linked" ? `<label>Amount <input type="number"></label>` : ""}
    <button>Apply</button>
  </main>`;

const slider = noUiSlider.create(app.querySelector("#slider"), { format: whole, ...options });
app.querySelector("button").addEventListener("click", () => report({ applied: slider.get() }));
for (const pip of app.querySelectorAll(".noUi-value")) pip.addEventListener("click", () => slider.set(pip.textContent));

const input = app.querySelector("input");
if (input) {
  slider.on("update", ([value]) => (input.value = value));
  input.addEventListener("change", () => slider.set(input.value));
}
