// The program of `startWalledMember`. It runs in the member's network namespace, until its input ends.
import { once } from "node:events";
import { startFleet } from "@fedkit/local-clusters";
import { relay } from "./pod-sandbox.js";

const { name, port, socket } = JSON.parse(process.argv[2]);
await relay({ host: "127.0.0.1", port }, { path: socket });
const fleet = await startFleet({ clusters: [name] });
const { server, token, certificateAuthority, kubeconfigPath } = fleet.cluster(name);
console.log(JSON.stringify({ server, token, certificateAuthority, kubeconfigPath }));
await once(process.stdin.resume(), "end");
await fleet.stop();
process.exit();
