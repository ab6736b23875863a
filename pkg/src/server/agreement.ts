/** This compiles only while the schemas have just the fields and values of the public types. */
import type * as z from "zod/mini";
import type { Found } from "../service/service";
import type * as Api from "../types";
import type * as schemas from "./schemas";

/** Without the index signature of a loose object. Optional fields are marked, and so must match too. */
type Shape<T> = T extends (infer Item)[]
  ? Shape<Item>[]
  : T extends object
    ? { [Key in keyof T as string extends Key ? never : Key]-?: [Shape<T[Key]>] }
    : T;

type Described<Schema> = Shape<Omit<Known<z.infer<Schema>>, "id">>;
type Known<T> = { [Key in keyof T as string extends Key ? never : Key]: T[Key] };
type Sent<Options> = Omit<Options, "signal" | "identity">;
type Holds<Fact extends true> = Fact;
type Agree<Schema, Type> = [Described<Schema>, Shape<Type>] extends [Shape<Type>, Described<Schema>]
  ? true
  : false;

export type Agreements = [
  Holds<Agree<typeof schemas.ASK, Sent<Api.AskOptions> & { question: string }>>,
  Holds<Agree<typeof schemas.SEARCH, Sent<Api.SearchOptions> & { query: string }>>,
  Holds<Agree<typeof schemas.VERIFY, Sent<Api.VerifyOptions> & { claim: string }>>,
  Holds<
    Agree<
      typeof schemas.ANSWER,
      Omit<Api.Answer, "trace"> & { trace: { step: Api.Step["step"] }[] }
    >
  >,
  Holds<Agree<typeof schemas.FOUND, Found<Api.SearchResult>>>,
  Holds<Agree<typeof schemas.VERIFICATION, Found<Api.Verification>>>,
];
