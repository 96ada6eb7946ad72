// Healthy copies that no step touches. No fault, restart or switch may cause a write to one.
import { defaultTypes } from "@fedkit/federation-client";
import { override, workload } from "../samples.js";
import { agentMember, members } from "./script.js";
import { Track } from "./track.js";

export const resting = "resting";

const specs = {
  namespaces: {},
  configMaps: { template: { data: { mark: "resting" } } },
  secrets: { template: { data: { mark: btoa("resting") } } },
  services: { template: { spec: { ports: [{ port: 80 }] } } },
  deployments: {
    template: workload(resting, { replicas: 2 }),
    overrides: [override(agentMember, { path: "/spec/replicas", value: 3 })],
  },
};

export class Resting extends Track {
  /** Even one that would change nothing. */
  writes = [];

  async prepare(proxies) {
    const ref = { namespace: resting, name: resting };
    this.audit.choose(ref, members);
    await this.addHostNamespace(resting);
    for (const [type, spec] of Object.entries(specs)) {
      const subject = await this.bed.create(defaultTypes[type], ref, spec);
      await subject.propagated();
      await subject.matching(...members);
    }
    for (const member of members)
      proxies[member].writeListeners.push(({ method, path }) => {
        if (path.includes(`/namespaces/${resting}`)) this.writes.push(`${method} ${path} in ${member}`);
      });
  }
}
