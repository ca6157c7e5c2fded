import { LLAMA_TABLE, RESULTS, rocminfo } from "../uploader/import/samples.ts";

const CRASH = "Memory access fault by GPU node-2 (Agent handle: 0x1) on address (nil).\n";

/** Made-up contents for the files and programs that the manual's commands name. */
export const FILES: Record<string, string> = {
  "crash.log": CRASH,
  "server.log": CRASH,
  "hub-token": "a".repeat(64),
  "bench.md": LLAMA_TABLE.replaceAll("ROCm", "CPU"),
  "all_reduce.log": RESULTS["rccl.log"],
  "rocminfo.txt": rocminfo(["AMD Instinct MI300X", "gfx942", "0x74a1", 304]),
  "results/babelstream.txt": RESULTS["babelstream.txt"],
  "bin/llama-bench": "#!/bin/sh\ncat bench.md\n",
  "bin/ollama": "#!/bin/sh\ncat >/dev/null; echo An answer.\n",
};
