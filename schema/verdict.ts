import { z } from "zod";
import type { Ballot } from "./ballot.ts";
import { Origin } from "./bundle.ts";
import { compareText, countBy, groupBy, recordKey, unique } from "./collections.ts";
import { Timestamp } from "./identifiers.ts";
import { Settings } from "./result.ts";

export const VERDICTS = ["works", "needs-settings", "mixed", "broken", "untested"] as const;
export const Verdict = z.enum(VERDICTS);
export type Verdict = z.infer<typeof Verdict>;

export const VerdictCounts = z.record(Verdict, z.int());

/** The verdict on one stack and workload in one cell, and how far to trust it. */
export const Judgement = z.object({
  verdict: Verdict,
  /** Choices of settings that pass where the default does not, the best attested first. */
  settings: z.array(Settings),
  /** False where nobody ran the default settings, so that they may work too. */
  defaultsTried: z.boolean(),
  /** For `mixed`: the factors whose value tells the disagreeing machines apart. */
  splitBy: z.array(z.object({ factor: z.string(), values: z.record(z.string(), Verdict) })),
  origin: Origin.nullable(),
  checked: z.boolean(),
  submitters: z.int(),
  votes: VerdictCounts,
  /** More than one key stands behind it. */
  confirmed: z.boolean(),
  newest: Timestamp.nullable(),
  /** What lower tiers of evidence say, where they differ. */
  dissent: z.array(z.object({ origin: Origin, verdict: Verdict, submitters: z.int() })),
});
export type Judgement = z.infer<typeof Judgement>;

const TIERS: Origin[] = ["measured", "published", "imported"];
const MAX_NAMED_SETTINGS = 3;

/** Judges the ballots of one cell, stack and workload. Their order does not matter. */
export function judge(ballots: readonly Ballot[]): Judgement {
  const tiers = TIERS.map((origin) => ballots.filter((ballot) => ballot.origin === origin));
  const [best = judgeTier([]), ...lower] = tiers.filter((tier) => tier.length > 0).map(judgeTier);
  const dissent = lower.flatMap(({ origin, verdict, submitters }) =>
    origin && verdict !== best.verdict ? [{ origin, verdict, submitters }] : [],
  );
  return { ...best, dissent };
}

/** What a machine or a submitter found. */
interface Finding {
  verdict: Verdict;
  defaultsTried: boolean;
}

interface Machine extends Finding {
  submitter: string;
  passing: Settings[];
  latest: Ballot;
  counted: Ballot[];
}

function judgeTier(ballots: Ballot[]): Judgement {
  const machines = [...groupBy(ballots, ({ submitter, machine }) => `${submitter} ${machine}`).values()].map(
    judgeMachine,
  );
  const submitters = [...groupBy(machines, ({ submitter }) => submitter).values()].map(castVote);
  const votes = tally(submitters);
  const leader = findLeader(votes);
  const disagreeing = submitters.length - votes[leader];
  const verdict = disagreeing > 0 && disagreeing * 5 >= submitters.length ? "mixed" : leader;
  const counted = machines.flatMap((machine) => machine.counted);
  return {
    verdict,
    settings: verdict === "works" ? [] : rankSettings(machines),
    defaultsTried: machines.some((machine) => machine.defaultsTried),
    splitBy: verdict === "mixed" ? findSplits(machines) : [],
    origin: ballots[0]?.origin ?? null,
    checked: counted.length > 0 && counted.every((ballot) => ballot.checked),
    submitters: submitters.length,
    votes,
    confirmed: verdict === "mixed" ? submitters.length > 1 : votes[verdict] > 1,
    newest: counted.length > 0 ? latestOf(counted).time : null,
    dissent: [],
  };
}

/** For each choice of settings the latest run counts, and one failure in it fails that choice. */
function judgeMachine(ballots: Ballot[]): Machine {
  const choices = [...groupBy(ballots, ({ settings }) => recordKey(settings)).values()].map((choice) => {
    const latest = latestOf(choice);
    const counted = choice.filter((ballot) => compareRuns(ballot, latest) === 0);
    return { settings: latest.settings, counted, passed: counted.every((ballot) => ballot.passed) };
  });
  const defaults = choices.find(({ settings }) => Object.keys(settings).length === 0);
  const passing = choices.filter(({ passed }) => passed).map(({ settings }) => settings);
  const latest = latestOf(ballots);
  return {
    verdict: defaults?.passed ? "works" : passing.length > 0 ? "needs-settings" : "broken",
    defaultsTried: defaults !== undefined,
    submitter: latest.submitter,
    passing,
    latest,
    counted: choices.flatMap(({ counted }) => counted),
  };
}

/** A submitter's vote is that of most of their machines. */
function castVote(machines: Machine[]): Finding {
  const counts = tally(machines);
  const leader = findLeader(counts);
  return {
    verdict: counts[leader] * 2 > machines.length ? leader : "mixed",
    defaultsTried: machines.some((machine) => machine.defaultsTried),
  };
}

/** A pass with settings by someone who never tried the default contradicts neither kind of pass, so it joins the larger. */
function tally(findings: Finding[]): Record<Verdict, number> {
  const isOpen = (finding: Finding): boolean => finding.verdict === "needs-settings" && !finding.defaultsTried;
  const counts = countBy(
    VERDICTS,
    findings.filter((finding) => !isOpen(finding)).map(({ verdict }) => verdict),
  );
  counts[counts.works > counts["needs-settings"] ? "works" : "needs-settings"] += findings.filter(isOpen).length;
  return counts;
}

function findLeader(counts: Record<Verdict, number>): Verdict {
  return VERDICTS.reduce((leader, verdict) => (counts[verdict] > counts[leader] ? verdict : leader), "untested");
}

function rankSettings(machines: Machine[]): Settings[] {
  const uses = machines
    .filter(({ verdict }) => verdict === "needs-settings")
    .flatMap(({ submitter, passing }) => passing.map((settings) => ({ submitter, settings })));
  return [...groupBy(uses, ({ settings }) => recordKey(settings))]
    .map(([key, group]) => ({
      key,
      settings: group[0].settings,
      backers: unique(group.map(({ submitter }) => submitter)).length,
      size: Object.keys(group[0].settings).length,
    }))
    .sort((left, right) => right.backers - left.backers || left.size - right.size || compareText(left.key, right.key))
    .slice(0, MAX_NAMED_SETTINGS)
    .map(({ settings }) => settings);
}

/** A factor splits a cell when all machines with one of its values agree. */
function findSplits(machines: Machine[]): Judgement["splitBy"] {
  const factors = unique(machines.flatMap(({ latest }) => Object.keys(latest.factors))).sort();
  return factors.flatMap((factor) => {
    const sides = [...groupBy(machines, ({ latest }) => latest.factors[factor] ?? "unset")];
    const agrees = sides.every(([, side]) => side.every(({ verdict }) => verdict === side[0].verdict));
    if (!agrees || sides.some(([value]) => value === "unknown")) return [];
    return [{ factor, values: Object.fromEntries(sides.map(([value, side]) => [value, side[0].verdict])) }];
  });
}

function latestOf(ballots: Ballot[]): Ballot {
  // The factors break ties, so that arrival order never decides.
  return ballots.reduce((latest, ballot) =>
    (compareRuns(ballot, latest) || compareText(recordKey(ballot.factors), recordKey(latest.factors))) > 0
      ? ballot
      : latest,
  );
}

function compareRuns(left: Ballot, right: Ballot): number {
  return compareText(left.time, right.time) || compareText(left.run, right.run);
}
