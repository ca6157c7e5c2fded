import type { Obstacle } from "../execute/devices.ts";

/** One thing that a run needs. `fix` is null where it is in order. */
export interface Check {
  id: string;
  ok: boolean;
  summary: string;
  fix: string | null;
  /** What carries out the fix on this distribution, where that is known. */
  commands?: Commands;
  /** The summary for a bug report, made of fixed text and public values alone. Without it, only `id` is shown there. */
  publicSummary?: string;
}

export interface Commands {
  apply: string[];
  undo: string[];
}

export function passed(id: string, summary: string): Check {
  return { id, ok: true, summary, fix: null };
}

export function blocked(id: string, { problem, fix }: Obstacle, publicSummary?: string): Check {
  return { id, ok: false, summary: problem, fix, publicSummary };
}

/** As `blocked`, for a problem whose words hold nothing private. */
export function blockedOpenly(id: string, obstacle: Obstacle): Check {
  return blocked(id, obstacle, obstacle.problem);
}
