// Puts a turn on the page.

import { byId, make, shortened } from "../common/dom.js";
import { toPrettyJson } from "../common/json.js";
import { GridView } from "./gridview.js";
import { addToHistory, rewardText } from "./history.js";
import { showValues } from "./valuelist.js";

/** @typedef {import("./player.js").Turn} Turn */

const longestResult = 100_000;
const grid = new GridView(byId("grid"));

/**
 * @param {Turn} turn
 * @param {Turn | undefined} previous
 * @param {boolean} usesTools
 */
export function showTurn(turn, previous, usesTools) {
  byId("step-count").textContent = turn.index;
  byId("reward").textContent = rewardText(turn.reward);
  byId("return").textContent = rewardText(turn.total);

  const isGrid = grid.show(turn);
  const isToolCall = usesTools && turn.index > 0;
  const result = turn.observation.result?.data ?? null;
  const centre = byId("centre");
  byId("welcome").hidden = true;
  centre.hidden = isGrid;
  byId("observation-panel").hidden = !isGrid && !isToolCall;
  byId("metadata-panel").hidden = !turn.metadata;

  if (isToolCall) {
    const text = shortened(typeof result === "string" ? result : toPrettyJson(result), longestResult);
    centre.replaceChildren(
      make("h2", {}, "Result"),
      make("pre", { class: "result scrolls", tabindex: 0 }, text),
    );
  } else if (usesTools && Object.keys(turn.observation).length === 0) {
    centre.replaceChildren(
      make("h2", {}, "Result"),
      make("p", { class: "quiet" }, "Call a tool to see its result."),
    );
  } else if (!isGrid) {
    // Kept from turn to turn, so that what was unfolded stays so.
    const list = centre.querySelector(".values") ?? make("div", { class: "values" });
    centre.replaceChildren(make("h2", {}, "Observation"), list);
    showValues(list, turn.observation, previous?.observation);
  }
  showValues(byId("observation"), turn.observation, previous?.observation);
  showValues(byId("metadata"), turn.metadata ?? {});
  showValues(byId("state"), turn.state, previous?.state);
  addToHistory(byId("history"), turn, isToolCall ? { result } : turn.observation);
}
