const CRASH = "Memory access fault by GPU node-2 (Agent handle: 0x1) on address (nil).\n";

/** Made-up contents for the files that the manual's commands name. */
export const FILES: Record<string, string> = { "crash.log": CRASH, "server.log": CRASH };
