// The tags of one repository.
import { compareVersions } from "../../../schema/formats/versions.ts";
import { withEngine } from "../../execute/engines/find.ts";
import { DOCKER_HUB, IMAGE_TAG, isLocalName, parseRepository } from "../../execute/image-names.ts";
import { listRegistryTags } from "../../execute/registry-tags.ts";
import { CommandError, InputError } from "../../io/errors.ts";
import { paragraph, tell } from "../../io/terminal/output.ts";
import { printable } from "../../io/terminal/text.ts";
import type { Axis, Order } from "./axis.ts";

/** Whatever these list without a login is public. A company's own registry may answer without one too. */
const PUBLIC_REGISTRIES = [DOCKER_HUB, "ghcr.io", "quay.io"];

export const image: Axis = {
  noun: "tags",
  expected: "a tag of that image",
  read(typed, repository) {
    const tag = typed.startsWith(`${repository}:`) ? typed.slice(repository.length + 1) : typed;
    return IMAGE_TAG.test(tag) ? tag : undefined;
  },
  findOrder: findTagOrder,
  async list({ subject, good, bad }, { engine, signal }) {
    if (!findTagOrder([good, bad])) {
      throw new InputError(
        `The tags ${good} and ${bad} do not show which others lie between them. Name those in order with --versions.`,
      );
    }
    const local = await withEngine(engine, ({ images }) => images.listTags(subject));
    const { registry } = parseRepository(subject);
    const remote = isLocalName(subject) ? [] : await askRegistry(subject, local, signal);
    return {
      versions: [...local, ...remote].filter((tag) => isOfSeries(tag, good, bad)),
      publicVersions: PUBLIC_REGISTRIES.includes(registry) ? remote : [],
    };
  },
  toScope: (tag, repository) => ({ image: [`${repository}:${tag}`] }),
};

/** An image that was built on this machine is in no registry. */
async function askRegistry(repository: string, local: string[], signal: AbortSignal): Promise<string[]> {
  try {
    return await listRegistryTags(repository, signal);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof CommandError) || local.length === 0) throw error;
    tell(paragraph(printable(`Only the tags on this machine are tried. ${error.message}`)));
    return [];
  }
}

/** A commit at the end of a tag, as in nightly-20261130-1a2b3c4. What comes before it gives the order. */
const COMMIT = /[-_.](?:g|sha-?|git)?(?!\d{8}$|\d{12}$|\d{14}$)[0-9a-f]{7,40}$/;
const NUMBER = /\d+(?:\.\d+)*/g;

function split(tag: string): { words: string; numbers: string[] } {
  const ordered = tag.replace(COMMIT, "");
  return { words: `${ordered.replace(NUMBER, "#")} ${ordered !== tag}`, numbers: ordered.match(NUMBER) ?? [] };
}

/** Tags have an order if they differ in their numbers, and in nothing else but a commit. */
function findTagOrder(tags: readonly string[]): Order | undefined {
  const parts = tags.map(split);
  const isAlike = new Set(parts.map(({ words }) => words)).size === 1;
  return isAlike && new Set(parts.map(({ numbers }) => numbers.join())).size > 1 ? compareVersions : undefined;
}

/**
 * Whether a tag differs from the two ends only where they differ from each other. Between rocm7.0_py3.12 and
 * rocm7.2_py3.12 that leaves out rocm7.1_py3.10. The parts of a date such as 2026-11-30 may all change.
 */
export function isOfSeries(tag: string, good: string, bad: string): boolean {
  const asOneNumber = (text: string): string => text.replace(/(20\d\d)[-_](\d\d)[-_](\d\d)/, "$1.$2.$3");
  const [own, first, last] = [split(asOneNumber(tag)), split(asOneNumber(good)), split(asOneNumber(bad))];
  const isHeld = (index: number): boolean => first.numbers[index] === last.numbers[index];
  return own.words === first.words && own.numbers.every((it, index) => !isHeld(index) || it === first.numbers[index]);
}
