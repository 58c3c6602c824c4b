// Reads the routes out of an OpenAPI document, each with a body to start from.

import { exampleAction, exampleOf } from "../common/example.js";
import { isObject } from "../common/json.js";

/**
 * @typedef {import("../common/schema.js").Schema} Schema
 *
 * @typedef {object} Operation
 * @property {string} method
 * @property {string} path
 * @property {string} summary
 * @property {boolean} inSession
 * @property {Schema | undefined} bodySchema
 * @property {Schema | undefined} replySchema
 * @property {unknown} example
 * @property {Schema} root
 */

/**
 * An environment's schemas refer to their own $defs as if each were a document.
 * @param {any} node
 * @param {string} base
 * @returns {any}
 */
function rebased(node, base) {
  if (Array.isArray(node)) return node.map((item) => rebased(item, base));
  if (!isObject(node)) return node;
  const entries = Object.entries(node).map(([key, value]) =>
    key === "$ref" && typeof value === "string"
      ? [key, value.replace(/^#/, base)]
      : [key, rebased(value, base)],
  );
  return Object.fromEntries(entries);
}

/**
 * @param {Record<string, any>} api
 * @param {import("../common/server.js").Tool[]} tools
 * @returns {{operations: Operation[], action: Record<string, any>}} With the action that the examples use.
 */
export function readOperations(api, tools) {
  const schemas = Object.entries(api.components.schemas).map(([name, schema]) => [
    name,
    rebased(schema, `#/components/schemas/${name}`),
  ]);
  const root = { components: { schemas: Object.fromEntries(schemas) } };
  const action = exampleAction(root.components.schemas.action, tools, root);

  /** @type {(path: string, schema: Schema) => unknown} */
  function exampleBody(path, schema) {
    if (path === "/reset") return { seed: 42, ...exampleOf(schema, root) };
    if (path === "/step") return { action };
    if (path !== "/mcp") return exampleOf(schema, root);
    const params = { name: action.tool_name, arguments: action.arguments };
    return {
      jsonrpc: "2.0",
      id: 1,
      ...(tools.length > 0 ? { method: "tools/call", params } : { method: "ping" }),
    };
  }

  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { summary, parameters = [], requestBody, responses }]) => {
      const bodySchema = requestBody?.content["application/json"].schema;
      return {
        method: method.toUpperCase(),
        path,
        summary,
        inSession:
          path === "/mcp" || parameters.some((/** @type {any} */ { name }) => name === "X-Session-Id"),
        bodySchema,
        replySchema: responses["200"]?.content?.["application/json"].schema,
        example: bodySchema && exampleBody(path, bodySchema),
        root,
      };
    }),
  );
  return { operations, action };
}
