import { chmodSync, chownSync, cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { DIST, scratch, user } from "../../support/cli.ts";
import { lacking } from "../../support/require.ts";
import { dpkgStatus, makeSysroot } from "../../support/sysroot.ts";

test("its JSON has the documented fields", async () => {
  const files = {
    "proc/sys/kernel/osrelease": "6.17.9-300.fc43.x86_64",
    ...dpkgStatus({ "linux-firmware": "20251125-1" }),
  };
  const root = makeSysroot(files, [{ files: { "fw_version/mes_fw_version": "0x00000083" } }]);
  expect(await user().json(["doctor", "--sysroot", root])).toMatchObject({
    kernel: { release: "6.17.9-300.fc43.x86_64" },
    firmware: { package: "20251125-1" },
    gpus: [{ name: "Radeon 8060S", gfx: "gfx1151", pciId: "1002:1586", computeUnits: 40, firmware: { mes: "0x83" } }],
    advisories: expect.arrayContaining([
      expect.objectContaining({ id: "gfx1151-mes-0x83", title: expect.stringContaining("0x83") }),
    ]),
  });
});

test("it names what is missing on this machine, with a fix", async () => {
  const { readiness } = await user({ PATH: "/nowhere" }).json(["doctor", "--engine", join(scratch(), "none.sock")]);
  const byId = Object.fromEntries(readiness.map((check) => [check.id, check]));
  expect(byId.engine).toMatchObject({ ok: false, fix: expect.stringContaining("install podman") });
  expect(byId.compiler).toMatchObject({ ok: false, fix: expect.stringMatching(/g\+\+|gcc/) });
  expect(byId.disk.summary).toMatch(/[GM]iB free/);
});

test("a user outside the render group is told how to join it", async (context) => {
  if (process.getuid?.() !== 0) lacking(context, "root, to act as another user");
  const root = makeSysroot({ "etc/group": "root:x:0:\nrender:x:105:\n" });
  rmSync(join(root, "dev/kfd"));
  writeFileSync(join(root, "dev/kfd"), "");
  chownSync(join(root, "dev/kfd"), 0, 105);
  chmodSync(join(root, "dev/kfd"), 0o660);
  chmodSync(root, 0o755);
  // A copy, which also shows that the build runs without node_modules.
  cpSync(DIST, join(root, "dist"), { recursive: true });
  cpSync(process.execPath, join(root, "node"));
  const devices = async (gid: number) => {
    const { stdout } = await execa(join(root, "node"), ["dist/knowngood.mjs", "doctor", "--sysroot", ".", "--json"], {
      cwd: root,
      uid: 65534,
      gid,
    });
    return JSON.parse(stdout).readiness.find(({ id }) => id === "devices");
  };
  expect(await devices(65534)).toMatchObject({
    ok: false,
    fix: expect.stringContaining('sudo usermod -aG render "$USER"'),
  });
  expect(await devices(105)).toMatchObject({ ok: true });
});

test("a folder that is no system root is wrong usage", async () => {
  expect(await user().run(["doctor", "--sysroot", scratch()])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("not a system root"),
  });
});

test("a machine's text cannot steer the terminal", async () => {
  const { stdout } = await user().run([
    "doctor",
    "--sysroot",
    makeSysroot({ "proc/sys/kernel/osrelease": "6.1.0-\x1b]0;title\x07\x1b[2Jx" }),
  ]);
  expect(stdout).toContain("6.1.0-x");
});
