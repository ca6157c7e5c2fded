import type { Context } from "hono";
import type { z } from "zod";
import type { Query } from "../../web/links.ts";
import type { Shipped } from "../../web/shipped.ts";
import type { Environment, Store } from "../environment.ts";
import { ADVISORIES, CATALOGUE, CATEGORIES } from "../shipped.ts";
import { parseInput, settled } from "./define.ts";

export const SHIPPED: Shipped = { ...CATALOGUE, advisories: ADVISORIES, categories: CATEGORIES };

/** A page makes several queries of its own, and a request may make ten. */
export function openStore(context: Context<Environment>): Promise<Store> {
  return settled(context, 1);
}

/** Unlike the API, a page ignores empty fields, which forms send, and unknown ones, which other sites add to links. */
export function readForm<Form extends z.ZodObject>(
  context: Context,
  form: Form,
): { query: z.infer<Form>; values: Query } {
  const values = Object.fromEntries(
    Object.keys(form.shape)
      .map((name) => [name, context.req.query(name)?.trim()])
      .filter(([, value]) => value),
  );
  return { query: parseInput(form, values), values };
}
