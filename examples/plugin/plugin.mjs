/** @type {import("knowngood/plugin").Plugin} */
export default {
  workloads: [
    {
      id: "dd",
      params: { blockKib: 64, blocks: 1000 },
      command: ({ params }) => [
        "env",
        "LC_ALL=C",
        "dd",
        "if=/dev/zero",
        "of=/dev/null",
        `bs=${params.blockKib}k`,
        `count=${params.blocks}`,
      ],
      read(lines) {
        const [, bytes, seconds] = lines.join("\n").match(/^(\d+) bytes .*copied, ([\d.e-]+) ?s/m) ?? [];
        return [{ check: "none", samples: { bandwidth_gbps: [Number(bytes) / Number(seconds) / 1e9] } }];
      },
    },
  ],
  metrics: [
    {
      name: "blocks_per_second",
      compute: ({ params, metrics }) =>
        metrics.bandwidth_gbps && params.blockKib
          ? (metrics.bandwidth_gbps * 1e9) / (Number(params.blockKib) * 1024)
          : undefined,
    },
  ],
};
