// The floor: a bare client that makes the controller's writes to the members, and watches them. It keeps nothing.
import { defaultTypes, managedLabel } from "@fedkit/federation-client";
import { KubeClient } from "@fedkit/kube-client";
import { forEachIndex } from "../work.js";
import { answerCalls } from "./child.js";
import { refOf, templateOf } from "./objects.js";

let members;
let unseen = 0;
let onAllSeen;

async function follow(member, onOpen) {
  for await (const { type } of member.watch({ resourceVersion: "1", onOpen }))
    if (type !== "BOOKMARK" && --unseen === 0) onAllSeen();
}

/** Resolves once the watches have shown every write. */
async function write(verb, from, count, mark) {
  unseen = count * members.length;
  const seen = new Promise((resolve) => (onAllSeen = resolve));
  await forEachIndex(from, count, (index) => {
    const copy = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { labels: { [managedLabel]: "true" }, ...refOf(index) },
      ...templateOf(index, mark),
    };
    return Promise.all(members.map((member) => member[verb](copy)));
  });
  await seen;
}

answerCalls({
  async connect({ ca, servers }) {
    const credentials = async () => ({ ca, headers: { authorization: "Bearer simulated" } });
    members = servers.map((server) =>
      new KubeClient({ server, credentials }).resource(defaultTypes.configMaps.target),
    );
    await Promise.all(members.map((member) => new Promise((resolve) => void follow(member, resolve))));
  },
  create: (count) => write("create", 0, count, "created"),
  edit: (index, mark) => write("replace", index, 1, mark),
});
