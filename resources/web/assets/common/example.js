// Makes a small value that fits a schema.

import { deepestNesting, fieldsOf, shapeOf } from "./schema.js";

/**
 * @typedef {import("./schema.js").Schema} Schema
 * @typedef {import("./schema.js").Shape} Shape
 */

/**
 * Has the fields that are required or have a default worth showing. Does not follow a `pattern`.
 * @param {Schema} schema
 * @param {Schema} root
 * @returns {any}
 */
export function exampleOf(schema, root = schema, depth = 0) {
  const shape = shapeOf(schema, root);
  const given = shape.examples?.[0] ?? shape.default ?? shape.enum?.[0];
  if (given !== undefined) return given;
  if (depth > deepestNesting || (shape.nullable && depth > 2)) return null;
  const inner = (/** @type {Schema} */ part) => exampleOf(part, root, depth + 1);
  if (shape.anyOf) return inner(shape.anyOf[0]);

  switch ([shape.type].flat()[0]) {
    case "boolean":
      return false;
    case "integer":
      return exampleNumber(shape, shape.multipleOf ?? 1);
    case "number":
      return exampleNumber(shape, shape.multipleOf);
    case "string":
      return "hello".padEnd(shape.minLength ?? 0, "o").slice(0, shape.maxLength);
    case "array": {
      const length = shape.minItems ?? shape.prefixItems?.length ?? 0;
      return Array.from({ length }, (_, index) => inner(shape.prefixItems?.[index] ?? shape.items));
    }
    case "object": {
      const shown = fieldsOf(shape, root).filter(
        (field) => field.required || (field.shape.default ?? null) !== null,
      );
      return Object.fromEntries(shown.map((field) => [field.name, inner(field.shape)]));
    }
    default:
      return null;
  }
}

/**
 * 1, or else a number at the nearer limit.
 * @param {Shape} shape
 * @param {number} [unit] What it must be a multiple of.
 */
function exampleNumber(shape, unit) {
  const { minimum = -Infinity, maximum = Infinity } = shape;
  const { exclusiveMinimum: above = -Infinity, exclusiveMaximum: below = Infinity } = shape;
  const [low, high] = [Math.max(Number(minimum), Number(above)), Math.min(Number(maximum), Number(below))];
  const candidates = [1, minimum, maximum, low + (unit ?? 1), high - (unit ?? 1), (low + high) / 2];
  return (
    candidates
      .map((number) => (unit && typeof number === "number" ? Math.round(number / unit) * unit : number))
      .find((number) => number >= minimum && number <= maximum && number > above && number < below) ?? 0
  );
}

/**
 * @param {Schema} schema
 * @param {import("./server.js").Tool[]} tools
 * @param {Schema} root
 */
export function exampleAction(schema, tools, root = schema) {
  if (tools.length === 0) return exampleOf(schema, root);
  return { type: "call_tool", tool_name: tools[0].name, arguments: exampleOf(tools[0].inputSchema) };
}
