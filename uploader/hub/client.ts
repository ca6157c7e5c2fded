import type { z } from "zod";
import { Problem, Receipt } from "../../schema/api.ts";
import type { Bundle } from "../../schema/bundle.ts";
import { serialiseEnvelope } from "../../schema/envelope.ts";
import { tryParseJson } from "../../schema/json.ts";
import { CommandError, codeOf, InputError, messageOf } from "../errors.ts";

const ANSWER_SECONDS = 30;
const MAX_ANSWER_BYTES = 8 * 2 ** 20;

export interface Upload extends Receipt {
  /** False where the hub already had it. */
  created: boolean;
}

/** A hub, known through HTTP alone. */
export class HubClient {
  /** Without a trailing slash. */
  readonly address: string;
  readonly isLocal: boolean;

  constructor(given: string | undefined) {
    if (!given)
      throw new InputError("No hub is named. Pass --hub URL or set KNOWNGOOD_HUB; knowngood serve starts one here.");
    const url = URL.canParse(given) ? new URL(given) : undefined;
    if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password) {
      throw new InputError(
        "The hub must be an http or https address without a password, such as http://localhost:8787.",
      );
    }
    this.address = url.origin + url.pathname.replace(/(\/api\/v1)?\/?$/, "");
    this.isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  }

  async upload(bundle: Bundle, signal?: AbortSignal): Promise<Upload> {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: serialiseEnvelope(bundle.envelope),
      signal,
    };
    const { status, value } = await this.request("/bundles", Receipt, request);
    if (value.id !== bundle.id)
      throw new CommandError(`${this.address} acknowledged another bundle than the one that was sent.`);
    return { ...value, created: status === 201 };
  }

  private async request<Value>(
    path: string,
    schema: z.ZodType<Value>,
    init: RequestInit,
  ): Promise<{ status: number; value: Value }> {
    const { response, text } = await this.send(path, init);
    const { status } = response;
    const value = response.ok ? tryParseJson(schema, text) : undefined;
    if (value !== undefined) return { status, value };
    const problem = tryParseJson(Problem, text);
    if (problem)
      throw new CommandError(
        [`The hub refused (${status} ${problem.code}): ${problem.detail}`, ...(problem.errors ?? [])].join("\n"),
      );
    const location = response.headers.get("location");
    if (location)
      throw new CommandError(`${this.address} redirects to ${location}. If that is the hub, name it with --hub.`);
    throw new CommandError(`${this.address} did not answer as a hub does (status ${status}). Check the address.`);
  }

  private async send(path: string, init: RequestInit): Promise<{ response: Response; text: string }> {
    const deadline = AbortSignal.timeout(ANSWER_SECONDS * 1000);
    try {
      // A redirect is not followed: the user agreed to this hub and no other.
      const signal = AbortSignal.any([deadline, ...(init.signal ? [init.signal] : [])]);
      const response = await fetch(`${this.address}/api/v1${path}`, { ...init, redirect: "manual", signal });
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of response.body ?? []) {
        size += chunk.length;
        if (size > MAX_ANSWER_BYTES) break;
        chunks.push(chunk);
      }
      return { response, text: Buffer.concat(chunks).toString() };
    } catch (error) {
      init.signal?.throwIfAborted();
      const cause = error instanceof Error && error.cause ? error.cause : error;
      const reason = deadline.aborted ? `no answer within ${ANSWER_SECONDS} s` : (codeOf(cause) ?? messageOf(cause));
      throw new CommandError(
        `Cannot reach the hub at ${this.address} (${reason}). Check the address and that it is running.`,
      );
    }
  }
}
