import type { GpuSummary } from "../../schema/api.ts";
import type { Search } from "../../schema/search.ts";
import { type Html, Layout } from "../components/layout.tsx";
import { plural } from "../format.ts";
import { link } from "../links.ts";

export function SearchPage({ text, found, all }: { text: string; found: Search<GpuSummary>; all: GpuSummary[] }): Html {
  const setup = [found.kernel && `Linux ${found.kernel}`, found.firmware && `firmware ${found.firmware}`].filter(
    Boolean,
  );
  return (
    <Layout title="Search">
      <h1>{setup.length > 0 ? `Which GPU, on ${setup.join(" and ")}?` : "Which GPU?"}</h1>
      <SearchBox text={text} />
      {found.gpus.length === 0 && (
        <p class="empty">{`No GPU with results on this hub matches “${text}”. Try its model number, or a target such as gfx1151.`}</p>
      )}
      <ul class="cards">
        {(found.gpus.length > 0 ? found.gpus : all).map((gpu) => (
          <li>
            <a href={searchLink(gpu, found)}>
              <b>{gpu.name}</b>
              <small>{`${gpu.gfx ?? gpu.kind.toUpperCase()} · ${plural(gpu.cells, "setup")}`}</small>
            </a>
          </li>
        ))}
      </ul>
    </Layout>
  );
}

/** A version goes to the check, which also knows its neighbours and the advisories. */
export function searchLink({ id }: GpuSummary, { kernel, firmware }: Search<GpuSummary>): string {
  return kernel || firmware ? link(`/gpus/${id}/check`, { kernel, firmware }) : `/gpus/${id}`;
}

export function SearchBox({ text }: { text: string }): Html {
  return (
    <search>
      <form class="search" action="/search">
        <label for="q">
          Your GPU, the output of <code>uname -r</code>, or both
        </label>
        <input
          id="q"
          name="q"
          type="search"
          value={text}
          placeholder="e.g. 8060S 6.18.5"
          maxlength={300}
          spellcheck={false}
        />
        <button type="submit">Search</button>
      </form>
    </search>
  );
}
