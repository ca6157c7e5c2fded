import { BUNDLE } from "../schema/bundle.ts";
import { toTimestamp } from "../schema/identifiers.ts";
import { MAX_ENVELOPE_BYTES, openDocument, tooLarge } from "../schema/signed.ts";
import type { Store } from "./environment.ts";
import { fileBundle } from "./filing.ts";
import { HubError } from "./problems.ts";
import { findSummary, indexBundle, putEnvelope } from "./store/bundles.ts";

/** The latest run counts, so a time far ahead would outvote its machine's later runs. */
const MAX_CLOCK_LEAD_MS = 3600_000;

/** Takes in a bundle. Nothing is stored until it is verified and valid. */
export async function ingest(store: Store, request: Request): Promise<{ id: string; created: boolean }> {
  const bundle = await openDocument(BUNDLE, await readBody(request));
  const now = new Date();
  const { id, payload } = bundle;
  if (Date.parse(payload.run.time) > now.getTime() + MAX_CLOCK_LEAD_MS) {
    throw new HubError(
      "future-time",
      `The run is dated ${payload.run.time}, over an hour ahead. Set that machine's clock and run again.`,
    );
  }
  if (await findSummary(store, id)) return { id, created: false };
  // Nothing is atomic across R2 and D1. With the record first, the next attempt indexes what this one could not.
  await putEnvelope(store, bundle);
  return { id, created: await indexBundle(store, fileBundle(bundle, toTimestamp(now))) };
}

/** Stops at the limit whatever Content-Length claims. A compressed body could hide a thousand times its size. */
async function readBody(request: Request): Promise<Uint8Array> {
  if ((request.headers.get("content-encoding") ?? "identity") !== "identity") {
    throw new HubError("unsupported-encoding", "Send the envelope uncompressed.");
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    // A little more is drained, since a client that is cut off while sending never reads the answer.
    if (size > 16 * MAX_ENVELOPE_BYTES) break;
    if (size <= MAX_ENVELOPE_BYTES) chunks.push(chunk);
  }
  if (size > MAX_ENVELOPE_BYTES) throw tooLarge();
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
