import type { Problem } from "../../schema/api.ts";
import { type Html, Layout } from "../components/layout.tsx";

export function ErrorPage({ problem }: { problem: Problem }): Html {
  return (
    <Layout title={problem.title}>
      <h1>{problem.title}</h1>
      <p class="lead">{problem.detail}</p>
      <p>
        <a href="/">See the GPUs that have results</a>
      </p>
    </Layout>
  );
}
