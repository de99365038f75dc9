// One reply: its words, cards, files and buttons.
import { drawAttachment } from "./attachments.js";
import { drawCard } from "./cards.js";
import { button, html } from "./dom.js";
import { WORDS } from "./words.js";

export function showReply(node, { language, text, cards, closing, attachments, buttons, restore_id }, send) {
  const words = WORDS[language];
  node.lang = words.tag;
  node.replaceChildren(
    ...[
      text && html("p", { class: cards.length && !text.includes("\n") ? "lead" : "said" }, text),
      ...cards.map((card) => drawCard(card, language, restore_id)),
      closing && html("p", { class: "said" }, closing),
      ...attachments.map((link) => drawAttachment(link, words)),
      buttons.length && drawChoices(buttons, send),
    ].filter(Boolean),
  );
}

export const drawChoices = (buttons, send) =>
  html("div", { class: "choices" }, ...buttons.map(({ title, payload }) => button("quiet", title, () => send(payload))));
