import { expect, it } from "vitest";
import { serve } from "../../test/servers.js";
import { discover, findResource } from "../index.js";

async function discovered(documents) {
  const server = await serve(({ url }, response) => response.end(JSON.stringify(documents[url])));
  return discover({ server });
}

it("takes null for any list or optional field", async () => {
  const widgets = { name: "widgets", kind: "Widget", singularName: null, verbs: null, shortNames: null };
  const discovery = await discovered({
    "/api/v1": { resources: null },
    "/apis": {
      groups: [
        { name: "empty.test", versions: null, preferredVersion: { version: "" } },
        { name: "shop.test", versions: [{ version: "v1" }], preferredVersion: null },
      ],
    },
    "/apis/shop.test/v1": { resources: [widgets] },
  });
  expect(discovery.failures).toEqual([]);
  expect(findResource(discovery, "widget")).toMatchObject({ verbs: [], shortNames: [], namespaced: false });
  expect(await discovered({ "/api/v1": {}, "/apis": { groups: null } })).toEqual({
    resources: [],
    failures: [],
  });
});
