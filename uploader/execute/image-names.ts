// The several names that one repository of images goes by.
import { uniq } from "es-toolkit";
import { compareVersions } from "../../schema/formats/versions.ts";

export const DOCKER_HUB = "docker.io";
const DOCKER_HUB_ALIASES = [DOCKER_HUB, "index.docker.io", "registry-1.docker.io"];

export const IMAGE_TAG = /^\w[\w.-]{0,127}$/;

export interface Repository {
  /** A host, with its port if it has one. */
  registry: string;
  path: string;
}

/** Spells a name out as Docker does: busybox is docker.io/library/busybox. */
export function parseRepository(name: string): Repository {
  const [first = "", ...rest] = name.split("/");
  const host = hasRegistry(name) ? first.toLowerCase() : DOCKER_HUB;
  const path = hasRegistry(name) ? rest.join("/") : name;
  if (!DOCKER_HUB_ALIASES.includes(host)) return { registry: host, path };
  return { registry: DOCKER_HUB, path: path.includes("/") ? path : `library/${path}` };
}

/** Podman files the images that are built on a machine under localhost/. */
export function isLocalName(name: string): boolean {
  return parseRepository(name).registry === "localhost";
}

function hasRegistry(name: string): boolean {
  const [first = "", path] = name.split("/");
  return path !== undefined && (first === "localhost" || /[.:]/.test(first));
}

/**
 * Of images named REPOSITORY:TAG, gives the tags of one repository, in order. Podman files an image that was built or
 * tagged with a short name under localhost/, so a short name finds those too.
 */
export function selectTags(images: string[], repository: string): string[] {
  const wanted = [repository, ...(hasRegistry(repository) ? [] : [`localhost/${repository}`])].map(spellOut);
  const tags = images.flatMap((image) => {
    const [, name, tag] = image.match(/^([^@]+):(\w[\w.-]*)$/) ?? [];
    return name && tag && wanted.includes(spellOut(name)) ? [tag] : [];
  });
  return uniq(tags).sort(compareVersions);
}

export function spellOut(name: string): string {
  const { registry, path } = parseRepository(name);
  return `${registry}/${path}`;
}
