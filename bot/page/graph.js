// Draws symptoms -> cause -> repairs from top to bottom, at the width that there is, so that text keeps its size.
import { svg } from "./dom.js";

const FONT_SIZE = 13;
const LINE = 17;
const PADDING = 8;
const GAP = 8;
const GUTTER = 84; // where the edges run
const LANE = 13;
const MOST_LINES = 3;
const WIDEST = 460;

export function drawGraph({ symptoms, cause, repairs }, words, container) {
  const width = Math.min(container.clientWidth, WIDEST);
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `600 ${FONT_SIZE}px ${getComputedStyle(container).fontFamily}`;
  const most = Math.max(1, ...[...symptoms, ...repairs].map(({ count }) => count));
  const shapes = [];
  let y = 0;

  function caption(text, x) {
    shapes.push(svg("text", { class: "caption", x, y: y + 13 }, text));
    y += 20;
  }

  function box(kind, name, x, boxWidth) {
    const lines = wrap(name, boxWidth - 2 * PADDING - 8, ruler);
    const [top, height] = [y, lines.length * LINE + 2 * PADDING];
    shapes.push(svg("g", { class: kind },
      svg("title", {}, name),
      svg("rect", { x: x + 0.5, y: top, width: boxWidth - 1, height, rx: 8 }),
      ...lines.map((line, n) => svg("text", { x: x + PADDING + 2, y: top + PADDING + FONT_SIZE + n * LINE }, line)),
    ));
    y += height + GAP;
    return { top, middle: top + height / 2, bottom: top + height };
  }

  function edge(kind, path, arrow, count, [x, middle]) {
    shapes.unshift(svg("g", { class: `edge ${kind}` },
      svg("path", { d: path, "stroke-width": 1.2 + (2.8 * count) / most }),
      svg("path", { class: "arrow", d: arrow }),
      svg("text", { x, y: middle - 6 }, `${count}`),
    ));
  }

  if (symptoms.length) caption(words.symptoms, 0);
  const above = symptoms.map(({ name }) => box("symptom", name, 0, width - GUTTER));
  caption(`${words.cause} · ${words.cases(cause.count)}`, 0);
  const hub = box("cause", cause.name || words.noCause, 0, width);
  if (repairs.length) caption(words.repairs, GUTTER);
  const below = repairs.map(({ name }) => box("repair", name, GUTTER, width - GUTTER));

  // The box furthest from the cause takes the outermost lane, so no edges cross.
  above.forEach(({ middle }, n) => {
    const [start, lane] = [width - GUTTER, width - 14 - n * LANE];
    const path = `M${start} ${middle}H${lane - 10}q10 0 10 10V${hub.top - 7}`;
    edge("symptom", path, `M${lane} ${hub.top}l-5 -9h10z`, symptoms[n].count, [start + 5, middle]);
  });
  below.forEach(({ middle }, n) => {
    const lane = 14 + (below.length - 1 - n) * LANE;
    const path = `M${lane} ${hub.bottom}V${middle - 10}q0 10 10 10H${GUTTER - 7}`;
    edge("repair", path, `M${GUTTER} ${middle}l-9 -5v10z`, repairs[n].count, [GUTTER - 4, middle - 1]);
  });

  const spoken = [[words.symptoms, symptoms], [words.cause, [cause]], [words.repairs, repairs]]
    .filter(([, nodes]) => nodes.length)
    .map(([title, nodes]) => `${title}: ${nodes.map(({ name, count }) => `${name || words.noCause} (${count})`).join(words.comma)}`);
  const size = { width, height: y, viewBox: `0 0 ${width} ${y}`, "font-size": FONT_SIZE };
  return svg("svg", { ...size, role: "img", "aria-label": spoken.join(". ") }, ...shapes);
}

// SVG does not wrap text. English breaks between words; Chinese, and a very long word, anywhere.
function wrap(text, width, ruler) {
  const lines = [""];
  for (const piece of text.replace(/\s+/g, " ").match(/[!-~]{1,14}|./gu) ?? []) {
    if (ruler.measureText(lines.at(-1) + piece).width <= width) lines[lines.length - 1] += piece;
    else if (lines.length < MOST_LINES) lines.push(piece.trimStart());
    else return [...lines.slice(0, -1), `${lines.at(-1).trimEnd()}…`];
  }
  return lines;
}
