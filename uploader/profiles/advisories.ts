import { Advisory, appliesTo } from "../../schema/advisory.ts";
import type { LocalSetup } from "../../schema/run.ts";
import { profileFolder } from "./load.ts";

const advisories = profileFolder("advisories", Advisory);

export function matchAdvisories(setup: LocalSetup): Advisory[] {
  return advisories().filter((advisory) => appliesTo(advisory, setup));
}
