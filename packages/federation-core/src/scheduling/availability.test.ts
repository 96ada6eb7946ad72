import { expect, it } from "vitest";
import { availabilityOf, isBraked } from "./availability.js";

const delays = { availableDelayMs: 20_000, unavailableDelayMs: 60_000 };
const invited = { "fedkit.io/agent-name": "agent" };
const agent = { ...invited, "fedkit.io/member-id": "1" };

function cluster(annotations, downSinceMinute) {
  const lastTransitionTime = new Date((downSinceMinute ?? 0) * 60_000).toISOString();
  const status = {
    conditions: [{ type: "Ready", status: downSinceMinute ? "False" : "True", lastTransitionTime }],
  };
  return availabilityOf({ metadata: { annotations }, status }, delays, 3_600_000);
}

const [direct, connected, lost] = [cluster({}), cluster(agent), cluster(agent, 50)];

it.each([
  ["all the agents are lost", [lost, direct, direct], [lost], true],
  ["they are lost, but have no share", [direct, cluster({}, 50), direct], [lost, lost], false],
  ["the only agent is lost", [lost, direct], [], false],
  ["half of the agents are lost", [lost, direct], [lost, connected, connected], false],
  ["the agents were lost at different times", [lost, direct], [cluster(agent, 10)], false],
  ["the others have never connected", [lost, direct], [cluster(invited, 50)], false],
  ["the other is drained", [lost, direct], [cluster({ ...agent, "fedkit.io/drained": "true" }, 50)], false],
])("decides on the brake when %s", (_, sharers, others, expected) => {
  expect(isBraked(sharers, () => [...sharers, ...others], false, delays)).toBe(expected);
});
