// Messages that nobody asked for just now, such as warnings.
import { poll } from "./api.js";
import { byId, html } from "./dom.js";
import { showReply } from "./reply.js";
import { WORDS } from "./words.js";

const PAUSE_MS = 5000;
const MOST_EARLIER = 3; // of those that came before the page was opened
const TITLE = document.title;

let last = null;
let isLooking = false;

export function watchPushes(send) {
  setInterval(() => look(send), PAUSE_MS);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    document.title = TITLE;
    look(send); // a phone stops the timers of a page that is out of sight
  });
  look(send);
}

async function look(send) {
  if (isLooking) return;
  isLooking = true;
  const pushes = await poll(`pushes?after=${last ?? 0}`).catch(() => null); // the next look gets them
  isLooking = false;
  if (!pushes) return;
  const isEarlier = last === null;
  last = pushes.at(-1)?.number ?? last ?? 0;
  for (const push of isEarlier ? pushes.slice(-MOST_EARLIER) : pushes) show(push, isEarlier, send);
}

function show(push, isEarlier, send) {
  const words = WORDS[push.language];
  const reply = html("div", { class: "reply" });
  showReply(reply, push, send);
  const now = new Date().toLocaleTimeString(words.tag, { timeStyle: "short" });
  const node = html("div", { class: "exchange push" }, html("p", { class: "when" }, isEarlier ? words.earlier : now), reply);
  byId("messages").append(node);
  if (!isEarlier) node.scrollIntoView({ block: "nearest" });
  if (document.hidden) document.title = `● ${TITLE}`;
}
