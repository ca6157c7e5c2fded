# GPU models by PCI ID. Where one ID covers several products, the number of compute units tells them apart.
# An ID is part of a hub's URLs: never rename one.
- { id: instinct-mi210, name: Instinct MI210, pciIds: ["1002:740f"], gfx: gfx90a }
- { id: instinct-mi250x, name: Instinct MI250X, pciIds: ["1002:7408", "1002:740c"], gfx: gfx90a, computeUnits: 110 }
- { id: instinct-mi250, name: Instinct MI250, pciIds: ["1002:740c"], gfx: gfx90a, computeUnits: 104 }
- { id: instinct-mi300a, name: Instinct MI300A, pciIds: ["1002:74a0"], gfx: gfx942 }
- { id: instinct-mi300x, name: Instinct MI300X, pciIds: ["1002:74a1", "1002:74b5"], gfx: gfx942 }
- { id: instinct-mi325x, name: Instinct MI325X, pciIds: ["1002:74a5", "1002:74b9"], gfx: gfx942 }
- { id: instinct-mi350x, name: Instinct MI350X, pciIds: ["1002:75a0"], gfx: gfx950 }
- { id: instinct-mi355x, name: Instinct MI355X, pciIds: ["1002:75a3"], gfx: gfx950 }
- { id: radeon-8060s, name: Radeon 8060S, pciIds: ["1002:1586"], gfx: gfx1151, computeUnits: 40 }
- { id: radeon-8050s, name: Radeon 8050S, pciIds: ["1002:1586"], gfx: gfx1151, computeUnits: 32 }
- { id: radeon-rx-7900-xtx, name: Radeon RX 7900 XTX, pciIds: ["1002:744c"], gfx: gfx1100, computeUnits: 96 }
- { id: radeon-rx-7900-xt, name: Radeon RX 7900 XT, pciIds: ["1002:744c"], gfx: gfx1100, computeUnits: 84 }
- { id: radeon-rx-9070-xt, name: Radeon RX 9070 XT, pciIds: ["1002:7550"], gfx: gfx1201, computeUnits: 64 }
- { id: radeon-rx-9070, name: Radeon RX 9070, pciIds: ["1002:7550"], gfx: gfx1201, computeUnits: 56 }
- { id: radeon-ai-pro-r9700, name: Radeon AI PRO R9700, pciIds: ["1002:7551"], gfx: gfx1201 }
- { id: nvidia-h100-sxm, name: NVIDIA H100 80GB HBM3, pciIds: ["10de:2330"] }
- { id: nvidia-h200-sxm, name: NVIDIA H200, pciIds: ["10de:2335"] }
