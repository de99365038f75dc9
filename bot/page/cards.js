// One cause as a card. Its case ids open the case, and it can unfold its piece of the graph.
import { call, explain } from "./api.js";
import { button, byId, html } from "./dom.js";
import { drawGraph } from "./graph.js";
import { WORDS } from "./words.js";

export function drawCard(card, language, restoreId) {
  const words = WORDS[language];
  const query = new URLSearchParams({ language, restore_id: restoreId });
  const known = card.probability !== null;
  const repairs = card.repairs.map(({ text, count, held }) =>
    html("p", {}, text, count > 1 && html("span", { class: "times" }, ` ×${count}`), held && html("small", {}, held)),
  );
  const cases = card.cases.map((cited) => button("case", cited.label, () => openCase(cited, language, query)));
  const figure = html("figure", { hidden: "" });
  return html("article", { class: "card" },
    html("div", { class: "heading" },
      html("span", { class: "rank" }, `${card.rank}`),
      html("h3", { class: card.cause ? "" : "unknown" }, card.cause ?? words.noCause),
      card.flag && html("span", { class: "flag" }, card.flag),
      known && html("strong", {}, percent(card.probability)),
    ),
    html("div", { class: "weight" },
      known && html("progress", { value: card.probability, "aria-label": words.probability }),
      html("span", {}, words.cases(card.count)),
      graphToggle(card, figure, language, query),
    ),
    ...card.notes.map((note) => html("p", { class: "note", role: "note" }, note)),
    html("dl", {},
      ...row(words.repair, repairs),
      ...row(words.parts, card.parts.length ? [card.parts.join(words.comma)] : []),
      ...row(words.evidence, cases, "cases"),
    ),
    figure,
  );
}

const row = (name, children, className = "") =>
  children.length ? [html("dt", { class: className }, name), html("dd", { class: className }, ...children)] : [];

// Never 0% or 100%: a log proves neither.
const percent = (probability) => (probability < 0.005 ? "<1%" : `${Math.min(99, Math.round(probability * 100))}%`);

function graphToggle(card, figure, language, query) {
  const words = WORDS[language];
  const toggle = button("toggle", words.graph, async () => {
    figure.hidden = !figure.hidden;
    toggle.setAttribute("aria-expanded", !figure.hidden);
    if (figure.hidden) return;
    try {
      const piece = await call(`graph?cause=${encodeURIComponent(card.key)}&${query}`);
      piece.cause.name = card.cause; // as on the card
      figure.replaceChildren(drawGraph(piece, words, figure), html("figcaption", {}, words.legend));
    } catch (error) {
      figure.replaceChildren(html("figcaption", { role: "alert" }, explain(error, words)));
    }
    figure.scrollIntoView({ block: "nearest" });
  });
  toggle.setAttribute("aria-expanded", false);
  return toggle;
}

async function openCase({ label, number }, language, query) {
  const words = WORDS[language];
  let rows;
  try {
    const found = await call(`cases/${number}?${query}`);
    // After an undo and a new import, the number may belong to another case.
    rows = found.label === label ? found.fields.flatMap(([name, text]) => row(name, [text])) : row(label, [words.gone]);
  } catch (error) {
    rows = row(label, [explain(error, words)]);
  }
  byId("case-title").textContent = words.caseTitle(label);
  byId("case-fields").replaceChildren(...rows);
  byId("case").lang = words.tag;
  byId("case").showModal();
}
