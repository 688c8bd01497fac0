// Building pages. Text only ever goes into text nodes, so nothing that a script or a visitor wrote
// can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[T], "style">> | string} [properties] Or its classes.
 * @param {...Child} children
 */
export function h(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  if (typeof properties !== "string") Object.assign(element, properties);
  else if (properties) element.className = properties;
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * The page's element of that id, which is of that class.
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function $(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {any} */ (element);
}

/**
 * Leaves a text that has not changed alone, and so keeps a selection in it.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element afresh, unless `data` is what it was last filled from.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} build
 */
export function fill(element, data, build) {
  const key = JSON.stringify(data) ?? "";
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  element.replaceChildren(...present(build()));
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;

/**
 * @param {string} text
 * @param {"good" | "warn" | "bad"} tone
 */
export function toast(text, tone) {
  const box = Object.assign($("toast"), { textContent: sentence(text), className: tone });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), tone === "bad" ? 8000 : 2500);
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Asks before something that cannot be undone. Escape says no, and no has the focus.
 * @param {string} question
 * @param {HTMLButtonElement | string} yes
 * @param {...Child} body
 * @returns {Promise<boolean>}
 */
export function ask(question, yes, ...body) {
  const button = typeof yes === "string" ? h("button", "primary", yes) : yes;
  button.value = "yes";
  const buttons = h("footer", "", h("button", { autofocus: true }, "Cancel"), button);
  const form = h("form", { method: "dialog" }, h("h2", "", question), ...body, buttons);
  const dialog = document.body.appendChild(h("dialog", { ariaLabel: question }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
