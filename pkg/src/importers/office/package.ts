import { Document, type Element } from "domhandler";
import { textContent } from "domutils";
import { tidy } from "../blocks";
import { type MarkupOptions, parseMarkup } from "../markup";
import type { Pace } from "../pace";
import { allNamed } from "../tree";
import { resolve, Zip } from "../zip";

export interface Relation {
  /** The last word of its URI, such as `styles` or `chart`. */
  type: string;
  path: string;
}

/** The XML parts of an office file, and how those of Microsoft's formats refer to each other. */
export class Package {
  private constructor(
    readonly zip: Zip,
    readonly pace: Pace,
  ) {}

  static async open(bytes: Uint8Array, pace: Pace): Promise<Package> {
    return new Package(await Zip.open(bytes), pace);
  }

  async part(path: string, options?: MarkupOptions): Promise<Document> {
    return parseMarkup(await this.zip.text(path), this.pace, { xmlMode: true, ...options });
  }

  /** An absent part reads as an empty one. */
  async optional(path: string | undefined, options?: MarkupOptions): Promise<Document> {
    return path && this.zip.has(path) ? this.part(path, options) : new Document([]);
  }

  /** By their ids. */
  async relationsOf(path: string): Promise<Map<string | undefined, Relation>> {
    const list = await this.optional(path.replace(/[^/]*$/, "_rels/$&.rels"), { localNames: true });
    const inner = allNamed(list, "Relationship").filter(
      (it) => it.attribs.TargetMode !== "External",
    );
    return new Map(
      inner.map(({ attribs: { Id, Type = "", Target = "" } }) => [
        Id,
        { type: Type.replace(/.*\//, ""), path: resolve(Target, path) },
      ]),
    );
  }

  async title(): Promise<string> {
    const properties = await this.optional(
      this.zip.has("meta.xml") ? "meta.xml" : "docProps/core.xml",
    );
    return tidy(textContent(allNamed(properties, "dc:title").slice(0, 1)));
  }
}

export function pathOf(relations: Map<unknown, Relation>, type: string): string | undefined {
  return [...relations.values()].find((relation) => relation.type === type)?.path;
}

/** An element's `r:id`, or another attribute of that namespace, whatever its prefix. */
export function referenceIn({ attribs }: Element, name = "id"): string | undefined {
  return Object.entries(attribs).find(([key]) => key.endsWith(`:${name}`))?.[1];
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}
