import { useState } from "react";
import { createRoot } from "react-dom/client";
import { GroupedVirtuoso, TableVirtuoso, Virtuoso, VirtuosoGrid } from "react-virtuoso";
import { CITIES, page, PEOPLE } from "../shared.js";

const style = { height: 420, width: 600, border: "1px solid #888" };
const link = (text) => <a href="#open" onClick={() => report({ opened: text })}>{text}</a>;
const line = (content) => <div style={{ padding: 12 }}>{content}</div>;

function Feed() {
  const [count, setCount] = useState(20);
  const load = () => fetch("/slow").then(() => setCount((old) => old + 20));
  return <Virtuoso style={style} totalCount={count} endReached={load} itemContent={(index) => line(link(`Story ${index + 1}`))} components={{ Footer: () => line("Loading…") }} />;
}

const Tiles = (props) => <div {...props} style={{ ...props.style, display: "grid", gridTemplateColumns: "repeat(4, 1fr)" }} />;
const PAGES = {
  feed: <Feed />,
  chat: <Virtuoso style={style} totalCount={200} initialTopMostItemIndex={199} itemContent={(index) => line(<>{link(`Message ${index + 1}`)} from {PEOPLE[index % 7]}</>)} />,
  offices: <GroupedVirtuoso style={style} groupCounts={CITIES.map(() => 5)} groupContent={(group) => <div style={{ padding: 8, background: "#ddd" }}>{CITIES[group]}</div>} itemContent={(index, group) => line(link(`${CITIES[group]} desk ${(index % 5) + 1}`))} />,
  orders: (
    <TableVirtuoso style={style} totalCount={1000}
      fixedHeaderContent={() => <tr style={{ background: "white" }}>{["Order", "Customer", "Total"].map((it) => <th key={it} style={{ width: 180 }}>{it}</th>)}</tr>}
      itemContent={(index) => <><td style={{ padding: 8 }}>{link(`A-${1000 + index}`)}</td><td>{PEOPLE[index % 7]}</td><td>{100 + index * 3}</td></>} />
  ),
  photos: <VirtuosoGrid style={style} totalCount={400} components={{ List: Tiles }} itemContent={(index) => <label style={{ display: "block", padding: "40px 12px" }}><input type="checkbox" onChange={(event) => report({ ticked: [index + 1, event.target.checked] })} /> Photo {index + 1}</label>} />,
};
createRoot(document.getElementById("app")).render(PAGES[page]);
