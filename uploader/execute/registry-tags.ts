// Lists a repository's tags by the OCI distribution API, without a login.
import { uniq } from "es-toolkit";
import { z } from "zod";
import { isLoopback } from "../../schema/values/addresses.ts";
import { tryParseJson } from "../../schema/values/json.ts";
import { readBoundedBody } from "../io/bounded-body.ts";
import { CommandError, causeOf, codeOf, InputError } from "../io/errors.ts";
import { printable } from "../io/terminal/text.ts";
import { DOCKER_HUB, IMAGE_TAG, isLocalName, parseRepository } from "./image-names.ts";

const TOTAL_SECONDS = 60;
const MAX_ANSWER_BYTES = 8 * 2 ** 20;
const MAX_TAGS = 100_000;
/** Pages, tokens and redirects together. Some registries give 100 tags a page, whatever is asked for. */
const MAX_REQUESTS = 500;
const TAGS_PER_PAGE = 1000;

const TagList = z.object({ tags: z.array(z.string().regex(IMAGE_TAG)).nullable() });
const Token = z.string().regex(/^[!-~]+$/);
const TokenAnswer = z.object({ token: Token.optional(), access_token: Token.optional() });

/** The reason why a registry gave no list, as the end of a sentence. */
class Unlisted extends Error {}

/** The tags of a repository such as rocm/pytorch or ghcr.io/ggml-org/llama.cpp, in the registry's order. */
export async function listRegistryTags(repository: string, signal: AbortSignal): Promise<string[]> {
  const address = locateTags(repository);
  const deadline = AbortSignal.timeout(TOTAL_SECONDS * 1000);
  try {
    return await new Registry(address, AbortSignal.any([signal, deadline])).listTags();
  } catch (error) {
    signal.throwIfAborted();
    const cause = deadline.aborted ? `no whole answer within ${TOTAL_SECONDS} s` : causeOf(error);
    const reason = error instanceof Unlisted ? error.message : `${address.host} cannot be reached (${cause})`;
    throw new CommandError(
      `Cannot list the tags of ${repository}: ${printable(reason)}. Name the tags to try with --versions.`,
    );
  }
}

/** The address of the first page of a repository's tags. */
export function locateTags(repository: string): URL {
  const { registry, path } = parseRepository(repository);
  const host = registry === DOCKER_HUB ? "registry-1.docker.io" : registry;
  const address = `https://${host}/v2/${path}/tags/list?n=${TAGS_PER_PAGE}`;
  const isPath = path.split("/").every((part) => /^[a-z0-9][a-z0-9._-]*$/.test(part));
  if (!isPath || !/^[\w.:[\]-]+$/.test(host) || !URL.canParse(address)) {
    throw new InputError(
      `"${printable(repository)}" is not a repository. Expected a name in lower case with no tag, such as docker.io/rocm/pytorch.`,
    );
  }
  // Podman's name for images that were built here. It is no registry, though a web server may listen there.
  if (isLocalName(repository)) {
    throw new CommandError(`${repository} is in no registry. Name the tags to try with --versions.`);
  }
  return new URL(address);
}

interface Answer {
  response: Response;
  text: string;
  /** After any redirects. */
  address: URL;
}

class Registry {
  private token: string | null = null;
  private requests = 0;

  constructor(
    private readonly first: URL,
    private readonly signal: AbortSignal,
  ) {}

  async listTags(): Promise<string[]> {
    const pages: string[][] = [];
    let count = 0;
    let answer = await this.getFirstPage();
    for (;;) {
      const tags = readTags(answer);
      pages.push(tags);
      count += tags.length;
      if (count > MAX_TAGS) throw new Unlisted(`it has more than ${MAX_TAGS} of them`);
      const next = findNextPage(answer);
      if (!next) return uniq(pages.flat());
      answer = await this.getPage(next);
    }
  }

  /** Like Docker, this tries TLS first, and falls back to plain HTTP for a registry on this machine. */
  private async getFirstPage(): Promise<Answer> {
    try {
      return await this.getPage(this.first);
    } catch (error) {
      const speaksNoTls = error instanceof Error && /^(ERR_SSL_|EPROTO|ECONNRESET)/.test(codeOf(error.cause) ?? "");
      if (!speaksNoTls || !isLoopback(this.first)) throw error;
      return this.getPage(new URL(this.first.href.replace("https:", "http:")));
    }
  }

  /** A token can expire between two pages, so any page may ask for a new one. */
  private async getPage(address: URL): Promise<Answer> {
    const answer = await this.get(address);
    const challenge = answer.response.headers.get("www-authenticate") ?? "";
    if (answer.response.status !== 401 || !/^bearer\s/i.test(challenge)) return answer;
    this.token = await this.fetchToken(challenge);
    return this.get(address);
  }

  private async fetchToken(challenge: string): Promise<string> {
    const field = (name: string): string | undefined =>
      challenge.match(new RegExp(`[\\s,]${name}="([^"]*)"`, "i"))?.[1];
    const realm = field("realm") ?? "";
    if (!URL.canParse(realm)) throw new Unlisted("the registry wants a token and does not say where to get one");
    const address = new URL(realm);
    const service = field("service");
    if (service) address.searchParams.set("service", service);
    const path = this.first.pathname.slice("/v2/".length, -"/tags/list".length);
    address.searchParams.set("scope", field("scope") ?? `repository:${path}:pull`);

    this.token = null;
    const { response, text } = await this.get(address);
    assertOk(response);
    const answer = tryParseJson(TokenAnswer, text);
    const token = answer?.token ?? answer?.access_token;
    if (!token) throw new Unlisted(`${address.host} gave no token`);
    return token;
  }

  /** Follows redirects itself, so that each address is checked and the token goes to the registry alone. */
  private async get(address: URL): Promise<Answer> {
    if (++this.requests > MAX_REQUESTS) throw new Unlisted(`the list did not end after ${MAX_REQUESTS} requests`);
    const isAllowed = isLoopback(address)
      ? isLoopback(this.first) && /^https?:$/.test(address.protocol)
      : address.protocol === "https:";
    if (!isAllowed)
      throw new Unlisted(`the registry points to ${address.protocol}//${address.host}, which is not safe`);

    const token = address.host === this.first.host && this.token;
    const response = await fetch(address, {
      headers: { accept: "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      redirect: "manual",
      signal: this.signal,
    });
    const text = await readBoundedBody(response, MAX_ANSWER_BYTES);
    if (text === null) throw new Unlisted(`an answer is over ${MAX_ANSWER_BYTES / 2 ** 20} MiB`);
    const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
    return location ? this.get(new URL(location, address)) : { response, text, address };
  }
}

function readTags({ response, text }: Answer): string[] {
  assertOk(response);
  const list = tryParseJson(TagList, text);
  if (!list) throw new Unlisted("the answer is not a registry's list of tags");
  return list.tags ?? [];
}

function assertOk({ ok, status }: Response): void {
  if (ok) return;
  // Docker Hub and ghcr.io answer for a repository that does not exist as they do for a private one.
  if (status === 401 || status === 403) throw new Unlisted("the repository needs a login, or does not exist");
  if (status === 404) throw new Unlisted("the registry has no such repository");
  if (status === 429) throw new Unlisted("the registry has had too many requests from this address");
  throw new Unlisted(`the registry answered with status ${status}`);
}

/** Reads a header such as `Link: </v2/name/tags/list?last=b&n=2>; rel="next"`. */
function findNextPage({ response, address }: Answer): URL | null {
  const next = response.headers.get("link")?.match(/<([^<>]*)>[^<]*?\brel="?next\b/i)?.[1];
  return next ? new URL(next, address) : null;
}
