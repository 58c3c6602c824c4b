// Reaches the server that sent the page. Every URL is relative, since a proxy decides the real one.

import { parseJson, toJson } from "./json.js";

/**
 * @typedef {import("./schema.js").Schema} Schema
 * @typedef {{name: string, description: string, inputSchema: Schema}} Tool
 */

/** @param {string} route Such as "/reset". */
export const urlOf = (route) => new URL(`.${route}`, location.href).href;

export const baseUrl = urlOf("/").slice(0, -1);
export const socketUrl = urlOf("/ws").replace(/^http/, "ws");

/**
 * @param {string} route
 * @param {RequestInit} [request]
 */
export async function fetchJson(route, request) {
  const response = await fetch(urlOf(route), request);
  const text = await response.text();
  if (!response.ok) throw new Error(`${route} answered ${response.status}: ${text.slice(0, 300)}`);
  return parseJson(text);
}

/**
 * Takes no session slot.
 * @param {Schema} actionSchema
 * @returns {Promise<Tool[]>}
 */
export async function fetchTools(actionSchema) {
  if (actionSchema.title !== "CallToolAction") return [];
  const body = toJson({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const reply = await fetchJson("/mcp", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
  });
  if (reply.error) throw new Error(reply.error.message);
  return reply.result.tools;
}
