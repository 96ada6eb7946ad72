// Serves the simulated members, each on a loopback port of its own.
import { once } from "node:events";
import { createServer } from "node:https";
import { generate } from "selfsigned";
import { answerCalls } from "./child.js";
import { SimulatedMember } from "./simulated-member.js";

const members = [];
const stored = new Map();
/** By mark, when each member stored its first and its last copy. */
const times = new Map();
let awaited;

function onStored(index, mark) {
  if (!times.has(mark)) times.set(mark, []);
  (times.get(mark)[index] ??= { first: Date.now() }).last = Date.now();
  stored.set(mark, (stored.get(mark) ?? 0) + 1);
  if (awaited && awaited.mark === mark && stored.get(mark) >= awaited.count) awaited.resolve();
}

answerCalls({
  async start(count) {
    const extensions = [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }];
    const { cert, private: key } = await generate([{ name: "commonName", value: "member" }], {
      keyType: "ec",
      algorithm: "sha256",
      extensions,
    });
    const servers = [];
    while (members.length < count) {
      const member = new SimulatedMember(onStored.bind(undefined, members.length));
      const server = createServer({ cert, key, keepAliveTimeout: 90_000 }, (request, response) =>
        member.handle(request, response),
      );
      await once(server.listen(0, "127.0.0.1"), "listening");
      members.push(member);
      servers.push(`https://127.0.0.1:${server.address().port}`);
    }
    return { ca: cert, servers };
  },

  /** Resolves once that many copies with the mark have been stored. */
  arrival: (mark, count) =>
    new Promise((resolve) => {
      awaited = { mark, count, resolve };
      if (stored.get(mark) >= count) resolve();
    }),

  times: (mark) => times.get(mark),

  counts: () => ({
    writes: members.reduce((sum, { writes }) => sum + writes, 0),
    mostLists: Math.max(...members.map(({ mostLists }) => mostLists)),
  }),
});
