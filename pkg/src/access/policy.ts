/** Asks Cedar which domains an identity may retrieve from. */
import initialise, * as cedar from "@cedar-policy/cedar-wasm/web";
import { host } from "#host";
import { sha256 } from "../engine/http";
import { invalid, messageOf, SelfRagError } from "../error";
import type { Identity } from "../types";
import { namesAgainst, namesIn } from "./policy-names";
import type { PolicyOptions } from "./types";

const MAX_CLAIM_DEPTH = 8;
/** No folder is called this, so it stands for any domain that the policy does not name. */
const UNNAMED = "/";

export interface Decision {
  isAllowed: boolean;
  /** The ids of those that decided. With none, it is denied by default. */
  policies: string[];
}

export interface Circumstances {
  identity: Identity;
  model: { tier: string; hash: string };
  source: string;
}

type Attributes = Record<string, cedar.CedarValueJson>;

export class Policy {
  private constructor(
    private readonly id: string,
    private readonly forbids: Set<string>,
    /** Whatever in its text may be the name of a domain. */
    private readonly names: Set<string>,
    /** By each policy's id, the names that count against a domain. */
    private readonly against: Map<string, string[]>,
    private readonly posture: Attributes,
  ) {}

  static async open({ text, posture = {} }: PolicyOptions): Promise<Policy> {
    if (typeof text !== "string") throw invalid("The policy is not text. Give Cedar policies.");
    try {
      await initialise({ module_or_path: await host.compileCedar() });
    } catch (cause) {
      const message = `Cannot start Cedar, which a policy needs: ${messageOf(cause)}.`;
      throw new SelfRagError("backend_unavailable", message, { cause });
    }
    const parsed = <T extends { type: string }>(answer: T) => {
      if (!("errors" in answer)) return answer as Extract<T, { type: "success" }>;
      throw invalid(`The policy is not valid Cedar: ${describe(text, answer.errors)}.`);
    };
    const parts = parsed(cedar.policySetTextToParts(text));
    if (parts.policy_templates.length > 0)
      throw invalid("The policy holds a template. Fill it in.");
    const [policies, forbids] = [new Map<string, string>(), new Set<string>()];
    const [names, against] = [new Set<string>(), new Map<string, string[]>()];
    // Cedar numbers the policies as they stand, and gives them sorted by those ids as text.
    const numbered = parts.policies.map((_, index) => `policy${index}`).sort();
    for (const [index, policy] of parts.policies.entries()) {
      const { json } = parsed(cedar.policyToJson(policy));
      const { effect, annotations, resource, conditions } = json;
      for (const it of namesIn([resource, conditions])) names.add(it);
      const name = annotations?.id ?? (numbered[index] as string);
      if (policies.has(name)) throw invalid(`Two policies have the id "${name}". Rename one.`);
      policies.set(name, policy);
      against.set(name, namesAgainst(json));
      if (effect === "forbid") forbids.add(name);
    }
    const id = await sha256(text);
    parsed(cedar.preparsePolicySet(id, { staticPolicies: Object.fromEntries(policies) }));
    return new Policy(id, forbids, names, against, attributes(posture));
  }

  /** The domains that it singles out to deny. What lay in a folder so named is denied with them. */
  deniedByName(circumstances: Circumstances): string[] {
    if (this.names.size === 0) return [];
    const judge = this.judge(circumstances);
    const usual = judge(UNNAMED);
    return [...this.names].filter((name) => {
      const { isAllowed, policies } = judge(name);
      if (isAllowed) return false;
      if (usual.isAllowed || policies.some((it) => !usual.policies.includes(it))) return true;
      // An unnamed domain is denied in the same way, so only the policy's words tell them apart.
      return [...this.against].some(
        ([id, names]) => names.includes(name) && (policies.includes(id) || !this.forbids.has(id)),
      );
    });
  }

  /** Gives the decision on any domain, at this moment. */
  judge({ identity, model, source }: Circumstances): (domain: string) => Decision {
    const principal = { type: "Workload", id: identity.sub.toWellFormed() };
    const attrs = attributes({ ...identity.claims, sub: identity.sub });
    const context = {
      model: { tier: model.tier, hash: model.hash },
      runtime: host.runtime,
      time: { __extn: { fn: "datetime", arg: new Date().toISOString() } },
      posture: this.posture,
      source,
    };
    return (name) => {
      const resource = { type: "Domain", id: name };
      const answer = cedar.statefulIsAuthorized({
        principal,
        action: { type: "Action", id: "retrieve" },
        resource,
        context,
        preparsedPolicySetId: this.id,
        entities: [
          { uid: principal, attrs, parents: [] },
          { uid: resource, attrs: { name }, parents: [] },
        ],
      });
      if (answer.type === "failure") return { isAllowed: false, policies: [] };
      const { reason, errors } = answer.response.diagnostics;
      // Cedar skips a policy that fails, so a token could slip past a forbid by lacking a claim.
      const failed = errors.map(({ policyId }) => policyId).filter((id) => this.forbids.has(id));
      if (failed.length > 0) return { isAllowed: false, policies: failed.sort() };
      return { isAllowed: answer.response.decision === "allow", policies: reason.sort() };
    };
  }
}

/** Cedar has no null and no fraction, and takes keys such as `__entity` for more than data. */
function attributes(record: object, depth = 0): Attributes {
  const entries = Object.entries(record).filter(([key]) => !key.startsWith("__"));
  return Object.fromEntries(
    entries.flatMap(([key, it]) => values([it], depth).map((value) => [key.toWellFormed(), value])),
  );
}

function values(list: unknown[], depth: number): cedar.CedarValueJson[] {
  const present = depth < MAX_CLAIM_DEPTH ? list.filter((it) => it != null) : [];
  return present.map((it) => {
    if (Array.isArray(it)) return values(it, depth + 1);
    if (typeof it === "object") return attributes(it as object, depth + 1);
    const isExact = typeof it === "boolean" || Number.isSafeInteger(it);
    return isExact ? (it as number | boolean) : String(it).toWellFormed();
  });
}

function describe(text: string, errors: unknown): string {
  const [{ message, sourceLocations = [] }] = errors as [cedar.DetailedError];
  const [{ start = undefined, label = "" } = {}] = sourceLocations;
  const before = new TextEncoder().encode(text).subarray(0, start);
  const line = before.filter((byte) => byte === "\n".charCodeAt(0)).length + 1;
  return [message, label, start !== undefined && `on line ${line}`].filter(Boolean).join(", ");
}
