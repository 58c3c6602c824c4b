// Turns a schema into labelled fields, and puts each fault beside the field that it is about.

import { make, newId, say } from "../common/dom.js";
import { deepestNesting, fieldsOf, limitsText, shapeOf } from "../common/schema.js";
import {
  absentValue,
  booleanControl,
  choiceControl,
  jsonControl,
  mayBeAbsent,
  numberControl,
  textControl,
} from "./scalareditors.js";

/**
 * @typedef {import("./scalareditors.js").Field} Field
 *
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {() => any} read Throws InputFault.
 * @property {(path: (string | number)[], message: string) => boolean} blame False if no field shows it.
 */

/** What was typed is no value, and its field says so. */
export class InputFault extends Error {}

/** @param {HTMLElement} scope */
export function clearFaults(scope) {
  for (const fault of scope.querySelectorAll(".fault")) say(/** @type {HTMLElement} */ (fault), "");
  for (const control of scope.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

/**
 * @param {Field} field
 * @returns {Editor}
 */
function editorFor(field) {
  const { shape } = field;
  const mayNest = field.depth < deepestNesting;
  if (shape.enum) return labelled(field, choiceControl(field, shape.enum));
  if (shape.type === "boolean") return labelled(field, booleanControl(field));
  if (shape.type === "integer" || shape.type === "number") return labelled(field, numberControl(field));
  if (shape.type === "string") return labelled(field, textControl(field));
  if (mayNest && shape.type === "array" && shape.items && !shape.prefixItems) return group(field, listEditor);
  if (mayNest && shape.properties) return group(field, objectEditor);
  return labelled(field, jsonControl(field));
}

/** @param {Field} field */
function notesFor({ shape }) {
  const about = [shape.description, limitsText(shape)].filter(Boolean).join(" · ");
  return {
    hint: make("p", { class: "hint", id: newId(), hidden: !about }, about),
    fault: make("p", { class: "fault", id: newId(), role: "alert", hidden: true }),
  };
}

/**
 * @param {Field} field
 * @param {import("./scalareditors.js").Control} control
 * @returns {Editor}
 */
export function labelled(field, { element, read }) {
  const { hint, fault } = notesFor(field);
  element.id = newId();
  element.setAttribute("aria-describedby", `${hint.id} ${fault.id}`);
  if (mayBeAbsent(field) && !element.hasAttribute("placeholder"))
    element.setAttribute("placeholder", "Optional");

  /** @type {Editor["blame"]} */
  function blame(path, message) {
    say(fault, path.length > 0 ? `${path.join(".")}: ${message}` : message);
    element.setAttribute("aria-invalid", "true");
    return true;
  }

  return {
    element: make(
      "div",
      { class: "field" },
      make("label", { for: element.id }, field.name),
      element,
      hint,
      fault,
    ),
    blame,
    read() {
      try {
        return read();
      } catch (error) {
        blame([], /** @type {Error} */ (error).message);
        element.focus();
        throw new InputFault();
      }
    },
  };
}

/**
 * A list or an object. One that may be absent gets a check box, and its parts only once that is ticked.
 * @param {Field} field
 * @param {(field: Field) => Editor} partsEditor
 * @returns {Editor}
 */
function group(field, partsEditor) {
  const { hint, fault } = notesFor(field);
  const isOptional = mayBeAbsent(field);
  const toggle = make("input", {
    type: "checkbox",
    checked: !isOptional || Boolean(field.initial),
    change: follow,
  });
  const body = make("div", { class: "nested" });
  /** @type {Editor | undefined} */
  let parts;

  function follow() {
    body.hidden = !toggle.checked;
    if (toggle.checked && !parts) body.append((parts = partsEditor(field)).element);
  }

  follow();
  const legend = make("legend", {}, isOptional ? make("label", {}, toggle, field.name) : field.name);
  return {
    element: make("fieldset", { class: "field" }, legend, hint, body, fault),
    read: () => (toggle.checked ? parts?.read() : absentValue(field)),
    blame(path, message) {
      if (!parts?.blame(path, message)) say(fault, message);
      return true;
    },
  };
}

/**
 * @param {Field} field
 * @returns {Editor}
 */
export function objectEditor({ shape, initial, root, depth }) {
  const editors = new Map(
    fieldsOf(shape, root).map((part) => {
      const start = Object.hasOwn(initial ?? {}, part.name) ? initial[part.name] : part.shape.default;
      return [part.name, editorFor({ ...part, initial: start, root, depth: depth + 1 })];
    }),
  );
  return {
    element: make("div", {}, ...[...editors.values()].map((editor) => editor.element)),
    read() {
      const entries = [...editors].map(([name, editor]) => [name, editor.read()]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    },
    blame: ([name, ...rest], message) => editors.get(`${name}`)?.blame(rest, message) ?? false,
  };
}

/**
 * @param {Field} field
 * @returns {Editor}
 */
function listEditor({ name, shape, initial, root, depth }) {
  const itemShape = shapeOf(shape.items, root);
  /** @type {Editor[]} */
  const items = [];
  const rows = make("div");
  const add = make("button", { type: "button", class: "flat", "aria-label": `Add to ${name}` }, "Add");
  const remove = make(
    "button",
    { type: "button", class: "flat", "aria-label": `Remove the last of ${name}` },
    "Remove",
  );

  /** @param {unknown} [start] */
  function append(start = itemShape.default) {
    const label = `${name}[${items.length}]`;
    const item = editorFor({
      name: label,
      shape: itemShape,
      required: true,
      initial: start,
      root,
      depth: depth + 1,
    });
    items.push(item);
    rows.append(item.element);
    return item;
  }

  function followLimits() {
    add.disabled = items.length >= (shape.maxItems ?? Infinity);
    remove.disabled = items.length <= (shape.minItems ?? 0);
  }

  add.addEventListener("click", () => {
    /** @type {HTMLElement | null} */ (
      append().element.querySelector("input, select, textarea, button")
    )?.focus();
    followLimits();
  });
  remove.addEventListener("click", () => {
    items.pop()?.element.remove();
    followLimits();
    if (remove.disabled) add.focus();
  });
  for (const start of initial ?? []) append(start);
  while (items.length < (shape.minItems ?? 0)) append();
  followLimits();

  return {
    element: make("div", {}, rows, make("div", { class: "list-buttons" }, add, remove)),
    read: () => items.map((item) => item.read()),
    blame: ([index, ...rest], message) => items[Number(index)]?.blame(rest, message) ?? false,
  };
}
