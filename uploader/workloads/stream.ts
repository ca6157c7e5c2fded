import { z } from "zod";
import { protocolReader, toProtocolArguments } from "./protocol.ts";
import type { Workload } from "./workload.ts";

export const stream: Workload = {
  id: "stream",
  version: 1,
  summary: "Memory bandwidth by copy, scale, add, triad and dot, with every element checked",
  tool: "compiler",
  backends: ["cpu", "hip", "cuda"],
  native: { source: "stream/stream.hip" },
  params: {
    arrayMib: z.union([z.literal("auto"), z.int().min(1).max(32_768)], "expected auto, or 1 to 32768"),
    maxSeconds: z.number().positive().max(600),
  },
  options: {},
  vocabulary: ["auto", "copy", "scale", "add", "triad", "dot", "fp64"],
  metrics: ["bandwidth_gbps"],
  phases: {
    check: [{ params: { arrayMib: "auto", maxSeconds: 0.5 }, timeoutSeconds: 300, expectedSeconds: 20 }],
    performance: [{ params: { arrayMib: "auto", maxSeconds: 15 }, timeoutSeconds: 600, expectedSeconds: 40 }],
  },
  command: ({ binary, params }) => [binary, ...toProtocolArguments(params)],
  reader: protocolReader,
};
