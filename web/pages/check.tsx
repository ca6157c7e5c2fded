import type { Advice, CheckAnswer, Evidence, Finding } from "../../schema/answers.ts";
import { staysBroken } from "../../schema/check.ts";
import { describeRecord, groupBy, unique } from "../../schema/collections.ts";
import type { Verdict } from "../../schema/verdict.ts";
import { Command } from "../components/command.tsx";
import { AdvisoryCard, Confidence, describeScope } from "../components/evidence.tsx";
import { type Field, Filters } from "../components/filters.tsx";
import { GpuFrame } from "../components/gpu-frame.tsx";
import { type Html, Table } from "../components/layout.tsx";
import { Mark } from "../components/marks.tsx";
import { describeSetup, listSome, nameStack } from "../format.ts";
import { cellLink, link } from "../links.ts";
import type { GpuProps } from "./gpu.tsx";

const FIELDS: Field[] = [
  { name: "fromKernel", label: "From kernel", example: "6.17.9" },
  { name: "fromFirmware", label: "From firmware", example: "20251111" },
  { name: "kernel", label: "To kernel", example: "6.18.5" },
  { name: "firmware", label: "To firmware", example: "20260110" },
];

const MAX_PREVIEW = 350;

const LOOKS: Record<Finding["outcome"], Verdict> = {
  ...{ breaks: "broken", "still-broken": "broken", "needs-settings": "needs-settings", mixed: "mixed" },
  ...{ fixed: "works", works: "works", "no-evidence": "untested" },
};

const ADVICE = [
  ["introduced", "Advisories that start to hold"],
  ["remaining", "Advisories that still hold"],
  ["lifted", "Advisories that no longer hold"],
] as const;

export function CheckPage(props: GpuProps & { answer: CheckAnswer | null }): Html {
  const { gpu, values, origin, answer } = props;
  const path = `/gpus/${gpu.id}/check`;
  const data = {
    JSON: link("/api/v1/check", { gpu: gpu.id, ...values }),
    CSV: link(path, { ...values, format: "csv" }),
  };
  return (
    <GpuFrame gpu={gpu} tab="/check" description={answer ? summarise(answer) : undefined} data={answer ? data : {}}>
      <Filters action={path} fields={FIELDS} state={props} submit="Check">
        {answer ? (
          <Answer answer={answer} path={`/gpus/${gpu.id}`} />
        ) : (
          <div class="empty">
            <p>Name a kernel or firmware to move to. Or ask from your machine, which knows what it runs now:</p>
            <Command text={`knowngood check --kernel 6.18 --hub ${origin}`} />
          </div>
        )}
      </Filters>
    </GpuFrame>
  );
}

/** The headline, which is all that many people read. It says "work" only of the very versions that were asked about. */
function conclude({ outcome, to, findings, advisories }: CheckAnswer): { look: Verdict; headline: string } {
  const say = (look: Verdict, words: string): { look: Verdict; headline: string } => ({
    look,
    headline: `${words} on ${describeSetup(to)}`,
  });
  const working = findings.filter((it) => LOOKS[it.outcome] === "works");
  if (outcome === "breaks") {
    const isPartial = working.some((it) => listNearby(it.to, to).length === 0);
    return say("broken", isPartial ? "Some stacks break and others work" : "Something is known to break");
  }
  if (outcome === "caution")
    return say(
      "needs-settings",
      staysBroken({ findings, advisories }) ? "Some stacks stay broken" : "Some stacks need care",
    );
  return outcome === "no-known-breakage"
    ? say("works", "Nothing is known to break")
    : say("untested", "This hub cannot tell what works");
}

/** For a link's preview. A reason is given whole or not at all, since a cut could drop its caveat or change a name. */
function summarise(answer: CheckAnswer): string {
  let summary = `${conclude(answer).headline}.`;
  for (const { word, text, caveat } of listReasons(answer)) {
    const longer = `${summary} ${word.replace("-", " ")}: ${text}. ${caveat ?? ""}`.trim();
    if (longer.length > MAX_PREVIEW) break;
    summary = longer;
  }
  return summary;
}

interface Reason {
  look: Verdict;
  word: string;
  text: string;
  remark?: string;
  /** Why it may not hold. */
  caveat?: string;
  /** The ID of its advisory. */
  anchor?: string;
}

/** All that the outcome rests on, the gravest first. An advisory decides it even where no result does. */
function listReasons({ to, findings, advisories }: CheckAnswer): Reason[] {
  const warn = ({ id, title, severity }: Advice, isNew: boolean): Reason => ({
    ...{ text: title, anchor: id },
    ...(severity === "breaks"
      ? { look: "broken", word: isNew ? "breaks" : "still-broken" }
      : { look: "needs-settings", word: "caution" }),
  });
  const found = [...groupBy(findings, ({ outcome }) => outcome)].map(([outcome, same]): Reason => {
    const names = same.map(({ stack, workload, to: evidence }) => {
      const name = evidence && outcome !== "no-evidence" ? nameStack(evidence) : stack;
      return findings.some((it) => it.stack === stack && it.outcome !== outcome) ? `${name} for ${workload}` : name;
    });
    const settings = unique(same.flatMap((it) => it.to?.settings.slice(0, 1).map((one) => describeRecord(one)) ?? []));
    const causes = unique(same.flatMap((it) => it.to?.failures.map(({ category }) => category) ?? []));
    const inferred = same.filter((it) => listNearby(it.to, to).length > 0).length;
    const unconfirmed = same.filter((it) => !it.to?.confirmed).length;
    const remarks = [
      outcome !== "works" && outcome !== "fixed" && causes.length > 0 && `Fails with ${listSome(causes, 3)}.`,
      outcome === "needs-settings" && settings.length === 1 && `Passes with ${settings[0]}.`,
    ];
    const caveats = [
      inferred > 0 && `${inferred < same.length ? "In part judged" : "Judged"} by nearby versions.`,
      unconfirmed > 0 && (unconfirmed < same.length ? "In part unconfirmed." : "Unconfirmed."),
    ];
    const [remark, caveat] = [remarks, caveats].map((all) =>
      outcome === "no-evidence" ? "" : all.filter(Boolean).join(" "),
    );
    return { look: LOOKS[outcome], word: outcome, text: listSome(unique(names), 8), remark, caveat };
  });
  const all: Reason[] = [
    ...advisories.introduced.map((it) => warn(it, true)),
    ...advisories.remaining.map((it) => warn(it, false)),
    ...found,
    ...advisories.lifted.map(
      (it): Reason => ({
        look: "works",
        word: "lifted",
        text: it.title,
        anchor: it.id,
        caveat: `It holds only for ${describeScope(it)}.`,
      }),
    ),
  ];
  const order: Verdict[] = ["broken", "mixed", "needs-settings", "works", "untested"];
  return all.sort((left, right) => order.indexOf(left.look) - order.indexOf(right.look));
}

function Answer({ answer, path }: { answer: CheckAnswer; path: string }): Html {
  const { from, to, findings, advisories } = answer;
  const { look, headline } = conclude(answer);
  const hasStart = describeSetup(from) !== "";
  const unnamed = (["kernel", "firmware"] as const).find((axis) => to[axis] !== null && from[axis] === null);
  const hasBefore = findings.some((it) => it.from);
  const isTested = findings.some((it) => it.outcome !== "no-evidence");
  return (
    <>
      <div class={`panel conclusion all-${look}`}>
        <h2>{headline}</h2>
        {hasStart && <small>{`Coming from ${describeSetup(from)}`}</small>}
        <ul class="reasons">
          {listReasons(answer).map(({ look, word, text, remark, caveat, anchor }) => (
            <li>
              <Mark of={look} word={word} symbol={word === "caution" ? "⚠" : undefined} />
              <span>
                {text} {anchor && <a href={`#${anchor}`}>(advisory)</a>}
                {(remark || caveat) && <span class="soft">{`${remark ?? ""} ${caveat ?? ""}`.trim()}</span>}
              </span>
            </li>
          ))}
        </ul>
        {!isTested && (
          <p>
            No result here speaks for these versions, which does not mean that they are safe.{" "}
            <a href={path}>See what has been tested</a>, or <a href={link(`${path}/gaps`, to)}>test them yourself</a>.
          </p>
        )}
        {isTested && !(to.kernel && to.firmware) && (
          <small>{`${to.kernel ? "Firmware" : "The kernel"} matters too. Name yours for a closer answer.`}</small>
        )}
      </div>
      {ADVICE.filter(([kind]) => advisories[kind].length > 0).map(([kind, heading]) => (
        <>
          <h2>{hasStart ? heading : kind === "introduced" ? "Advisories" : "Other advisories"}</h2>
          {advisories[kind].map((advisory) => (
            <AdvisoryCard advisory={advisory} />
          ))}
        </>
      ))}
      {findings.length > 0 && <h2>Stack by stack</h2>}
      {findings.length > 0 && hasStart && !hasBefore && (
        <p class="soft">
          {unnamed
            ? `Name the ${unnamed} that you come from too, to see each stack before and after.`
            : `No result speaks for ${describeSetup(from)}.`}
        </p>
      )}
      {findings.length > 0 && (
        <div class="stacked">
          <Table label="Findings" head={["Stack", "Outcome", ...(hasBefore ? ["Before", "After"] : ["Evidence"])]}>
            {[...groupBy(findings, keyOf).values()].map((same) => (
              <tr>
                <th scope="row">
                  {same[0].stack} <small>{same.map(({ workload }) => workload).join(", ")}</small>
                </th>
                <td>
                  <Mark of={LOOKS[same[0].outcome]} word={same[0].outcome} />
                </td>
                {hasBefore && (
                  <td data-label="Before">
                    <Basis evidence={same[0].from} asked={from} />
                  </td>
                )}
                <td data-label={hasBefore ? "After" : undefined}>
                  <Basis evidence={same[0].to} asked={to} />
                </td>
              </tr>
            ))}
          </Table>
          <small>
            Each row rests on one version of its stack. <a href={path}>The matrix</a> has the others, which may differ.
          </small>
        </div>
      )}
    </>
  );
}

/** Equal for findings that differ only in their workload. */
function keyOf(finding: Finding): string {
  return JSON.stringify(finding, (name, value) => (name === "workload" ? undefined : value));
}

/** Which of the versions that were asked about the evidence only comes near to. */
function listNearby(evidence: Evidence | null, asked: CheckAnswer["to"]): string[] {
  return evidence?.differs.filter((axis) => asked[axis] !== null) ?? [];
}

/** A verdict, and the cell that it is really from. */
function Basis({ evidence, asked }: { evidence: Evidence | null; asked: CheckAnswer["to"] }): Html {
  if (!evidence) return <span class="soft">No evidence</span>;
  const { verdict, settings, failures, stack, stackVersion } = evidence;
  const other = listNearby(evidence, asked);
  return (
    <>
      {`${verdict.replace("-", " ")} on `}
      <a href={cellLink(evidence, { stack })}>{describeSetup(evidence)}</a>
      {other.length > 0 && <small class="only">{`A nearby ${other.join(" and ")}, not the one asked about`}</small>}
      {settings[0] && (
        <small>{`${verdict === "needs-settings" ? "Passes" : "Some machines pass"} with ${describeRecord(settings[0])}`}</small>
      )}
      {verdict !== "works" &&
        failures.map(({ category }) => (
          <small>
            <a href={`${cellLink(evidence, { stack })}#fix-${category}`}>{`Fix ${category}`}</a>
          </small>
        ))}
      <Confidence of={evidence} version={stackVersion} />
    </>
  );
}
