import "survey-core/survey-core.fontless.css";
import { createRoot } from "react-dom/client";
import { Model } from "survey-core";
import { Survey } from "survey-react-ui";
import { CITIES } from "../shared.js";

const SURVEYS = {
  feedback: {
    pages: [
      {
        elements: [
          { type: "rating", name: "score", title: "How likely are you to recommend us?", rateMin: 0, rateMax: 10, isRequired: true },
          { type: "comment", name: "reason", title: "What should we improve?", visibleIf: "{score} < 7" },
        ],
      },
      { elements: [{ type: "text", name: "email", title: "Your email", inputType: "email" }] },
    ],
  },
  commute: {
    elements: [
      { type: "checkbox", name: "ways", title: "How do you get to work?", choices: ["Bicycle", "Bus", "Car", "Train"], showOtherItem: true },
      { type: "boolean", name: "remote", title: "Do you ever work from home?" },
    ],
  },
  places: {
    elements: [
      { type: "dropdown", name: "home", title: "Where do you live?", choices: CITIES },
      { type: "tagbox", name: "languages", title: "Which languages do you speak?", choices: ["Dutch", "English", "French", "German", "Polish"] },
    ],
  },
  hotel: { elements: [{ type: "matrix", name: "stay", title: "Rate your stay", columns: ["Poor", "Fair", "Good"], rows: ["Breakfast", "Cleanliness", "Staff"] }] },
  priorities: {
    elements: [{ type: "ranking", name: "ranks", title: "What matters most in a phone?", choices: ["Battery", "Camera", "Price", "Screen"] }],
  },
  expenses: {
    elements: [
      {
        type: "matrixdynamic",
        name: "expenses",
        title: "List your expenses",
        rowCount: 1,
        addRowText: "Add an expense",
        defaultValue: [{ item: "Hotel", amount: 240 }],
        columns: [{ name: "item", title: "Item", cellType: "text" }, { name: "amount", title: "Amount", cellType: "text", inputType: "number" }],
      },
    ],
  },
};

const survey = new Model(SURVEYS[location.search.slice(1)]);
survey.onComplete.add(({ data }) => report({ data }));
createRoot(document.getElementById("app")).render(<Survey model={survey} />);
