// Shows an observation or a state as rows, and marks what the last step changed.

import { make, shortened } from "../common/dom.js";
import { isObject, toJson, toPrettyJson } from "../common/json.js";

const longestInline = 48;
const longestShown = 100_000;

/**
 * @param {HTMLElement} parent
 * @param {Record<string, any>} values
 * @param {Record<string, any>} [before]
 */
export function showValues(parent, values, before = {}) {
  const opened = [...parent.querySelectorAll("details[open] > summary > .key")].map((key) => key.textContent);
  const rows = Object.entries(values).map(([name, value]) => {
    const text = toJson(value);
    const old = Object.hasOwn(before, name) ? toJson(before[name]) : text;
    const classes = ["row", old !== text && "changed", name === "episode_id" && "identifier"];
    const attributes = { class: classes.filter(Boolean).join(" ") };
    const key = make("span", { class: "key" }, name);
    const isLong = text.length > longestInline || (typeof value === "string" && value.includes("\n"));

    if (!isLong) {
      const was = old !== text && old.length <= longestInline && make("span", { class: "old" }, `${old} → `);
      return make(
        "div",
        attributes,
        key,
        make("span", { class: "right" }, was, make("span", { class: "value" }, text)),
      );
    }
    if (typeof value === "string") return make("div", attributes, key, longValue(value));
    const summary = make("summary", attributes, key, make("span", { class: "right quiet" }, sizeText(value)));
    const details = make("details", { open: opened.includes(name), toggle: fill }, summary);
    // Only when opened, since a grid may have a quarter of a million cells.
    function fill() {
      if (details.open && details.children.length === 1) details.append(longValue(toPrettyJson(value)));
    }
    fill();
    return details;
  });
  parent.replaceChildren(...(rows.length > 0 ? rows : [make("p", { class: "quiet" }, "No fields.")]));
}

/** @param {string} text */
function longValue(text) {
  return make("pre", { class: "value scrolls", tabindex: 0 }, shortened(text, longestShown));
}

/** @param {any} value */
function sizeText(value) {
  const count = Object.keys(value).length;
  if (Array.isArray(value[0])) return `${count} × ${value[0].length}`;
  return `${count} ${isObject(value) ? "field" : "item"}${count === 1 ? "" : "s"}`;
}
