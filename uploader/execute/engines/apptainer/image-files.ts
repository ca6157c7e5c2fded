// Apptainer keeps no images by name, so Knowngood does: a SIF for each, in one folder.
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { attempt } from "../../../io/errors.ts";
import { parseRepository, spellOut } from "../../image-names.ts";
import { isSifPath } from "../../sif.ts";

/**
 * With Apptainer's own files, which clusters often move to a larger disk. Like any engine's images they are not under
 * KNOWNGOOD_HOME, so that jobs and nodes with a home each share them.
 */
export function imageFolder(): string {
  const { KNOWNGOOD_IMAGES, APPTAINER_CACHEDIR } = process.env;
  return resolve(KNOWNGOOD_IMAGES || join(APPTAINER_CACHEDIR || join(homedir(), ".apptainer"), "knowngood"));
}

/** Where an image is, or would be. */
export function fileOf(image: string): string {
  return isSifPath(image) ? image : join(imageFolder(), toFileName(image));
}

export function toFileName(image: string): string {
  return `${encodeURIComponent(toFullName(image))}.sif`;
}

/** Undefined for a file that `toFileName` did not name. */
export function fromFileName(file: string): string | undefined {
  const image = attempt(() => decodeURIComponent(file.replace(/\.sif$/, "")));
  return image && toFileName(image) === file ? image : undefined;
}

export function listStoredImages(): string[] {
  return (attempt(() => readdirSync(imageFolder())) ?? []).flatMap((file) => fromFileName(file) ?? []);
}

/** Such as oras://, where Apptainer also pulls from. */
export function hasScheme(image: string): boolean {
  return image.includes("://");
}

/** Docker saves docker.io/library/debian:latest as debian:latest, and a user may write debian. All are one image. */
export function toFullName(image: string): string {
  if (hasScheme(image)) return image;
  return `${spellOut(image)}${/[:@]/.test(parseRepository(image).path) ? "" : ":latest"}`;
}
