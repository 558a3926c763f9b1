// Writes down the input that the page gets.
window.events = [];
for (const type of "keydown keypress keyup input change mousedown mouseup click dblclick auxclick contextmenu pointerdown pointerup wheel".split(" ")) {
  const note = (event) => {
    const modifiers = ["shift", "ctrl", "alt", "meta"].filter((it) => event[`${it}Key`]);
    const ofKey = type.startsWith("key") ? [event.key, event.code, event.keyCode, event.location] : [];
    const ofPointer = event instanceof MouseEvent ? [event.button, event.buttons, event.detail, event.pointerType, event.deltaY] : [];
    const place = event.target.id === "pad" && event instanceof MouseEvent ? [Math.round(event.offsetX), Math.round(event.offsetY)] : [];
    // Of the Shift that it adds for a capital, ChromeDriver gives neither the side nor that Shift is down.
    if (event.key === "Shift") window.events.push(`${type} ${event.target.id} Shift`);
    else if (event.isTrusted || type === "change") window.events.push([type, event.target.id, ...ofKey, ...ofPointer, ...place, ...modifiers].join(" "));
    if (type === "contextmenu") event.preventDefault();
  };
  addEventListener(type, note, { capture: true, passive: false });
}
