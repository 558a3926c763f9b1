import { useVirtualizer, useWindowVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

const placed = ({ start, size }) => ({ position: "absolute", top: 0, width: "100%", height: size, transform: `translateY(${start}px)` });
const Rows = ({ of, children }) => (
  <div style={{ position: "relative", height: of.getTotalSize() }}>
    {of.getVirtualItems().map((row) => <div key={row.key} style={placed(row)}>{children(row.index + 1)}</div>)}
  </div>
);
const BOX = { width: 500, height: 400, overflow: "auto" };

function Tickets({ isEndless }) {
  const box = useRef(null);
  const [count, setCount] = useState(isEndless ? 20 : 10_000);
  const rows = useVirtualizer({ count, getScrollElement: () => box.current, estimateSize: () => 40, overscan: 2 });
  const isAtEnd = rows.getVirtualItems().at(-1)?.index === count - 1;
  useEffect(() => {
    if (isEndless && isAtEnd) fetch("/slow").then(() => setCount(count + 20));
  }, [isEndless, isAtEnd, count]);
  return (
    <div ref={box} style={BOX}>
      <Rows of={rows}>{(ticket) => <>Ticket {ticket} <button onClick={() => report({ closed: ticket })}>Close</button></>}</Rows>
    </div>
  );
}

function Members() {
  const rows = useWindowVirtualizer({ count: 5000, estimateSize: () => 50 });
  const [chosen, setChosen] = useState([]);
  const toggle = (member) => setChosen(chosen.includes(member) ? chosen.filter((it) => it !== member) : [...chosen, member]);
  report({ chosen });
  return <Rows of={rows}>{(member) => <label><input type="checkbox" checked={chosen.includes(member)} onChange={() => toggle(member)} /> Member {member}</label>}</Rows>;
}

function Days() {
  const box = useRef(null);
  const days = useVirtualizer({ horizontal: true, count: 365, getScrollElement: () => box.current, estimateSize: () => 100 });
  return (
    <div ref={box} style={{ ...BOX, height: 100 }}>
      <div style={{ position: "relative", width: days.getTotalSize(), height: "100%" }}>
        {days.getVirtualItems().map(({ key, index, start, size }) => (
          <button key={key} style={{ position: "absolute", width: size, height: "100%", transform: `translateX(${start}px)` }} onClick={() => report({ day: index + 1 })}>
            Day {index + 1}
          </button>
        ))}
      </div>
    </div>
  );
}

const PAGES = { tickets: <Tickets />, endless: <Tickets isEndless />, members: <Members />, days: <Days /> };
createRoot(document.getElementById("app")).render(PAGES[location.search.slice(1)]);
