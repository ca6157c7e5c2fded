import { type Failed, failedWith, type Skipped, skipped } from "../../diagnose/failure.ts";
import { type Build, findMissingBuilds, planBuilds } from "../../execute/builds.ts";
import { type Engine, ImageFailure, type Print } from "../../execute/engine.ts";
import { isLocalName } from "../../execute/image-names.ts";
import { within } from "../../io/within.ts";
import type { Case } from "../../plan/case.ts";
import { isNightly, takesNewest } from "../../plan/nightly-index.ts";
import { askedDay } from "../../plan/scope.ts";
import { layersFor } from "../../plan/stack.ts";
import { type Session, withLog } from "../session/session.ts";
import { lacksDay, pinBuild, readHeldDays } from "./nightly.ts";

/** A build may compile a large program on a slow machine, but not for ever. */
export const BUILD_SECONDS = 4 * 3600;

/** How Podman and Docker tell of a step that ended by SIGABRT, SIGBUS, SIGKILL or SIGSEGV. */
const DIED_OF_SIGNAL = /(exit status|non-zero code:|exit code:) 13[4579]\b/;

export type ImageNeed = Pick<Case, "stack" | "gfx" | "day" | "isDayExact"> & {
  workload: Pick<Case["workload"], "tool">;
};
export type BuildFailed = Failed & { log: string };

export function buildsFor({ stack, workload, gfx, day }: ImageNeed): Build[] {
  return planBuilds(layersFor(stack, workload.tool), { date: day, ...(gfx && { gfx }) });
}

/** The image that a case runs in. Null on the host. */
export function imageFor(need: ImageNeed): string | null {
  return need.stack.image ?? buildsFor(need).at(-1)?.tag ?? null;
}

/** An engine looks for a registry on localhost too. Where none answers, the image is missing and the network is fine. */
export function explainFailedPull(image: string, failed: BuildFailed): BuildFailed {
  if (!isLocalName(image) || !["network", "build-failed"].includes(failed.failure.category)) return failed;
  const message = `${image} is not on this machine. Check its tag, or build it.`;
  return { ...failedWith({ stage: "build", category: "build-image-missing", message }), log: failed.log };
}

/** Builds or pulls images on demand. One that failed is not tried again for the next stack that needs it. */
export class ImageMaker {
  private readonly failures = new Map<string, BuildFailed>();
  /** Nightly images that hold another day than they are named after, and are used all the same. */
  private readonly carried = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly engine: Engine,
  ) {}

  /** Gives nothing once the image is there, or else why it is not. */
  async ensure(need: ImageNeed): Promise<BuildFailed | Skipped | undefined> {
    const { images, kind } = this.engine;
    const { image } = need.stack;
    if (image) {
      if (await images.inspect(image)) return undefined;
      const failed = await this.make(image, `pulling ${image}`, (print, signal) => images.pull(image, print, signal));
      return failed && explainFailedPull(image, failed);
    }
    const buildImage = images.build;
    const builds = await this.listBuilds(need);
    if ("failure" in builds) return builds;
    for (const build of builds) {
      if (!buildImage) {
        const note = `${kind} cannot build images. Build this one elsewhere, and copy it with knowngood images save and load.`;
        return skipped("no-engine", note);
      }
      const attempt = (): Promise<BuildFailed | undefined> =>
        this.make(build.tag, `building ${build.tag}`, (print, signal) => buildImage(build, print, signal));
      const failed = await this.retryCrash(build.tag, attempt);
      if (!failed) continue;
      // pip lacked a package of that day which the index's pages did not show. That says nothing of the stack.
      if (!build.isPinned || failed.failure.category !== "build-package") return failed;
      const message = `The nightly of ${need.day} cannot be installed. ${failed.failure.message}`;
      return { ...lacksDay(message), log: failed.log };
    }
    return undefined;
  }

  /** The day that the probe must find in an image that `ensure` has made, if there is one. */
  dayToExpect(need: ImageNeed): string | undefined {
    return need.isDayExact && isNightly(need.stack) && !this.carried.has(imageFor(need) ?? "") ? need.day : undefined;
  }

  /** The builds to do. A nightly's day is looked up before the first of them, so that a missing one costs no download. */
  private async listBuilds(need: ImageNeed): Promise<(Build & { isPinned?: boolean })[] | BuildFailed> {
    const { session, engine } = this;
    const exists = (tag: string): Promise<unknown> => engine.images.inspect(tag);
    const all = buildsFor(need);
    const missing = await findMissingBuilds(all, exists);
    const at = need.isDayExact ? layersFor(need.stack, need.workload.tool).findIndex(takesNewest) : -1;
    const dated = all[at];
    if (!dated) return missing;

    const present = missing.includes(dated) ? undefined : all.at(-missing.length - 1);
    const held = present ? await readHeldDays(session, present.tag, dated) : [];
    if (present ? held.every((day) => day === need.day) : !engine.images.build) return missing;

    session.progress.step(`looking up the nightly of ${need.day}`);
    const pinned = engine.images.build && (await pinBuild(dated, need.stack, need.day, session.stop.signal));
    if (pinned && !("failure" in pinned)) {
      const before = await findMissingBuilds(all.slice(0, at), exists);
      return [...before, { ...pinned, isPinned: true }, ...all.slice(at + 1)];
    }
    // On a machine that was given its image, KNOWNGOOD_NIGHTLY names the day on which that was built.
    const isOffline = !pinned || pinned.failure.category === "network";
    if (present && isOffline && askedDay() === need.day) {
      session.progress.end(
        `The image of ${need.day} holds the nightly of ${held.join(" and ")}, and cannot be built anew here. Its results get the day that it holds.`,
      );
      this.carried.add(imageFor(need) ?? "");
      return missing;
    }
    const failed = pinned || lacksDay(`The image holds the nightly of ${held.join(" and ")}, and not of ${need.day}.`);
    return withLog(session, `image-${dated.tag}`, {}, async (log) => {
      log.remark(failed.failure.message ?? "");
      return { ...failed, log: log.name };
    });
  }

  /** An installer or a compiler can crash under load, and then build the same thing well. */
  private async retryCrash(
    tag: string,
    attempt: () => Promise<BuildFailed | undefined>,
  ): Promise<BuildFailed | undefined> {
    const isFirst = !this.failures.has(tag);
    const failed = await attempt();
    if (!isFirst || failed?.failure.category !== "build-crashed") return failed;
    this.failures.delete(tag);
    return attempt();
  }

  private async make(
    name: string,
    step: string,
    work: (print: Print, signal: AbortSignal) => Promise<void>,
  ): Promise<BuildFailed | undefined> {
    if (this.failures.has(name)) return this.failures.get(name);
    const { session } = this;
    session.progress.step(step);
    const connection = new AbortController();
    const failed = await withLog(session, `image-${name}`, {}, async (log) => {
      try {
        const working = work((text) => log.output("stdout", Buffer.from(text)), connection.signal);
        if (await within(working, BUILD_SECONDS, session.stop.signal)) return undefined;
        session.stop.signal.throwIfAborted();
        return {
          ...failedWith({ stage: "build", category: "timeout", message: `Stopped after ${BUILD_SECONDS} s.` }),
          log: log.name,
        };
      } catch (error) {
        if (!(error instanceof ImageFailure)) throw error;
        log.flush();
        const { category, signature, line } = log.classifier.diagnose({ failed: true, stage: "build" });
        const failure =
          DIED_OF_SIGNAL.test(error.message) && ["crash", "build-failed", "unknown"].includes(category)
            ? {
                category: "build-crashed",
                message: `A step of the build was ended by a signal: ${error.message.slice(-200)}`,
              }
            : { category, signature: signature ?? undefined, message: line ?? error.message.slice(0, 400) };
        return { ...failedWith({ stage: "build", ...failure }), log: log.name };
      } finally {
        connection.abort();
      }
    });
    if (!failed) return undefined;
    // An engine that shuts down kills its builds. That must stop the run: a resumed run does not retry a failed build.
    await this.engine.assertAnswers();
    this.failures.set(name, failed);
    return failed;
  }
}
