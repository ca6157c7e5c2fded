import type { Child } from "hono/jsx";
import type { Advisory, ChangeKind, Remedy } from "../../schema/formats/advisory.ts";
import { listFixes } from "../../schema/knowledge/advisories.ts";
import { groupBy } from "../../schema/values/collections.ts";
import { describeFirmness, describeScope } from "../wording/advisory-scope.ts";
import { advisoryLink, failureLink } from "../wording/links.ts";
import type { Shipped } from "../wording/shipped.ts";
import { Sources } from "./evidence.tsx";
import { type Html, Prose, Some } from "./layout.tsx";

// What ships in profiles/ as advice: advisories, and the fixes for each kind of failure.

const DISTRIBUTIONS = { fedora: "Fedora", ubuntu: "Ubuntu", arch: "Arch" } as const;
const REMEDY_COSTS: Record<ChangeKind, string> = {
  none: "This changes nothing.",
  setting: "This changes one setting, with no download.",
  stack: "This changes your software, and may download gigabytes.",
  boot: "This changes a boot parameter, and needs root and a reboot.",
  driver: "This changes the GPU's driver, and needs root and a reboot.",
  firmware: "This installs other firmware, and needs root and a reboot.",
  kernel: "This installs another kernel, and needs root and a reboot.",
};
const OPEN_UP_TO = 6;
const SEVERITIES = { breaks: "Breaks programs", limits: "Caution", note: "Note" };

/** Advisories in brief, each linked to its page. */
export function AdvisoryList({
  advisories,
  hasAnchors,
}: {
  advisories: readonly Advisory[];
  hasAnchors?: boolean;
}): Html {
  return (
    <ul class="rows">
      {advisories.map((advisory) => (
        <li id={hasAnchors ? advisory.id : undefined}>
          <a href={advisoryLink(advisory.id)}>{advisory.title}</a>
          <small>{describeScope(advisory, Infinity)}</small>
          <span class="names">{advisory.fix}</span>
        </li>
      ))}
    </ul>
  );
}

export function AdvisorySection({ title, advisories }: { title: string; advisories: Advisory[] }): Html | null {
  return advisories.length === 0 ? null : (
    <>
      <h2>{title}</h2>
      <AdvisoryList advisories={advisories.slice(0, OPEN_UP_TO)} />
      {advisories.length > OPEN_UP_TO && (
        <details>
          <summary>{`${advisories.length - OPEN_UP_TO} more`}</summary>
          <AdvisoryList advisories={advisories.slice(OPEN_UP_TO)} />
        </details>
      )}
    </>
  );
}

/** All that may break or limit a GPU, on whatever kernel and firmware. Those that name it come first. */
export function listAdvisoriesFor({ gfx }: { gfx: string | null }, { advisories }: Shipped): Advisory[] {
  return advisories
    .filter((it) => it.severity !== "note" && gfx !== null && (it.gfx?.includes(gfx) ?? true))
    .sort((left, right) => Number(!left.gfx) - Number(!right.gfx));
}

export function AdvisoryCard({
  advisory,
  isAlone,
}: {
  /** On its own page, whose heading is its title. */
  isAlone?: boolean;
  advisory: Advisory & { affected?: string[]; isCertain?: boolean };
}): Html {
  const { id, title, severity, symptom, affected = [] } = advisory;
  return (
    <article class={`panel advisory ${severity}`} id={id}>
      <small>{`⚠ Advisory · ${SEVERITIES[severity]}`}</small>
      {!isAlone && (
        <h3>
          <a href={advisoryLink(id)}>{title}</a>
        </h3>
      )}
      <small>{describeScope(advisory, Infinity)}</small>
      <p>{symptom}</p>
      {listFixes(advisory).map(({ sentence, remedy }) =>
        remedy ? (
          <details open={isAlone}>
            <summary>{sentence}</summary>
            <RemedyCommands remedy={remedy} />
          </details>
        ) : (
          <p>{sentence}</p>
        ),
      )}
      <small>{`${describeFirmness(advisory)} Sources last read on ${advisory.checked}.`}</small>
      {affected.length > 0 && (
        <div class="soft">
          Affects <Some names={affected} most={12} />
        </div>
      )}
      <Sources of={[advisory]} />
    </article>
  );
}

function RemedyCommands({ remedy: { kind, commands } }: { remedy: Remedy }): Html {
  const alike = groupBy(["fedora", "ubuntu", "arch"] as const, (name) => JSON.stringify(commands[name]));
  return (
    <>
      <small>{`${REMEDY_COSTS[kind]} The commands have been checked for syntax, but never run. Replace placeholders in capitals with your own values.`}</small>
      {[...alike.values()].map((same) => (
        <pre>
          {[
            `# ${same.map((name) => DISTRIBUTIONS[name]).join(", ")}`,
            ...commands[same[0]].apply,
            ...commands[same[0]].undo.map((it) => `# undo: ${it}`),
          ].join("\n")}
        </pre>
      ))}
    </>
  );
}

/** The cause of a kind of failure, and what to try. `children` are fixes that results have shown, which come first. */
export function Fixes({ category, shipped, children }: { category: string; shipped: Shipped; children?: Child }): Html {
  const known = shipped.categories.find((it) => it.category === category);
  return (
    <>
      <p>
        {known ? <Prose text={known.cause} /> : "This hub knows no cause for it. The submitter's log may say more."}
      </p>
      {children}
      {known && <FixList fixes={known.fixes} />}
      {known && (
        <small>
          <a href={failureLink(category)}>Error messages that mean this</a>
        </small>
      )}
    </>
  );
}

export function FixList({ fixes }: { fixes: string[] }): Html {
  return (
    <ul class="fixes">
      {fixes.map((fix) => (
        <li>
          <Prose text={fix} />
        </li>
      ))}
    </ul>
  );
}
