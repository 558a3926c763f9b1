import { exampleSetup } from "prosemirror-example-setup";
import { Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes } from "prosemirror-schema-list";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";
import "prosemirror-menu/style/menu.css";
import "prosemirror-example-setup/style/style.css";
import { editorPage } from "../shared.js";

const schema = new Schema({ nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"), marks: basic.spec.marks });
const doc = schema.node("doc", null, schema.node("paragraph", null, schema.text("Opening hours")));
const view = new EditorView(editorPage("Article", () => view.state.doc.toString()), { state: EditorState.create({ doc, plugins: exampleSetup({ schema }) }) });
