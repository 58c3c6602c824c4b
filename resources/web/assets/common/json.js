// JSON that keeps large integers, such as seeds, exact: beyond 2^53 they are BigInts.

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {string} token */
const isLargeInteger = (token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));

/**
 * @param {string} text
 * @returns {any}
 * @throws {SyntaxError}
 */
export function parseJson(text) {
  const rounded = JSON.parse(text);
  if (!/\d{16}/.test(text)) return rounded;
  // Not every browser gives a reviver the source, so the digits come from a second reading, as strings.
  const quoted = text.replace(stringOrNumber, (token) => (isLargeInteger(token) ? `"${token}"` : token));
  return withExactIntegers(rounded, JSON.parse(quoted));
}

/**
 * @param {any} rounded
 * @param {any} quoted
 * @returns {any}
 */
function withExactIntegers(rounded, quoted) {
  if (typeof rounded === "number" && typeof quoted === "string") return BigInt(quoted);
  if (Array.isArray(rounded)) return rounded.map((item, index) => withExactIntegers(item, quoted[index]));
  if (!isObject(rounded)) return rounded;
  return Object.fromEntries(
    Object.keys(rounded).map((key) => [key, withExactIntegers(rounded[key], quoted[key])]),
  );
}

/**
 * On one line.
 * @param {any} value
 * @param {(scalar: any) => string} spell
 * @returns {string}
 */
export function toJson(value, spell = spellScalar) {
  if (Array.isArray(value)) return `[${value.map((item) => toJson(item, spell)).join(", ")}]`;
  if (!isObject(value)) return spell(value);
  const members = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}: ${toJson(item, spell)}`,
  );
  return `{${members.join(", ")}}`;
}

/** @param {any} scalar */
export function spellScalar(scalar) {
  // String() keeps an overflow from passing as null.
  return typeof scalar === "string" ? JSON.stringify(scalar) : String(scalar);
}

/**
 * Indented, with each list of scalars on one line so that a grid looks like one.
 * @param {any} value
 * @returns {string}
 */
export function toPrettyJson(value, indent = "") {
  const isList = Array.isArray(value);
  const entries = isList || isObject(value) ? Object.entries(value) : [];
  if (entries.length === 0 || (isList && value.every((item) => typeof item !== "object")))
    return toJson(value);
  const inner = `${indent}  `;
  const lines = entries.map(
    ([key, item]) => inner + (isList ? "" : `${toJson(key)}: `) + toPrettyJson(item, inner),
  );
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}
