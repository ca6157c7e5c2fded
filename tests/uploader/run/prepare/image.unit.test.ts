import { expect, test } from "vitest";
import { failedWith } from "../../../../uploader/diagnose/failure.ts";
import { explainFailedPull } from "../../../../uploader/run/prepare/image.ts";

test.for([
  ["localhost/me/toolbox:v7", "network", "build-image-missing"],
  ["localhost/me/toolbox:v7", "build-failed", "build-image-missing"],
  ["localhost/me/toolbox:v7", "disk-full", "disk-full"],
  ["localhost:5000/toolbox:v7", "network", "network"],
  ["rocm/pytorch:latest", "network", "network"],
])("a pull of %s that fails as %s is reported as %s", ([image, category, reported]) => {
  const failed = { ...failedWith({ stage: "build", category, message: "connection refused" }), log: "image.log" };
  expect(explainFailedPull(image, failed)).toMatchObject({
    status: "error",
    failure: { category: reported },
    log: "image.log",
  });
});
