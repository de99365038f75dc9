// A chart is shown in the conversation, and any other file is a download.
import { explain, fetchFile } from "./api.js";
import { button, html } from "./dom.js";

export const drawAttachment = (link, words) => (link.type.startsWith("image/") ? chart : download)(link, words);

function chart({ path }, words) {
  const node = html("div", { class: "chart" });

  async function load() {
    node.replaceChildren(html("p", { class: "waiting" }, words.drawing));
    try {
      const address = await fetchFile(path);
      const image = html("img", { src: address, alt: words.chart });
      node.replaceChildren(html("a", { href: address, target: "_blank" }, image));
    } catch (error) {
      node.replaceChildren(html("p", { class: "problem" }, explain(error, words)), button("quiet", words.retry, load));
    }
  }

  load();
  return node;
}

function download({ name, path }, words) {
  const problem = html("span", { class: "problem", role: "status" });
  const start = button("quiet", words.download(name), async () => {
    start.disabled = true;
    try {
      html("a", { href: await fetchFile(path), download: name }).click();
      problem.textContent = "";
    } catch (error) {
      problem.textContent = explain(error, words);
    }
    start.disabled = false;
  });
  return html("div", { class: "file" }, start, problem);
}
