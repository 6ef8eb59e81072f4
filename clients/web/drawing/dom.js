// Building and updating the page. Strings only ever become text nodes, never markup.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, unknown>} Props */

/** The names of the `on…` handlers that each element was given. @type {WeakMap<Node, string[]>} */
const handlers = new WeakMap();

/**
 * Make an element: `h("button.primary", { onclick }, "Roll")`.
 * @template {string} S
 * @param {S} selector a tag, then any classes
 * @param {Props} props attributes, `on…` handlers, and `style` as an object of properties
 * @param {Children} children
 * @returns {Made<S extends `${infer Tag}.${string}` ? Tag : S>}
 */
export function h(selector, props = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (tag === "button") element.setAttribute("type", "button");
  return /** @type {never} */ (fill(element, props, children));
}

/**
 * @template {string} T
 * @typedef {T extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[T] : HTMLElement} Made
 */

/** @param {string} tag @param {Props} props @param {Children} children */
export function svg(tag, props = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Make `parent` hold these children, keeping the elements that are already right, and with them
 * focus, scrolling and a click that is half done. Siblings are told apart by `data-key`.
 * Handlers move to the kept elements, so they must find their element through the event.
 * @param {Element} parent @param {Children} children
 */
export function patch(parent, ...children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...parent.childNodes].filter(isDrawn)) {
    spare.set(identity(node), [...(spare.get(identity(node)) ?? []), node]);
  }
  const wanted = nodes(children).map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    return old && old !== fresh ? reshape(old, fresh) : fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let cursor = parent.firstChild;
  for (const node of wanted) {
    while (cursor && !isDrawn(cursor)) cursor = cursor.nextSibling;
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/**
 * In place of `instanceof Element`, which is false for an element that has moved to another window.
 * @param {EventTarget | undefined} target @returns {target is Element}
 */
export function isElement(target) {
  return /** @type {Node | undefined} */ (target)?.nodeType === Node.ELEMENT_NODE;
}

/** The element whose handler is running. @param {Event} event */
export function source(event) {
  return /** @type {HTMLElement} */ (event.currentTarget);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Props} props @param {Children} children
 */
function fill(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") {
      Reflect.set(element, name, value);
      handlers.set(element, [...(handlers.get(element) ?? []), name]);
    } else if (name === "style") {
      // The content security policy forbids the attribute, but not the object model.
      for (const [key, each] of Object.entries(value ?? {})) element.style.setProperty(key, each);
    } else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else if (value !== undefined && value !== null) {
      element.setAttribute(name, String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Children} children @returns {Node[]} */
export function nodes(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    if (typeof child === "object") return child ?? [];
    return child || child === 0 ? document.createTextNode(inOrder(String(child))) : [];
  });
}

/** A name that overrode the direction of writing would turn the 12 after it into 21.
 * @param {string} text */
function inOrder(text) {
  return text.replace(/[\u202A-\u202E\u2066-\u2069]/g, "");
}

/** A refusal is put in from outside, and stays until it is dismissed. @param {Node} node */
function isDrawn(node) {
  return !(isElement(node) && node.classList.contains("refusal"));
}

/** @param {Node} node */
function identity(node) {
  if (!isElement(node)) return node.nodeName;
  return `${node.nodeName} ${node.classList[0]} ${node.getAttribute("data-key")}`;
}

/** @param {ChildNode} old @param {Node} fresh */
function reshape(old, fresh) {
  if (!(isElement(old) && isElement(fresh))) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || name === "open" || name === "aria-busy") continue;
    if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value ?? "";
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name of [...(handlers.get(old) ?? []), ...(handlers.get(fresh) ?? [])]) {
    Reflect.set(old, name, Reflect.get(fresh, name));
  }
  handlers.set(old, handlers.get(fresh) ?? []);
  patch(old, ...fresh.childNodes);
  return old;
}
