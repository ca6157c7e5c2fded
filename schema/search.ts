import type { Model } from "./hardware.ts";
import { Version } from "./identifiers.ts";
import { firmwareDate, kernelSeries } from "./versions.ts";

export interface Search<Gpu> {
  kernel: string | undefined;
  firmware: string | undefined;
  /** Those that match best. All of them where only versions were given. */
  gpus: Gpu[];
  /** Every word that was typed is in the names of those GPUs, so they are no mere guess. */
  isNamed: boolean;
}

/** Words that say nothing of which model is meant. */
const FILLER = new Set(["amd", "ati", "gpu", "linux", "kernel", "firmware", "on", "with", "graphics", "radeon", "rx"]);

/** Reads a GPU's name, a kernel release and a firmware version, in any order and among other words. */
export function search<Gpu extends Model>(text: string, models: readonly Gpu[]): Search<Gpu> {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const versions = words.filter((word) => Version.safeParse(word).success);
  const kernel = versions.find((word) => kernelSeries(word) !== null);
  const firmware = versions.find((word) => firmwareDate(word) !== null);
  const terms = toTerms(words.filter((word) => word !== kernel && word !== firmware).join(" "));
  const scores = models.map(({ name, gfx }) => {
    const own = toTerms(`${name} ${gfx ?? ""}`);
    const score = (term: string): number =>
      own.includes(term) ? 2 : Number(term.length > 2 && own.some((it) => it.includes(term)));
    return terms.reduce((sum, term) => sum + score(term), 0);
  });
  const best = Math.max(terms.length > 0 ? 1 : 0, ...scores);
  const gpus = models.filter((_, place) => scores[place] === best);
  const isOwn = (term: string): boolean =>
    gpus.every(({ name, gfx }) => toTerms(`${name} ${gfx ?? ""}`).includes(term));
  return { kernel, firmware, gpus, isNamed: terms.length > 0 && terms.every(isOwn) };
}

function toTerms(text: string): string[] {
  return (text.toLowerCase().match(/\d{1,9}(?=xt)|gfx\w+|\d\w*|rx|[a-z]\w*/g) ?? []).filter(
    (term) => !FILLER.has(term),
  );
}
