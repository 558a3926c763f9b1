import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const page = location.search.slice(1);
const isRow = page === "row";
const START = {
  list: { Agenda: ["Welcome", "Budget", "Hiring", "Roadmap", "Questions"] },
  row: { Slides: ["Cover", "Problem", "Market", "Pricing"] },
  board: { Backlog: ["Order chairs", "Print badges", "Book caterer"], Started: ["Invite speakers", "Rent hall"], Finished: [] },
}[page];

const Card = ({ name, index }) => (
  <Draggable draggableId={name} index={index}>
    {({ innerRef, draggableProps, dragHandleProps }) => (
      <div ref={innerRef} {...draggableProps} {...dragHandleProps} style={{ boxSizing: "border-box", width: 200, padding: 16, margin: isRow ? "0 8px 0 0" : "0 0 8px", background: "white", ...draggableProps.style }}>
        {name}
      </div>
    )}
  </Draggable>
);

const Lane = ({ title, cards }) => (
  <Droppable droppableId={title} direction={isRow ? "horizontal" : "vertical"}>
    {({ innerRef, droppableProps, placeholder }) => (
      <section ref={innerRef} {...droppableProps} style={{ display: isRow ? "flex" : "block", minWidth: 200, padding: 8, background: "#e4e7ec" }}>
        <h3 style={{ margin: 12 }}>{title}</h3>
        {cards.map((name, index) => <Card key={name} name={name} index={index} />)}
        {placeholder}
      </section>
    )}
  </Droppable>
);

function Board() {
  const [lanes, setLanes] = useState(START);
  function move({ draggableId, source, destination }) {
    if (!destination) return;
    const next = structuredClone(lanes);
    next[source.droppableId].splice(source.index, 1);
    next[destination.droppableId].splice(destination.index, 0, draggableId);
    setLanes(next);
    report(Object.fromEntries(Object.entries(next).map(([title, cards]) => [title, cards.join(", ")])));
  }
  return (
    <DragDropContext onDragEnd={move}>
      <main style={{ display: "flex", gap: 16, margin: 32, fontFamily: "sans-serif" }}>
        {Object.entries(lanes).map(([title, cards]) => <Lane key={title} title={title} cards={cards} />)}
      </main>
    </DragDropContext>
  );
}

createRoot(document.getElementById("app")).render(<Board />);
