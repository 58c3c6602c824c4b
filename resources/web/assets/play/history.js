// The table of an episode's steps.

import { make, shortened } from "../common/dom.js";
import { toJson } from "../common/json.js";

const mostRows = 500;
const longestCell = 200;

/**
 * Two decimals, unless the reward needs more.
 * @param {number | null} reward
 */
export function rewardText(reward) {
  if (reward === null) return "–";
  // Drops the error that a sum of fractions gathers.
  const value = Number(Number(reward).toFixed(12));
  if (Number(value.toFixed(2)) === value || Math.abs(value) >= 100) return value.toFixed(2);
  return `${Number(value.toPrecision(4))}`;
}

/** @param {Record<string, any>} values */
function fieldsText(values) {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${toJson(value)}`)
    .join(", ");
}

/** @param {import("./player.js").Turn} turn */
function inputText({ index, input }) {
  if (index === 0) return `reset(${fieldsText(input)})`;
  return input.type === "call_tool"
    ? `${input.tool_name}(${fieldsText(input.arguments ?? {})})`
    : fieldsText(input);
}

/**
 * @param {HTMLElement} scroller Holds the table.
 * @param {import("./player.js").Turn} turn
 * @param {Record<string, any>} seen The part of its observation that is worth showing.
 */
export function addToHistory(scroller, turn, seen) {
  const rows = /** @type {HTMLElement} */ (scroller.querySelector("tbody"));
  if (turn.index === 0) rows.replaceChildren();
  if (rows.children.length >= mostRows) rows.firstElementChild?.remove();
  const number = (/** @type {string} */ text) => make("td", { class: "number" }, text);
  const words = (/** @type {string} */ text) =>
    make("td", { title: shortened(text, longestCell) }, shortened(text, longestCell));
  rows.append(
    make(
      "tr",
      { class: "code" },
      number(`${turn.index}`),
      words(inputText(turn)),
      words(fieldsText(seen)),
      number(rewardText(turn.reward)),
      number(rewardText(turn.total)),
    ),
  );
  scroller.scrollTop = scroller.scrollHeight;
}
