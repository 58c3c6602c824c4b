// The page /web: joins the forms, the player and the views.

import { codeBlock } from "../common/codeblock.js";
import { byId, say } from "../common/dom.js";
import { exampleAction } from "../common/example.js";
import { openPage } from "../common/page.js";
import { fetchJson, fetchTools } from "../common/server.js";
import { clientCode } from "./clientcode.js";
import { directionPad } from "./directionpad.js";
import { InputFault } from "./editors.js";
import { schemaForm } from "./form.js";
import { Player } from "./player.js";
import { Refusal, SessionEnded } from "./socket.js";
import { toolForm } from "./toolform.js";
import { showTurn } from "./turnview.js";

/** @typedef {import("./form.js").Form} Form */

openPage(async (metadata) => {
  const schemas = await fetchJson("/schema");
  const tools = await fetchTools(schemas.action);
  const usesTools = tools.length > 0;

  const resetForm = schemaForm(schemas.reset, reset, ["episode_id"]);
  const actionForm = usesTools
    ? toolForm(tools, submitAction)
    : schemaForm(schemas.action, submitAction, ["metadata"]);
  const pad = directionPad(schemas.action, step, () => player.pending > 0);
  const code = codeBlock("Python code");
  let shownReset = {};
  let shownAction = exampleAction(schemas.action, tools);

  const player = new Player({
    onTurn(turn, previous) {
      if (turn.index === 0) shownReset = turn.input;
      if (turn.index === 1) shownAction = turn.input;
      showTurn(turn, previous, usesTools);
    },
    onLost(reason) {
      say(byId("notice"), `${reason} Start a new episode to try again.`);
      showProgress();
    },
  });

  function reset() {
    return attempt(resetForm, () => {
      const input = resetForm.read();
      say(byId("notice"), "");
      return player.reset(input);
    });
  }

  function submitAction() {
    return attempt(actionForm, () => step(actionForm.read()));
  }

  /** @param {Record<string, any>} action */
  function step(action) {
    if (!player.latest && player.pending === 0) reset();
    return attempt(actionForm, () => player.step(action));
  }

  /**
   * @param {Form} form Where a refusal is shown.
   * @param {() => Promise<unknown>} send
   */
  async function attempt(form, send) {
    try {
      const reply = send();
      showProgress();
      await reply;
    } catch (error) {
      if (error instanceof Refusal) form.showRefusal(error);
      else if (!(error instanceof InputFault || error instanceof SessionEnded)) throw error;
    } finally {
      showProgress();
    }
  }

  function showProgress() {
    const hasEnded = Boolean(player.latest) && !player.isPlaying;
    const [text, tone] = statusOf(player);
    const status = byId("status");
    if (status.textContent !== text) status.textContent = text;
    status.className = `pill ${tone}`;
    byId("stage").setAttribute("aria-busy", player.pending > 0);
    byId("again").hidden = !hasEnded;
    byId("step").classList.toggle("primary", player.isPlaying);
    // Not `disabled`, which would take the focus away.
    for (const button of document.querySelectorAll("#step, .pad button"))
      button.setAttribute("aria-disabled", `${hasEnded}`);
    code.show(clientCode(shownReset, shownAction, usesTools));
  }

  async function start() {
    await reset();
    // The button that was pressed has gone.
    const next = pad
      ? byId("stage")
      : (actionForm.element.querySelector("input, select, textarea") ?? byId("step"));
    if (player.isPlaying) next.focus({ preventScroll: true });
  }

  byId("reset-input").append(resetForm.element);
  byId("action-input").append(pad ?? "", actionForm.element);
  byId("client-code").append(code.element);
  byId("start").addEventListener("click", start);
  byId("again").addEventListener("click", start);
  byId("reset").addEventListener("click", reset);
  byId("step").addEventListener("click", submitAction);
  if (usesTools) byId("step").textContent = "Call";
  showReadme(metadata.readme_content ?? "");
  showProgress();
});

/** @param {Player} player */
function statusOf({ latest, isPlaying, pending }) {
  if (isPlaying) return ["Playing", "accent"];
  if (pending > 0) return ["Starting", ""];
  if (!latest) return ["Not started", ""];
  return latest.done ? ["Done", "good"] : ["Disconnected", "warning"];
}

/** @param {string} readme */
function showReadme(readme) {
  const withoutFrontMatter = readme.replace(/^---\r?\n.*?\n---\r?\n/s, "").trim();
  byId("readme").hidden = !withoutFrontMatter;
  byId("readme").querySelector("pre").textContent = withoutFrontMatter;
}
