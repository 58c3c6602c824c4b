// Describes a schema as a nested list of its fields.

import { make } from "../common/dom.js";
import { toJson } from "../common/json.js";
import { fieldsOf, limitsText, shapeOf, typeText } from "../common/schema.js";

const deepestShown = 4;

/**
 * @param {import("../common/schema.js").Schema} schema
 * @param {import("../common/schema.js").Schema} root
 * @returns {HTMLElement | undefined} Nothing if it names no fields.
 */
export function schemaTree(schema, root, depth = 0) {
  const outer = shapeOf(schema, root);
  const fields = fieldsOf(outer.items ? shapeOf(outer.items, root) : outer, root);
  if (fields.length === 0 || depth > deepestShown) return undefined;
  const rows = fields.map(({ name, shape, required }) => {
    const preset = (shape.default ?? null) !== null && `${toJson(shape.default)} by default`;
    const about = [shape.description, limitsText(shape), preset].filter(Boolean).join(" · ");
    return make(
      "li",
      {},
      make("code", { class: "name" }, name),
      " ",
      make("code", { class: "type" }, typeText(shape, root)),
      " ",
      required && make("span", { class: "required" }, "required"),
      about && make("p", { class: "quiet" }, about),
      schemaTree(shape, root, depth + 1),
    );
  });
  return make("ul", { class: "schema" }, ...rows);
}
