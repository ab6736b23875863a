/** The names of domains in a policy's JSON. */
import type { PolicyJson } from "@cedar-policy/cedar-wasm/web";

/** Whatever may be one: every string, and the id of every domain. */
export function namesIn(part: unknown): string[] {
  if (typeof part !== "object" || part === null) return [];
  const { type, id, Value } = part as Record<string, unknown>;
  const name = type === "Domain" ? id : Value;
  return typeof name === "string" ? [name] : Object.values(part).flatMap(namesIn);
}

/** Those that its conditions count against a domain, such as the exceptions to a permit. */
export function namesAgainst({ effect, conditions }: PolicyJson): string[] {
  return conditions.flatMap(({ kind, body }) =>
    against(body, (effect === "forbid") === (kind === "when")),
  );
}

/** `denies` says whether it tends to deny when it is true, or else when it is false. */
function against(expression: object, denies: boolean): string[] {
  return Object.entries(expression).flatMap(([operator, operands]) => {
    if (["&&", "||", "!"].includes(operator)) {
      const inner = Object.values<object>(operands);
      return inner.flatMap((it) => against(it, denies !== (operator === "!")));
    }
    const isOfResource = JSON.stringify(operands).includes('{"Var":"resource"}');
    return isOfResource && denies !== (operator === "!=") ? namesIn(operands) : [];
  });
}
