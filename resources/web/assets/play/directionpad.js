// Buttons and arrow keys, for an action that is one of up, down, left and right.

import { make } from "../common/dom.js";
import { fieldsOf, shapeOf } from "../common/schema.js";

const directions = [
  { name: "up", key: "ArrowUp", arrow: "↑" },
  { name: "left", key: "ArrowLeft", arrow: "←" },
  { name: "down", key: "ArrowDown", arrow: "↓" },
  { name: "right", key: "ArrowRight", arrow: "→" },
];

/**
 * @param {import("../common/schema.js").Schema} schema
 * @param {(action: Record<string, string>) => void} step
 * @param {() => boolean} isBusy A held key waits for this, or the agent would walk on after its release.
 * @returns {HTMLElement | undefined} Nothing for any other kind of action.
 */
export function directionPad(schema, step, isBusy) {
  const fields = fieldsOf(shapeOf(schema, schema), schema);
  const valuesIn = (/** @type {unknown[]} */ choices = []) =>
    directions.map(({ name }) => `${choices.find((choice) => `${choice}`.toLowerCase() === name) ?? ""}`);
  const field = fields.find(({ shape }) => valuesIn(shape.enum).every(Boolean));
  if (!field || fields.some((other) => other !== field && other.required)) return undefined;

  const buttons = valuesIn(field.shape.enum).map((value, index) => {
    const { name, key, arrow } = directions[index];
    const click = () => step({ [field.name]: value });
    const attributes = { type: "button", class: name, "aria-keyshortcuts": key, click };
    return make("button", attributes, make("span", { "aria-hidden": "true" }, `${arrow} `), value);
  });

  addEventListener("keydown", (event) => {
    const button = buttons[directions.findIndex(({ key }) => key === event.key)];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const isTaken =
      event.target instanceof Element && event.target.closest("input, select, textarea, .scrolls");
    if (!button || isModified || isTaken) return;
    event.preventDefault();
    if (!event.repeat || !isBusy()) button.click();
  });
  const hint = make("p", { class: "hint" }, "Arrow keys step at once.");
  return make("div", { class: "field" }, make("div", { class: "pad" }, ...buttons), hint);
}
