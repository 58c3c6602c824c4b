// The action of an environment with MCP tools: a choice of tool, and a form for its arguments.

import { make, newId } from "../common/dom.js";
import { schemaForm } from "./form.js";

/**
 * @param {import("../common/server.js").Tool[]} tools
 * @param {() => void} submit
 * @returns {import("./form.js").Form}
 */
export function toolForm(tools, submit) {
  const forms = tools.map((tool) => schemaForm(tool.inputSchema, submit));
  const hint = make("p", { class: "hint", id: newId() });
  const options = tools.map((tool) => make("option", {}, tool.name));
  const choice = make("select", { id: newId(), "aria-describedby": hint.id, change: follow }, ...options);
  const chosenForm = make("div");

  function follow() {
    hint.textContent = tools[choice.selectedIndex].description;
    chosenForm.replaceChildren(forms[choice.selectedIndex].element);
  }

  follow();
  const field = make("div", { class: "field" }, make("label", { for: choice.id }, "Tool"), choice, hint);
  return {
    element: make("div", {}, field, chosenForm),
    read: () => ({
      type: "call_tool",
      tool_name: tools[choice.selectedIndex].name,
      arguments: forms[choice.selectedIndex].read(),
    }),
    showRefusal: (refusal) => forms[choice.selectedIndex].showRefusal(refusal),
  };
}
