import { useRef, useState } from "react";
import { Tree, useSimpleTree } from "react-arborist";
import { createRoot } from "react-dom/client";

const file = (name) => ({ id: name, name });
const folder = (name, ...children) => ({ id: name, name, children });
const DATA = [
  folder("Clients", folder("Northwind", file("contract.pdf"), file("quote.xlsx")), folder("Tailspin", file("brief.docx"))),
  folder("Drafts", file("ideas.txt"), file("letter.docx"), file("poster.png")),
  folder("Receipts", ...Array.from({ length: 120 }, (_, at) => file(`receipt-${101 + at}.pdf`))),
];
const paths = (nodes, above = "") => nodes.flatMap(({ name, children }) => (children ? paths(children, `${above}${name}/`) : above + name));

function Node({ node, style, dragHandle }) {
  const background = node.willReceiveDrop ? "#cfe" : node.isSelected ? "#cdf" : undefined;
  function finish({ key, target }) {
    if (key === "Enter") node.submit(target.value);
    if (key === "Escape") node.reset();
  }
  return (
    <div ref={dragHandle} style={{ ...style, background, lineHeight: "28px", cursor: "pointer" }} onClick={() => node.isInternal && node.toggle()}>
      {node.isLeaf ? "📄" : node.isOpen ? "📂" : "📁"}{" "}
      {node.isEditing ? <input autoFocus defaultValue={node.data.name} onBlur={() => node.reset()} onKeyDown={finish} /> : <span>{node.data.name}</span>}
    </div>
  );
}

function Files() {
  const tree = useRef();
  const [search, setSearch] = useState("");
  const [data, handlers] = useSimpleTree(DATA, { onChange: (nodes) => report({ files: paths(nodes).filter((it) => !it.startsWith("Receipts/receipt-")).sort() }) });
  return (
    <main style={{ margin: 32, font: "15px system-ui" }}>
      <p>
        <input type="search" placeholder="Search files" value={search} onChange={(event) => setSearch(event.target.value)} />{" "}
        <button onClick={() => tree.current.selectedNodes[0]?.edit()}>Rename</button>{" "}
        <button onClick={() => tree.current.delete([...tree.current.selectedIds])}>Delete</button>
      </p>
      <Tree
        ref={tree}
        data={data}
        {...handlers}
        width={420}
        height={400}
        rowHeight={28}
        openByDefault={false}
        initialOpenState={{ Drafts: true }}
        searchTerm={search}
        searchMatch={(node, term) => node.data.name.includes(term)}
        onActivate={(node) => node.isLeaf && report({ opened: node.data.name })}
      >
        {Node}
      </Tree>
    </main>
  );
}

createRoot(document.getElementById("app")).render(<Files />);
