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

/** @param {Record<string, any>} call */
const toolArguments = (call) => [python(call.tool_name), ...keywordArguments(call.arguments)].join(", ");

/**
 * @param {Record<string, any>} resetInput
 * @param {Record<string, any>} action
 * @param {boolean} usesTools
 */
export function clientCode(resetInput, action, usesTools) {
  const [module, client] = usesTools
    ? ["mcp_client", "MCPToolClient"]
    : ["generic_client", "GenericEnvClient"];
  const play = usesTools
    ? [`print(env.call_tool(${toolArguments(action)}))`]
    : [`result = env.step(${python(action)})`, "print(result.observation, result.reward, result.done)"];
  return [
    "# pip install openenv",
    `from openenv.core.${module} import ${client}`,
    "",
    `url = ${python(baseUrl)}`,
    `with ${client}(base_url=url).sync() as env:`,
    ...[`env.reset(${keywordArguments(resetInput)})`, ...play].map((line) => `    ${line}`),
  ].join("\n");
}
