import "jstree/dist/themes/default/style.css";
import $ from "jquery";
import "jstree";
import { page, show } from "../shared.js";

const FOLDERS = {
  "#": ["Finance", "Marketing", "Archive"],
  Finance: ["Invoices", "Budget", "Payroll"],
  Invoices: ["January", "February"],
  Marketing: ["Brochure", "Logo", "Slogans"],
  Archive: ["Old plans"],
};
const branch = (parent, opened) => FOLDERS[parent]?.map((text) => ({ id: text, text, state: { opened }, children: branch(text, opened) }));
const load = ({ id }, done) => fetch("/slow").then(() => done(FOLDERS[id].map((text) => ({ id: text, text, children: text in FOLDERS }))));

const PAGES = {
  lazy: { data: load },
  access: { plugins: ["checkbox"] },
  manage: { plugins: ["contextmenu", "dnd"] },
  search: { data: branch("#", false), plugins: ["search", "wholerow"] },
};
const { data = branch("#", true), plugins = [] } = PAGES[page()];
show(`<h1>Team drive</h1>${plugins.includes("search") ? `<p><input type="search" placeholder="Search files"></p>` : ""}<div id="tree"></div>`);
$("#tree")
  .on("changed.jstree", (_, { instance }) => report({ selected: instance.get_top_selected().sort() }))
  .on("rename_node.jstree", (_, { old, text }) => report({ renamed: [old, text] }))
  .on("move_node.jstree", (_, { node, parent }) => report({ moved: [node.text, parent] }))
  .jstree({ core: { data, check_callback: true }, search: { show_only_matches: true }, plugins });
$("input").on("input", ({ target }) => $("#tree").jstree(true).search(target.value));
