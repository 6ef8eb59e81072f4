// The page around an element may be anyone's, so the element prints from a frame of its own.

import { h } from "./dom.js";

/** @type {HTMLIFrameElement | undefined} */
let frame;

/** @param {HTMLElement} body as it is drawn now, with the styles of its shadow root
 * @param {string} title which a browser offers as the name of a PDF */
export async function printAlone(body, title) {
  frame?.remove(); // not sooner: some browsers return from `print` before they have read it
  frame = body.ownerDocument.body.appendChild(h("iframe", { inert: true, title }));
  Object.assign(frame.style, { position: "fixed", top: 0, width: 0, height: 0, border: 0 });
  const paper = /** @type {Document} */ (frame.contentDocument);
  const styles = /** @type {ShadowRoot} */ (body.getRootNode()).querySelectorAll("link");
  const links = [...styles].map((link) => paper.importNode(link));
  const loads = links.map((link) => new Promise((done) => (link.onload = link.onerror = done)));
  const root = paper.body.appendChild(paper.createElement("div")).attachShadow({ mode: "open" });
  root.append(...links, paper.importNode(body, true));
  paper.title = title;
  await Promise.all(loads);
  paper.defaultView?.print();
}
