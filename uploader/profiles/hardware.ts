import { HardwareProfiles } from "../../schema/hardware.ts";
import { profileFile } from "./load.ts";

export const hardwareProfiles = profileFile("hardware.yaml", HardwareProfiles);
