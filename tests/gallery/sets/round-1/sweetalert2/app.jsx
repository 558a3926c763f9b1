import Swal from "sweetalert2";
import { show } from "../shared.js";

const ACTIONS = {
  async "Delete album"() {
    const { isConfirmed } = await Swal.fire({ title: "Delete this album?", text: "Its 48 photos go too.", icon: "warning", showCancelButton: true, confirmButtonText: "Yes, delete it" });
    report({ deleted: isConfirmed });
    if (!isConfirmed) return;
    await Swal.fire("Deleted", "The album is gone.", "success");
    report({ acknowledged: true });
  },
  async Subscribe() {
    const { value } = await Swal.fire({
      title: "Hear about new photos",
      input: "email",
      inputLabel: "Your email address",
      showLoaderOnConfirm: true,
      preConfirm: (email) => fetch("/slow").then(() => (email === "ida@example.com" ? Swal.showValidationMessage("That address is already subscribed") : email)),
    });
    report({ email: value });
  },
  async "Order prints"() {
    const step = Swal.mixin({ progressSteps: ["1", "2", "3"], confirmButtonText: "Next" });
    const size = await step.fire({ title: "Size", currentProgressStep: 0, input: "select", inputPlaceholder: "Select a size", inputOptions: { s: "Postcard", l: "Poster" } });
    const finish = await step.fire({ title: "Finish", currentProgressStep: 1, input: "radio", inputOptions: { gloss: "Glossy", matte: "Matte" } });
    const wrap = await step.fire({ title: "Packing", currentProgressStep: 2, input: "checkbox", inputPlaceholder: "Wrap as a gift", confirmButtonText: "Place order" });
    report({ order: [size.value, finish.value, wrap.value] });
  },
  async "Add captions"() {
    const { value } = await Swal.fire({ title: "Import", input: "file", inputLabel: "Captions file", confirmButtonText: "Upload" });
    report({ file: [value?.name, await value?.text()] });
  },
  async Share() {
    await (await fetch("/slow")).text();
    Swal.fire({ toast: true, position: "top-end", icon: "success", title: "Shared with code K7-4821", showConfirmButton: false, timer: 5000, timerProgressBar: true });
  },
};

const app = show(`<h1>Summer album</h1>${Object.keys(ACTIONS).map((name) => `<button>${name}</button>`).join(" ")}`);
for (const button of app.querySelectorAll("button")) button.onclick = ACTIONS[button.textContent];
