import { ApiError } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { defaultTypes } from "../../index.js";
import { dryRunWrite } from "./dry-run.js";

function tryAgainst(code: number) {
  const type = defaultTypes.configMaps;
  const create = () => Promise.reject(new ApiError(code, { message: "No" }));
  const member = { resource: () => ({ type: type.target, create }) };
  const desired = { apiVersion: "v1", kind: "ConfigMap", metadata: { namespace: "shop", name: "web" } };
  return dryRunWrite(
    { member, input: { type }, step: { action: "create", desired, strategy: "Replace" } },
    {},
  );
}

it("takes a member's error for a refusal, but not a gateway's word that it can't reach the member", async () => {
  expect(await tryAgainst(500)).toMatchObject({ verdict: "refused", message: "No" });
  await expect(tryAgainst(502)).rejects.toMatchObject({ code: 502 });
});
