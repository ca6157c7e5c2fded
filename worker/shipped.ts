import { z } from "zod";
import known from "../profiles/advisories/known.yaml";
import builds from "../profiles/failures/builds.yaml";
import codeObjects from "../profiles/failures/code-objects.yaml";
import devices from "../profiles/failures/devices.yaml";
import faults from "../profiles/failures/faults.yaml";
import libraries from "../profiles/failures/libraries.yaml";
import memory from "../profiles/failures/memory.yaml";
import runner from "../profiles/failures/runner.yaml";
import surroundings from "../profiles/failures/surroundings.yaml";
import hardware from "../profiles/hardware.yaml";
import strixHalo from "../profiles/published/strix-halo.yaml";
import settings from "../profiles/settings.yaml";
import debian from "../profiles/stacks/debian.yaml";
import host from "../profiles/stacks/host.yaml";
import pytorch from "../profiles/stacks/pytorch.yaml";
import rocm from "../profiles/stacks/rocm.yaml";
import vulkan from "../profiles/stacks/vulkan.yaml";
import { Advisory } from "../schema/advisory.ts";
import { type Catalogue, KnownStack, KnownVariables } from "../schema/catalogue.ts";
import { HardwareProfiles } from "../schema/hardware.ts";
import { filePublished, Report } from "../schema/published.ts";

// A worker has no files, so each profile is imported by name. A test holds these to the folders.

export const HARDWARE = HardwareProfiles.parse(hardware);
export const ADVISORIES = Advisory.array().parse([known].flat());
export const PUBLISHED = filePublished(Report.array().parse([strixHalo].flat()), HARDWARE);

export const CATALOGUE: Catalogue = {
  stacks: KnownStack.array().parse([rocm, vulkan, pytorch, host, debian].flat()),
  variables: KnownVariables.parse(settings),
};

export const CATEGORIES = z
  .array(z.object({ category: z.string(), cause: z.string(), fixes: z.array(z.string()) }))
  .parse([builds, codeObjects, devices, faults, libraries, memory, runner, surroundings].flat());
