// The conversation: sends what is typed, and shows what comes back.
import { call, explain } from "./api.js";
import { button, byId, html } from "./dom.js";
import { watchPushes } from "./pushes.js";
import { drawChoices, showReply } from "./reply.js";
import { WORDS } from "./words.js";

const MOST_QUESTIONS = 5;

// Not randomUUID(), which browsers withhold from plain HTTP on a plant's network.
const sender = crypto.getRandomValues(new Uint32Array(4)).join("-");
const input = byId("message");
let language = navigator.language.startsWith("zh") ? "zh" : "en";
let site = null;
let lastSent = Promise.resolve();

function showPage() {
  const words = WORDS[language];
  document.documentElement.lang = words.tag;
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
  input.placeholder = words.placeholder;
  byId("introduction").textContent = site?.cases === 0 ? words.emptySite : words.introduction;
  if (!site) return;
  byId("case-count").textContent = site.cases === null ? "" : words.inLog(words.cases(site.cases));
  byId("made-up").hidden = !site.made_up;
  const questions = site.questions.filter((text) => /\p{Script=Han}/u.test(text) === (language === "zh"));
  byId("questions").replaceChildren(
    ...questions.slice(0, MOST_QUESTIONS).map((text) => button("question", text, () => send(text))),
  );
}

async function loadSite() {
  try {
    site = await call("site");
    showPage();
  } catch (error) {
    byId("case-count").textContent = explain(error, WORDS[language]);
  }
}

function send(text) {
  const words = WORDS[language];
  const asked = html("p", { class: "asked" }, html("span", { class: "unseen" }, words.you), text);
  const reply = html("div", { class: "reply" }, html("p", { class: "said waiting" }, words.waiting));
  const exchange = html("div", { class: "exchange" }, asked, reply);
  // A button belongs to the latest reply: "More" under an older one would continue the wrong list.
  for (const old of document.querySelectorAll(".exchange:not(.push) .choices")) old.remove();
  byId("welcome").hidden = true;
  byId("messages").append(exchange);
  exchange.scrollIntoView();
  // One at a time, so that they reach the server in the order typed.
  lastSent = lastSent.then(async () => {
    await answer(text, reply);
    exchange.scrollIntoView();
  });
}

async function answer(text, node) {
  try {
    showReply(node, await call("message", { sender, message: text, language }), send);
    if (!site || site.cases === 0) loadSite();
  } catch (error) {
    const words = WORDS[language];
    node.replaceChildren(html("p", { class: "said problem" }, explain(error, words)));
    if (error.word !== "tooLong") node.append(drawChoices([{ title: words.retry, payload: text }], send));
  }
}

function fitInput() {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight + 2}px`;
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  if (input.value.trim()) send(input.value.trim());
  input.value = "";
  fitInput();
});
input.addEventListener("input", fitInput);
input.addEventListener("keydown", (event) => {
  // In an input method, Enter picks the characters. Safari has ended composition by now, but still reports key 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  byId("composer").requestSubmit();
});
byId("language").addEventListener("click", () => {
  language = language === "zh" ? "en" : "zh";
  showPage();
});
byId("case").addEventListener("click", (event) => {
  if (event.target === event.currentTarget) event.currentTarget.close(); // the backdrop
});

showPage();
loadSite().then(() => watchPushes(send));
// On a phone, focus would raise the keyboard over the welcome.
if (matchMedia("(pointer: fine)").matches) input.focus();
