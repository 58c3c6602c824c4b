// Reads JSON Schemas, as far as forms and descriptions need. The server is the judge of what is valid.

import { isObject, toJson } from "./json.js";

/**
 * @typedef {Record<string, any>} Schema
 * @typedef {Schema & {nullable: boolean}} Shape A schema without its $ref and its choice of null.
 */

/** Ends the descent into a schema that contains itself. */
export const deepestNesting = 8;

/**
 * @param {Schema | boolean | undefined} schema
 * @param {Schema} root What a $ref points into.
 * @returns {Shape}
 */
export function shapeOf(schema, root, depth = 0) {
  if (!isObject(schema) || depth > deepestNesting) return { nullable: false };
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const choices = anyOf ?? oneOf ?? [];
  const others = choices.filter((/** @type {Schema} */ choice) => choice.type !== "null");
  const inner = $ref
    ? pointedAt($ref, root)
    : allOf?.length === 1
      ? allOf[0]
      : others.length === 1 && others[0];

  /** @type {Shape} */
  const shape = { ...shapeOf(inner, root, depth + 1), ...own };
  if (others.length > 1) shape.anyOf = others;
  if (others.length < choices.length) shape.nullable = true;
  if (Array.isArray(shape.type)) {
    const types = shape.type.filter((type) => type !== "null");
    shape.nullable ||= types.length < shape.type.length;
    shape.type = types.length > 1 ? types : types[0];
  }
  if ("const" in shape) shape.enum = [shape.const];
  if (shape.properties) shape.type ??= "object";
  return shape;
}

/**
 * @param {string} reference
 * @param {Schema} root
 */
function pointedAt(reference, root) {
  const keys = decodeURIComponent(reference).split("/").slice(1);
  return keys.reduce((node, key) => node?.[key.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}

/**
 * @param {Shape} shape
 * @param {Schema} root
 * @returns {{name: string, shape: Shape, required: boolean}[]}
 */
export function fieldsOf(shape, root) {
  return Object.entries(shape.properties ?? {}).map(([name, schema]) => ({
    name,
    shape: shapeOf(schema, root),
    required: shape.required?.includes(name) ?? false,
  }));
}

/**
 * Such as "integer or null".
 * @param {Shape} shape
 * @param {Schema} root
 * @returns {string}
 */
export function typeText(shape, root, depth = 0) {
  const inner = (/** @type {Schema} */ schema) => typeText(shapeOf(schema, root), root, depth + 1);
  let names = [shape.type ?? "any"].flat();
  if (shape.enum) names = [shape.enum.map((/** @type {unknown} */ value) => toJson(value)).join(" | ")];
  else if (shape.anyOf && depth < 3) names = shape.anyOf.map(inner);
  else if (shape.items && depth < 3) names = [`list of ${inner(shape.items)}`];
  return [...names, ...(shape.nullable ? ["null"] : [])].join(" or ");
}

/**
 * Such as "1 to 10", or nothing.
 * @param {Shape} shape
 */
export function limitsText(shape) {
  /** @type {(least: unknown, most: unknown, unit?: string) => string | false} */
  const range = (least, most, unit) => {
    const plural = unit ? ` ${unit}${(most ?? least) === 1 ? "" : "s"}` : "";
    if (least === undefined) return most !== undefined && `at most ${most}${plural}`;
    return most === undefined ? `at least ${least}${plural}` : `${least} to ${most}${plural}`;
  };
  return [
    range(shape.minimum, shape.maximum),
    "exclusiveMinimum" in shape && `above ${shape.exclusiveMinimum}`,
    "exclusiveMaximum" in shape && `below ${shape.exclusiveMaximum}`,
    "multipleOf" in shape && `a multiple of ${shape.multipleOf}`,
    range(shape.minLength, shape.maxLength, "character"),
    range(shape.minItems, shape.maxItems, "item"),
    shape.pattern && `matching ${shape.pattern}`,
  ]
    .filter(Boolean)
    .join(", ");
}
