// The only way that the stage makes elements. A string is always text, and never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | undefined)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== undefined));
  return made;
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {(colour: number[]) => string} */
export const css = (colour) => `rgb(${colour.map((share) => Math.round(share * 255)).join(" ")})`;

/** @type {(seconds: number) => Promise<void>} */
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/**
 * An image or a video, and a promise that is kept when it can be shown.
 * @param {"img" | "video"} tag
 * @param {string} url
 * @param {string} name
 */
export function picture(tag, url, name) {
  const made = Object.assign(element(tag, ""), tag === "img" ? { alt: "" } : { playsInline: true });
  const ready = new Promise((resolve, reject) => {
    made.onload = made.onloadeddata = resolve;
    made.onerror = () =>
      reject(new Error(`${name}: it is missing, or is not a picture that this browser reads`));
  });
  made.src = url;
  return { made, ready };
}
