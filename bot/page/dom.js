// Everything on the page is built here. A string child becomes a text node, so no text can become markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export function button(className, text, onClick) {
  const node = html("button", { type: "button", class: className }, text);
  node.addEventListener("click", onClick);
  return node;
}
