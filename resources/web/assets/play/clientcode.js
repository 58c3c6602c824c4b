// A script that plays this server with OpenEnv's own client.

import { spellScalar, toJson } from "../common/json.js";
import { baseUrl } from "../common/server.js";

const pythonWords = new Map([
  [true, "True"],
  [false, "False"],
  [null, "None"],
]);

/** @param {unknown} value */
const python = (value) => toJson(value, (scalar) => pythonWords.get(scalar) ?? spellScalar(scalar));

/**
 * Names that might not be identifiers go through a dictionary, so that they can never become code.
 * @param {Record<string, any>} values
 */
function keywordArguments(values) {
  const names = Object.keys(values);
  if (names.length === 1 && names[0] === "seed") return [`seed=${python(values.seed)}`];
  return names.length === 0 ? [] : [`**${python(values)}`];
}

/**
 * @param {Record<string, any>} resetInput
 * @param {Record<string, any>} action
 * @param {boolean} usesTools
 */
export function clientCode(resetInput, action, usesTools) {
  const example = usesTools
    ? { type: "call_tool", tool_name: action.tool_name, arguments: action.arguments }
    : action;
  return `# pip install openenv
from openenv.core.generic_client import GenericEnvClient

MAX_STEPS = 20


def choose_action(observation):
    """Your policy goes here."""
    return ${python(example)}


url = ${python(baseUrl)}
with GenericEnvClient(base_url=url).sync() as env:
    result = env.reset(${keywordArguments(resetInput)})
    total = 0.0
    for _ in range(MAX_STEPS):
        result = env.step(choose_action(result.observation))
        total += result.reward or 0.0
        print(result.observation, result.reward, result.done)
        if result.done:
            break
    print("Return:", total)`;
}
