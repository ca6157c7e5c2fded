import type { DrizzleD1Database } from "drizzle-orm/d1";

export interface Bindings {
  DB: D1Database;
  BUNDLES: R2Bucket;
}

/** R2 is the record. D1 holds indexes and roll-ups that can be made again from it. */
export interface Store {
  db: DrizzleD1Database;
  bucket: R2Bucket;
}

export interface Environment {
  Bindings: Bindings;
  Variables: { store: Store };
}
