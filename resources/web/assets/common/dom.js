// Builds elements. Strings only ever become text nodes, so nothing from an environment can become markup.

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => void)>} attributes
 *   A function listens to the event of that name. False and undefined leave the attribute out.
 * @param {...(Node | string | false | undefined)} children
 * @returns {any}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} id
 * @returns {any}
 */
export const byId = (id) => document.getElementById(id);

let idCount = 0;
export const newId = () => `control-${++idCount}`;

/**
 * Shows the message, or hides the element if there is none.
 * @param {HTMLElement} element
 * @param {string} message
 */
export function say(element, message) {
  element.hidden = !message;
  element.textContent = message;
}

/**
 * @param {string} text
 * @param {number} length
 */
export const shortened = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);
