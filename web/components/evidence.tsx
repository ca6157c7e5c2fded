import type { Advisory } from "../../schema/advisory.ts";
import type { CellVerdict } from "../../schema/api.ts";
import { groupBy, unique } from "../../schema/collections.ts";
import { listSome, plural } from "../format.ts";
import type { Shipped } from "../shipped.ts";
import type { Html } from "./layout.tsx";

/** How far to believe a verdict. */
export function describeConfidence({ origin, trusted, checked, submitters, confirmed, newest }: CellVerdict): string {
  const backers = plural(submitters, origin === "published" ? "source" : "submitter");
  return [
    origin,
    trusted && "trusted",
    !checked && "unchecked",
    backers,
    !confirmed && "unconfirmed",
    newest?.slice(0, 10),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The same, with its date kept on one line. */
export function Confidence({ of, version }: { of: CellVerdict; version?: string | null }): Html {
  return (
    <small>
      {version && `version ${version} · `}
      {describeConfidence({ ...of, newest: null })}
      {of.newest && " · "}
      {of.newest && <time>{of.newest.slice(0, 10)}</time>}
    </small>
  );
}

/** Only shipped evidence has sources, so no submitter can plant a link. */
export function Sources({ of }: { of: { sources?: string[] }[] }): Html | null {
  const sources = unique(of.flatMap(({ sources = [] }) => sources));
  const names = sources.map((source) =>
    source.replace(/^https:\/\/(github\.com\/)?/, "").replace(/\/blob\/(\w{7})\w*\//, "@$1 "),
  );
  // A file's path is given only where it tells two sources apart.
  const labels = names.map((name) => {
    const [project = ""] = name.split(" ");
    return names.some((other) => other !== name && other.startsWith(`${project} `)) ? name : project;
  });
  return sources.length === 0 ? null : (
    <p class="sources">
      Sources:
      {sources.map((source, place) => (
        <a href={source}>{labels[place]}</a>
      ))}
    </p>
  );
}

const DISTRIBUTIONS = { fedora: "Fedora", ubuntu: "Ubuntu", arch: "Arch" } as const;
const SEVERITIES = { breaks: "Breaks programs", limits: "Limits large or long jobs", note: "Note" };

/** Where an advisory holds, since a title may say no more than "this kernel". */
export function describeScope({ when }: Advisory): string {
  const { gfx, mes, firmwareDates, driver, kernelFrom, kernelBelow, backports, withoutBootParameter } = when;
  const early = backports.map(({ series, abi, flavour }) => `${series}.0-${abi}-${flavour}`).join(", ");
  return [
    gfx?.join(", ") ?? "Any GPU",
    kernelFrom && `Linux ${kernelFrom} and later${early && ` (also from ${early})`}`,
    kernelBelow && `Linux before ${kernelBelow}${early && ` (but not from ${early})`}`,
    firmwareDates.length > 0 && `firmware ${firmwareDates.join(", ")}`,
    mes && `MES ${mes.join(", ")}`,
    driver && `the ${driver} driver`,
    withoutBootParameter && `without ${withoutBootParameter}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Advisories in brief, each linked to its card. */
export function AdvisoryList({ advisories }: { advisories: readonly Advisory[] }): Html {
  return (
    <ul class="rows">
      {advisories.map((advisory) => (
        <li>
          <a href={`/failures#${advisory.id}`}>{advisory.title}</a>
          <small>{describeScope(advisory)}</small>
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
      <AdvisoryList advisories={advisories} />
    </>
  );
}

/** All that may break or limit a GPU, on whatever kernel and firmware. */
export function listAdvisoriesFor({ gfx }: { gfx: string | null }, { advisories }: Shipped): Advisory[] {
  return advisories.filter(
    ({ when, severity }) => severity !== "note" && gfx !== null && (when.gfx?.includes(gfx) ?? true),
  );
}

export function AdvisoryCard({ advisory }: { advisory: Advisory & { affected?: string[] } }): Html {
  const { id, title, severity, fix, remedies, affected = [] } = advisory;
  return (
    <article class={`panel advisory ${severity}`} id={id}>
      <small>{`⚠ Advisory · ${SEVERITIES[severity]}`}</small>
      <h3>{title}</h3>
      <small>{describeScope(advisory)}</small>
      <p>{fix}</p>
      {affected.length > 0 && <small>{`Bears on ${listSome(affected, 12)}`}</small>}
      {remedies.map(({ summary, commands }) => (
        <details>
          <summary>{summary}</summary>
          <small>These commands have been checked for syntax only. A word in capitals is for you to fill in.</small>
          {[...groupBy(["fedora", "ubuntu", "arch"] as const, (name) => JSON.stringify(commands[name])).values()].map(
            (same) => (
              <pre>
                {[
                  `# ${same.map((name) => DISTRIBUTIONS[name]).join(", ")}`,
                  ...commands[same[0]].apply,
                  ...commands[same[0]].undo.map((it) => `# undo: ${it}`),
                ].join("\n")}
              </pre>
            ),
          )}
        </details>
      ))}
      <Sources of={[advisory]} />
    </article>
  );
}

/** The cause of a kind of failure, and what to try. */
export function Fixes({ category, shipped }: { category: string; shipped: Shipped }): Html {
  const known = shipped.categories.find((it) => it.category === category);
  if (!known) return <p>This hub knows no cause for it. The submitter's log may say more.</p>;
  return (
    <>
      <p>
        <Prose text={known.cause} />
      </p>
      <ul class="fixes">
        {known.fixes.map((fix) => (
          <li>
            <Prose text={fix} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Text with `code` in it. */
export function Prose({ text }: { text: string }): Html {
  return <>{text.split("`").map((part, at) => (at % 2 === 1 ? <code>{part}</code> : part))}</>;
}
