import { Tooltip } from "bootstrap";
import "bootstrap/dist/css/bootstrap.css";
import { send } from "../shared.js";

const section = (id, title, body) => `
  <div class="accordion-item">
    <h2 class="accordion-header">
      <button class="accordion-button collapsed" type="button" data-bs-toggle="collapse" data-bs-target="#${id}" aria-expanded="false">${title}</button>
    </h2>
    <div id="${id}" class="accordion-collapse collapse" data-bs-parent=".accordion"><div class="accordion-body">${body}</div></div>
  </div>`;
const slide = (plan, at) => `
  <div class="carousel-item ${at ? "" : "active"} text-center p-5 bg-secondary-subtle">
    <h3>${plan}</h3><button class="btn btn-primary" value="${plan}">Choose ${plan}</button>
  </div>`;

const PAGES = {
  order: `
    <form class="vstack gap-3">
      <div class="form-floating"><input class="form-control" id="email" name="email" type="email" placeholder="name@example.com"><label for="email">Email</label></div>
      <div><label class="form-label" for="size">Size</label><select class="form-select" id="size" name="size"><option value="s">Small<option value="l">Large</select></div>
      <div class="btn-group" role="group">
        <input class="btn-check" type="radio" name="speed" id="standard" value="standard" checked><label class="btn btn-outline-primary" for="standard">Standard</label>
        <input class="btn-check" type="radio" name="speed" id="express" value="express"><label class="btn btn-outline-primary" for="express">Express</label>
      </div>
      <div class="form-check form-switch"><input class="form-check-input" type="checkbox" role="switch" id="gift" name="gift"><label class="form-check-label" for="gift">Gift wrap</label></div>
      <div><label class="form-label" for="tip">Tip</label><input class="form-range" type="range" id="tip" name="tip" max="20" value="0"></div>
      <button class="btn btn-primary">Order</button>
    </form>`,
  invite: `
    <div class="dropdown">
      <button class="btn btn-secondary dropdown-toggle" data-bs-toggle="dropdown" aria-expanded="false">Team</button>
      <ul class="dropdown-menu"><li><a class="dropdown-item" href="#">Members</a><li><a class="dropdown-item" href="#" data-bs-toggle="modal" data-bs-target="#invite">Invite</a></ul>
    </div>
    <div class="modal fade" id="invite" tabindex="-1" aria-hidden="true"><div class="modal-dialog"><form class="modal-content">
      <div class="modal-header"><h1 class="modal-title fs-5">New member</h1><button type="button" class="btn-close" data-bs-dismiss="modal" aria-label="Close"></button></div>
      <div class="modal-body"><label class="form-label" for="message">Message</label><textarea class="form-control" id="message" name="message"></textarea></div>
      <div class="modal-footer"><button class="btn btn-primary" data-bs-dismiss="modal">Send</button></div>
    </form></div></div>`,
  help: `
    <div class="accordion">
      ${section("shipping", "Shipping", "Parcels take three days.")}
      ${section("returns", "Returns", `<button class="btn btn-link" data-bs-toggle="tooltip" data-bs-title="Within 45 days">Return period</button>`)}
    </div>`,
  filters: `
    <button class="btn btn-primary" data-bs-toggle="offcanvas" data-bs-target="#filters">Filters</button>
    <div class="offcanvas offcanvas-end" tabindex="-1" id="filters"><form class="offcanvas-body">
      <div class="nav nav-tabs mb-3" role="tablist">
        <button class="nav-link active" type="button" role="tab" data-bs-toggle="tab" data-bs-target="#stock">Stock</button>
        <button class="nav-link" type="button" role="tab" data-bs-toggle="tab" data-bs-target="#dates">Dates</button>
      </div>
      <div class="tab-content mb-3">
        <div class="tab-pane fade show active" id="stock" role="tabpanel">Everything is in stock.</div>
        <div class="tab-pane fade" id="dates" role="tabpanel"><label class="form-label" for="since">Since</label><input class="form-control" type="date" id="since" name="since"></div>
      </div>
      <button class="btn btn-primary">Apply</button>
    </form></div>`,
  plans: `
    <form class="carousel slide" id="plans">
      <div class="carousel-inner">${["Basic", "Plus", "Premium"].map(slide).join("")}</div>
      <button class="carousel-control-next" type="button" data-bs-target="#plans" data-bs-slide="next">
        <span class="carousel-control-next-icon" aria-hidden="true"></span><span class="visually-hidden">Next</span>
      </button>
    </form>`,
};

const app = document.getElementById("app");
app.innerHTML = `<main class="container py-4">${PAGES[location.search.slice(1)]}</main>`;
app.addEventListener("submit", (event) => {
  send(event);
  report({ button: event.submitter?.value });
});
for (const it of app.querySelectorAll("[data-bs-toggle=tooltip]")) new Tooltip(it);
