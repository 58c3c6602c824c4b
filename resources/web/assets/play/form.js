// A whole input, as fields or as JSON. It is no <form>, since a sandboxed frame may forbid submitting one.

import { make, say } from "../common/dom.js";
import { exampleOf } from "../common/example.js";
import { isObject, parseJson, toPrettyJson } from "../common/json.js";
import { shapeOf } from "../common/schema.js";
import { InputFault, clearFaults, labelled, objectEditor } from "./editors.js";

/**
 * @typedef {object} Form
 * @property {HTMLElement} element
 * @property {() => Record<string, any>} read Throws InputFault.
 * @property {(refusal: import("./socket.js").Refusal) => void} showRefusal
 */

/**
 * @param {import("../common/schema.js").Schema} schema
 * @param {() => void} submit Called for Enter in a field.
 * @param {string[]} rare Optional fields that only the JSON offers.
 * @returns {Form}
 */
export function schemaForm(schema, submit, rare = []) {
  const shape = shapeOf(schema, schema);
  const isShown = (/** @type {string} */ name) => !rare.includes(name) || shape.required?.includes(name);
  const properties = Object.fromEntries(
    Object.entries(shape.properties ?? {}).filter(([name]) => isShown(name)),
  );
  const whole = { name: "JSON", required: true, initial: undefined, root: schema, depth: 0 };
  const fields = objectEditor({ ...whole, shape: { ...shape, properties } });

  const text = make("textarea", { class: "code", rows: 4, spellcheck: "false", autocapitalize: "off" });
  const json = labelled(
    { ...whole, shape: { nullable: false } },
    { element: text, read: () => parseObject(text.value) },
  );
  json.element.hidden = true;
  const toggle = make(
    "button",
    { type: "button", class: "flat switch", click: switchEditor },
    "Edit as JSON",
  );
  const notice = make("p", { class: "fault notice", role: "alert", hidden: true });
  const element = make("div", { keydown: submitOnEnter }, toggle, fields.element, json.element, notice);
  let active = fields;

  function switchEditor() {
    if (active === fields) text.value = toPrettyJson(readOrExample());
    clearFaults(element);
    active.element.hidden = true;
    active = active === fields ? json : fields;
    active.element.hidden = false;
    toggle.textContent = active === fields ? "Edit as JSON" : "Use the form";
    if (active === json) text.focus();
  }

  function readOrExample() {
    try {
      return fields.read();
    } catch (error) {
      if (error instanceof InputFault) return exampleOf(schema);
      throw error;
    }
  }

  /** @param {KeyboardEvent & {target: Element}} event */
  function submitOnEnter(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    const wantsNewLine = event.target.matches(".code") && !event.ctrlKey && !event.metaKey;
    if (wantsNewLine || !event.target.matches("input, textarea")) return;
    event.preventDefault();
    submit();
  }

  return {
    element,
    read() {
      clearFaults(element);
      return active.read();
    },
    showRefusal({ message, faults }) {
      const unplaced = faults.filter(({ loc, msg }) => active === json || !fields.blame(loc, msg));
      const lines = unplaced.map(({ loc, msg }) => (loc.length > 0 ? `${loc.join(".")}: ${msg}` : msg));
      say(notice, faults.length > 0 ? lines.join("\n") : message);
    },
  };
}

/** @param {string} text */
function parseObject(text) {
  const value = parseJson(text);
  if (!isObject(value)) throw new Error("Enter a JSON object, in braces.");
  return value;
}
