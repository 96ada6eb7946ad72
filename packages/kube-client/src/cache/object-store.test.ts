import fc from "fast-check";
import { expect, it } from "vitest";
import { ObjectStore } from "./object-store.js";

const at = (version, name = "a") => ({ metadata: { name, uid: name, resourceVersion: String(version) } });

it("never goes back in time, and ends as the server does, however answers and events interleave", () => {
  const step = fc.record({
    deleted: fc.boolean(),
    ours: fc.boolean(),
    events: fc.nat(2),
    answers: fc.nat(2),
  });
  const property = fc.property(fc.array(step), (steps) => {
    const seen = [];
    const store = new ObjectStore(
      ({ object }) => object && seen.push(Number(object.metadata.resourceVersion)),
    );
    store.applyList(new Map(), "0");
    const [events, answers] = [[], []];
    for (const [index, { deleted, ours, ...arriving }] of steps.entries()) {
      events.push(() => store.applyEvent(at(index + 1), { deleted }));
      if (ours && !deleted) answers.push(() => store.applyWrite(at(index + 1)));
      [...answers.splice(0, arriving.answers), ...events.splice(0, arriving.events)].forEach((arrive) =>
        arrive(),
      );
    }
    [...events, ...answers].forEach((arrive) => arrive());
    expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
    expect(store.objects.get("a")).toEqual(steps.at(-1)?.deleted === false ? at(steps.length) : undefined);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

it("keeps a write made during a list, but not one from before storage was restored", () => {
  const store = new ObjectStore();
  store.applyList(new Map(), "90");
  store.applyWrite(at(99, "before"));
  store.beginList();
  store.applyWrite(at(100, "during"));
  store.applyList(new Map(), "10");
  expect([...store.objects.keys()]).toEqual(["during"]);
});

it("gives a removed object's last state only if the watch reported it", () => {
  const changes = [];
  const store = new ObjectStore((change) => changes.push(change));
  store.applyEvent(at(1, "watched"), { deleted: false });
  store.applyEvent(at(2, "missed"), { deleted: false });
  store.applyEvent(at(3, "watched"), { deleted: true });
  store.applyList(new Map(), "4");
  expect(changes.slice(2)).toEqual([
    { key: "watched", previous: at(1, "watched"), lastState: at(3, "watched") },
    { key: "missed", previous: at(2, "missed") },
  ]);
});
