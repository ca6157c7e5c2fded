import type { Problem } from "../../schema/api.ts";
import { type Html, Layout } from "../components/layout.tsx";
import { SearchBox } from "./search.tsx";

export function ErrorPage({ problem }: { problem: Problem }): Html {
  return (
    <Layout title={problem.title}>
      <h1>{problem.title}</h1>
      <p class="lead">{problem.detail}</p>
      <SearchBox text="" />
      <p>
        <a href="/">See the GPUs that have results</a>
      </p>
    </Layout>
  );
}
