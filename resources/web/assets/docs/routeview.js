// One route: its schemas, a body to edit, and the reply to it.

import { codeBlock } from "../common/codeblock.js";
import { make, newId, shortened } from "../common/dom.js";
import { parseJson, toPrettyJson } from "../common/json.js";
import { urlOf } from "../common/server.js";
import { schemaTree } from "./schematree.js";

const longestReply = 200_000;

/** @param {string} text */
const shellWord = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {string} text */
function prettyIfJson(text) {
  try {
    return toPrettyJson(parseJson(text));
  } catch {
    return text;
  }
}

/**
 * @param {import("./operations.js").Operation} operation
 * @param {import("./session.js").Session} session
 * @returns {{element: HTMLDetailsElement, showCommand: () => void}}
 */
export function routeView(
  { method, path, summary, inSession, bodySchema, replySchema, example, root },
  session,
) {
  const text = bodySchema && toPrettyJson(example);
  const attributes = { id: newId(), class: "code", spellcheck: "false", autocapitalize: "off" };
  const body =
    text && make("textarea", { ...attributes, rows: text.split("\n").length, input: showCommand }, text);
  const status = make("span", { role: "status" });
  const reply = make("pre", {
    class: "reply block scrolls",
    tabindex: 0,
    role: "group",
    "aria-label": "Reply",
    hidden: true,
  });
  const command = codeBlock("curl command");

  /** @param {string} sessionId */
  const headersWith = (sessionId) => ({
    ...(body && { "Content-Type": "application/json" }),
    ...(inSession && { "X-Session-Id": sessionId }),
  });

  function showCommand() {
    const headers = Object.entries(headersWith(session.id)).map(
      ([name, value]) => `-H ${shellWord(`${name}: ${value}`)}`,
    );
    const data = body ? [`--data-raw ${shellWord(body.value.replace(/\n\s*/g, " "))}`] : [];
    const start = `curl ${method === "GET" ? "" : `-X ${method} `}${shellWord(urlOf(path))}`;
    command.show([start, ...headers, ...data].join(" \\\n  "));
  }

  /** @type {(words: string, tone: string, content: string) => void} */
  function showOutcome(words, tone, content) {
    status.className = `pill ${tone}`;
    status.textContent = words;
    reply.hidden = false;
    reply.textContent = shortened(content, longestReply);
  }

  async function send() {
    if (trial.hasAttribute("aria-busy")) return;
    trial.setAttribute("aria-busy", "true");
    status.className = "pill";
    status.textContent = "Sending";
    const headers = headersWith(inSession ? await session.use(path) : "");
    const start = performance.now();
    try {
      const response = await fetch(urlOf(path), { method, headers, body: body?.value, cache: "no-store" });
      const content = await response.text();
      const words = `${response.status} ${response.statusText}`.trim();
      const time = Math.round(performance.now() - start);
      showOutcome(`${words} · ${time} ms`, response.ok ? "good" : "bad", prettyIfJson(content));
    } catch (error) {
      showOutcome("No reply", "bad", `The server cannot be reached. ${error}`);
    } finally {
      trial.removeAttribute("aria-busy");
    }
  }

  /** @type {(title: string, schema: import("../common/schema.js").Schema, open: boolean) => HTMLElement} */
  const described = (title, schema, open) =>
    make(
      "details",
      { open },
      make("summary", {}, title),
      schemaTree(schema, root) ?? make("p", { class: "quiet" }, "A JSON object."),
    );

  const button = make(
    "button",
    { type: "button", class: "primary", "aria-label": `Send ${method} ${path}`, click: send },
    "Send",
  );
  const trial = make(
    "div",
    { class: "trial" },
    body && make("div", {}, make("label", { for: body.id }, "Body"), body),
    make("div", { class: "send" }, button, status),
    reply,
    make("details", { class: "command" }, make("summary", {}, "With curl"), command.element),
  );
  const schemas = make(
    "div",
    { class: "schemas" },
    bodySchema && described("Fields of the body", bodySchema, true),
    replySchema && described("Fields of the reply", replySchema, !bodySchema),
  );
  const heading = make(
    "summary",
    {},
    make("span", { class: `method pill ${method === "GET" ? "good" : "accent"}` }, method),
    make("code", { class: "path" }, path),
    make("span", { class: "quiet" }, summary),
  );
  showCommand();
  const content = make("div", { class: "content" }, trial, schemas);
  return { element: make("details", { class: "route", id: path.slice(1) }, heading, content), showCommand };
}
