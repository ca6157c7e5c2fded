import type { CheckAnswer, Evidence, Finding } from "../../schema/answers.ts";
import { describeRecord } from "../../schema/collections.ts";
import type { Verdict } from "../../schema/verdict.ts";
import { AdvisoryCard, describeConfidence } from "../components/evidence.tsx";
import { type Field, Filters } from "../components/filters.tsx";
import { GpuFrame } from "../components/gpu-frame.tsx";
import { type Html, Table } from "../components/layout.tsx";
import { Mark } from "../components/marks.tsx";
import { formatFirmware } from "../format.ts";
import { cellLink, link } from "../links.ts";
import type { GpuProps } from "./gpu.tsx";

const FIELDS: Field[] = [
  { name: "fromKernel", label: "From kernel", example: "6.17.9" },
  { name: "fromFirmware", label: "From firmware", example: "20251111" },
  { name: "kernel", label: "To kernel", example: "6.18.5" },
  { name: "firmware", label: "To firmware", example: "20260110" },
];

const CONCLUSIONS: Record<CheckAnswer["outcome"], [Verdict, string]> = {
  breaks: ["broken", "Something is known to break"],
  caution: ["needs-settings", "Some stacks need care"],
  "no-known-breakage": ["works", "Nothing is known to break"],
  "no-evidence": ["untested", "This hub cannot tell"],
};

const LOOKS: Record<Finding["outcome"], Verdict> = {
  ...{ breaks: "broken", "still-broken": "broken", "needs-settings": "needs-settings", mixed: "mixed" },
  ...{ fixed: "works", works: "works", "no-evidence": "untested" },
};

const ADVICE = [
  ["introduced", "Advisories that start to hold"],
  ["remaining", "Advisories that still hold"],
  ["lifted", "Advisories that no longer hold"],
] as const;

export function CheckPage({ gpu, values, answer }: GpuProps & { answer: CheckAnswer | null }): Html {
  return (
    <GpuFrame
      {...{
        gpu,
        tab: "/check",
        description: answer ? `${CONCLUSIONS[answer.outcome][1]} on ${describe(answer.to)}.` : undefined,
      }}
      data={answer ? { JSON: link("/api/v1/check", { gpu: gpu.id, ...values }) } : {}}
    >
      <Filters action={`/gpus/${gpu.id}/check`} fields={FIELDS} values={values} submit="Check">
        {answer ? (
          <Answer answer={answer} />
        ) : (
          <p class="empty">
            Name a kernel or firmware to move to. <code>knowngood doctor</code> shows the ones that you have now.
          </p>
        )}
      </Filters>
    </GpuFrame>
  );
}

function describe({ kernel, firmware }: CheckAnswer["to"]): string {
  return [kernel && `Linux ${kernel}`, firmware && `firmware ${formatFirmware(firmware)}`].filter(Boolean).join(", ");
}

function Answer({ answer: { outcome, from, to, findings, advisories } }: { answer: CheckAnswer }): Html {
  const [look, conclusion] = CONCLUSIONS[outcome];
  const hasStart = describe(from) !== "";
  return (
    <>
      <div class={`panel all-${look}`}>
        <Mark of={look} word={outcome} />
        <h2>{`${conclusion} on ${describe(to)}`}</h2>
        {hasStart && <small>{`Coming from ${describe(from)}`}</small>}
        {outcome === "no-evidence" && <p>It has no evidence on this move. That does not mean that it is safe.</p>}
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
      {findings.length > 0 && (
        <div class="stacked">
          <Table label="Findings" head={["Stack", "Outcome", ...(hasStart ? ["Before", "After"] : ["Evidence"])]}>
            {findings.map((finding) => (
              <tr>
                <th scope="row">
                  {finding.stack} <small>{finding.workload}</small>
                </th>
                <td>
                  <Mark of={LOOKS[finding.outcome]} word={finding.outcome} />
                </td>
                {(hasStart ? [finding.from, finding.to] : [finding.to]).map((evidence, side) => (
                  <td data-label={hasStart ? ["Before", "After"][side] : undefined}>
                    <Basis evidence={evidence} />
                  </td>
                ))}
              </tr>
            ))}
          </Table>
        </div>
      )}
    </>
  );
}

/** A verdict, and the cell that it is really from. */
export function Basis({ evidence }: { evidence: Evidence | null }): Html {
  if (!evidence) return <span class="soft">No evidence</span>;
  const { verdict, basis, settings, stack } = evidence;
  return (
    <>
      {`${verdict.replace("-", " ")} on ${basis === "exact" ? "" : "a neighbour, "}`}
      <a href={cellLink(evidence, { stack })}>{describe(evidence)}</a>
      {settings[0] && <small>{`Passes with ${describeRecord(settings[0])}`}</small>}
      <small>{describeConfidence(evidence)}</small>
    </>
  );
}
