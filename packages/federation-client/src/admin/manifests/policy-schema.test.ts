import { policyJsonSchema } from "@fedkit/federation-core/api";
import { expect, it } from "vitest";

it("publishes the policy's schema", () =>
  expect(`${JSON.stringify(policyJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../policy.schema.json",
  ));
