import L from "leaflet";
import "leaflet/dist/leaflet.css";

const DEPOTS = { Harbour: [51.5, -0.12], Airport: [51.52, -0.06], Market: [51.49, -0.07] };

const app = document.getElementById("app");
app.style.cssText = "width: 900px; height: 600px";
L.Icon.Default.imagePath = "modules/leaflet/dist/images/";
const map = L.map(app).setView([51.505, -0.09], 13);

for (const [name, place] of Object.entries(DEPOTS)) {
  const popup = document.createElement("div");
  popup.innerHTML = `<b>${name} depot</b><p><button>Collect here</button>`;
  popup.querySelector("button").addEventListener("click", () => report({ depot: name }));
  L.marker(place, { alt: name }).bindPopup(popup).addTo(map);
}

const van = L.marker([51.53, -0.14], { alt: "Van", draggable: true }).addTo(map);
van.on("dragend", () => report({ vanAt: Object.keys(DEPOTS).find((name) => map.distance(DEPOTS[name], van.getLatLng()) < 300) }));

L.control.layers(null, { Zones: L.circle(DEPOTS.Harbour, { radius: 600 }), Routes: L.polyline(Object.values(DEPOTS)) }).addTo(map);
map.on("overlayadd", ({ name }) => report({ layer: name })).on("zoomend", () => report({ zoom: map.getZoom() }));
