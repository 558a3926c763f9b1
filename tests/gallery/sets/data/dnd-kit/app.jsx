import { closestCenter, DndContext, DragOverlay, KeyboardSensor, PointerSensor, useDraggable, useDroppable, useSensor, useSensors } from "@dnd-kit/core";
import { arrayMove, SortableContext, sortableKeyboardCoordinates, useSortable, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const CARD = { width: 200, margin: 8, padding: 16, border: "1px solid gray", background: "white" };

function Step({ id, hasHandle }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const grip = { ...attributes, ...listeners };
  return (
    <div ref={setNodeRef} style={{ ...CARD, transform: CSS.Transform.toString(transform), transition }} {...(hasHandle ? {} : grip)}>
      {id} {hasHandle && <button {...grip}>⠿</button>}
    </div>
  );
}

function Steps({ activationConstraint, hasHandle }) {
  const [order, setOrder] = useState(["Plan", "Build", "Test", "Ship"]);
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint }), useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }));
  const move = ({ active, over }) => over && setOrder(arrayMove(order, order.indexOf(active.id), order.indexOf(over.id)));
  report({ order });
  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={move}>
      <SortableContext items={order} strategy={verticalListSortingStrategy}>{order.map((id) => <Step key={id} id={id} hasHandle={hasHandle} />)}</SortableContext>
    </DndContext>
  );
}

function Card({ id }) {
  const { attributes, listeners, setNodeRef } = useDraggable({ id });
  return <div ref={setNodeRef} style={CARD} {...attributes} {...listeners}>{id}</div>;
}

function Lane({ id, children }) {
  return <section ref={useDroppable({ id }).setNodeRef} style={{ width: 260, height: 400, background: "whitesmoke" }}><h2>{id}</h2>{children}</section>;
}

function Board() {
  const [lanes, setLanes] = useState({ "Fix login": "To do", "Write docs": "To do", "Add search": "Doing" });
  const [lifted, setLifted] = useState(null);
  report({ lanes });
  return (
    <DndContext onDragStart={({ active }) => setLifted(active.id)} onDragEnd={({ active, over }) => over && setLanes({ ...lanes, [active.id]: over.id })}>
      <div style={{ display: "flex", gap: 16 }}>
        {["To do", "Doing", "Done"].map((lane) => (
          <Lane key={lane} id={lane}>{Object.keys(lanes).map((id) => lanes[id] === lane && <Card key={id} id={id} />)}</Lane>
        ))}
      </div>
      <DragOverlay><div style={CARD}>{lifted}</div></DragOverlay>
    </DndContext>
  );
}

const PAGES = {
  list: <Steps activationConstraint={{ distance: 8 }} />,
  hold: <Steps activationConstraint={{ delay: 250, tolerance: 5 }} />,
  handles: <Steps hasHandle />,
  board: <Board />,
};
createRoot(document.getElementById("app")).render(PAGES[location.search.slice(1)]);
