import { randomBytes } from "node:crypto";
import { FederationClient } from "@fedkit/federation-client";
import { builtInTypes } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated({ members: ["b"], agents: ["b"] });

it("an agent passes long lists on whole", async () => {
  // Random text stays large when the API server compresses it.
  const texts = Array.from({ length: 40 }, () => randomBytes(3 * 2 ** 17).toString("base64"));
  const [namespace, labels] = ["default", { large: "yes" }];
  for (const [index, text] of texts.entries())
    await bed.clients.b
      .resource(builtInTypes.configMaps)
      .create({ metadata: { namespace, name: `large-${index + 10}`, labels }, data: { text } });

  // The testbed's own client would reach the member directly.
  const configMaps = (await new FederationClient(bed.host).member("b")).resource(builtInTypes.configMaps);
  const lists = await Promise.all([1, 2].map(() => configMaps.list({ namespace, labelSelector: "large" })));

  for (const list of lists)
    expect(list.map(({ data }, i) => data.text === texts[i])).toEqual(texts.map(() => true));
});
