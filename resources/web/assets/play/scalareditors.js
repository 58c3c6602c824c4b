// Controls for values that have no parts.

import { make } from "../common/dom.js";
import { exampleOf } from "../common/example.js";
import { parseJson, toJson } from "../common/json.js";

/**
 * @typedef {import("../common/schema.js").Shape} Shape
 *
 * @typedef {object} Field What an editor is made from.
 * @property {string} name
 * @property {Shape} shape
 * @property {boolean} required
 * @property {any} initial
 * @property {import("../common/schema.js").Schema} root
 * @property {number} depth
 *
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => any} read Undefined leaves the field out. Throws if the text is no value.
 */

/**
 * Leaving a field out means its default, so null is sent wherever it would mean something else.
 * @param {Field} field
 */
export function absentValue({ shape, required, initial }) {
  if (shape.nullable && (required || (initial ?? null) !== null)) return null;
  if (required) throw new Error("This field needs a value.");
  return undefined;
}

/** @param {Field} field */
export const mayBeAbsent = ({ shape, required, initial }) =>
  shape.nullable || (!required && initial === undefined);

/**
 * @param {Field} field
 * @param {unknown[]} values
 * @returns {Control}
 */
export function choiceControl(field, values) {
  const choices = mayBeAbsent(field) ? [undefined, ...values] : values;
  const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : toJson(value));
  const options = choices.map((value) => make("option", {}, value === undefined ? "(none)" : text(value)));
  const element = make("select", {}, ...options);
  element.selectedIndex = Math.max(0, choices.map((value) => toJson(value)).indexOf(toJson(field.initial)));
  const chosen = () => choices[element.selectedIndex];
  return { element, read: () => (chosen() === undefined ? absentValue(field) : chosen()) };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
export function booleanControl(field) {
  if (mayBeAbsent(field)) return choiceControl(field, [true, false]);
  const element = make("input", { type: "checkbox", checked: field.initial === true });
  return { element, read: () => element.checked };
}

/**
 * A text field, because one of type number rounds long integers.
 * @param {Field} field
 * @returns {Control}
 */
export function numberControl(field) {
  const isWhole = field.shape.type === "integer";
  // A phone's number pad has no minus sign.
  const inputmode = isWhole && field.shape.minimum >= 0 && "numeric";
  const element = make("input", {
    type: "text",
    inputmode,
    autocomplete: "off",
    value: `${field.initial ?? ""}`,
  });
  return {
    element,
    read() {
      const text = element.value.trim();
      if (!text) return absentValue(field);
      if (/^[+-]?\d+$/.test(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
      if (isWhole) throw new Error("Enter a whole number.");
      if (!Number.isFinite(Number(text))) throw new Error("Enter a number.");
      return Number(text);
    },
  };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
export function textControl(field) {
  const element = make("textarea", { rows: 1, autocapitalize: "off" }, field.initial ?? "");
  return { element, read: () => (element.value || !mayBeAbsent(field) ? element.value : absentValue(field)) };
}

/**
 * For whatever no other control fits.
 * @param {Field} field
 * @returns {Control}
 */
export function jsonControl(field) {
  const initial = field.initial ?? (mayBeAbsent(field) ? undefined : exampleOf(field.shape, field.root));
  const attributes = {
    class: "code",
    rows: 2,
    spellcheck: "false",
    autocapitalize: "off",
    placeholder: "JSON",
  };
  const element = make("textarea", attributes, initial !== undefined && toJson(initial));
  return { element, read: () => (element.value.trim() ? parseJson(element.value) : absentValue(field)) };
}
