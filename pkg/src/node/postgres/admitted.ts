import type { Scope } from "../../engine/library/records";
import { type Client, withoutNul } from "./database";

/** A scope as a condition on `selfrag.passages`. */
export class Admitted {
  readonly isFiltered: boolean;
  readonly #condition: string;
  readonly #values: unknown[];

  constructor(
    private readonly client: Client,
    private readonly scope: Scope,
    /** The version of the database's schema. */
    readonly format: number,
  ) {
    const { domains, documents, labels, barred } = scope;
    const terms = labels.map((any): [string, unknown] => ["labels && $", any]);
    if (documents) terms.push(["document = ANY ($)", documents.map(withoutNul)]);
    if (barred.length > 0) terms.push(["NOT labels && $", barred]);
    this.isFiltered = terms.length > 0;
    terms.push(["domain = ANY ($)", domains]);
    this.#condition = terms
      .map(([term], at) => term.replace("$", () => `$${at + 1}`))
      .join(" AND ");
    this.#values = terms.map(([, value]) => value);
  }

  /** Only these of its documents. */
  within(ids: string[]): Admitted {
    const documents = ids.filter((id) => this.scope.documents?.includes(id) ?? true);
    return new Admitted(this.client, { ...this.scope, documents }, this.format);
  }

  /** `statement` gets the condition, and the place of each of `values`. */
  async select(
    statement: (condition: string, ...places: string[]) => string,
    ...values: unknown[]
  ) {
    const places = values.map((_, at) => `$${this.#values.length + at + 1}`);
    const text = statement(this.#condition, ...places);
    return (await this.client.query(text, [...this.#values, ...values])).rows;
  }
}
