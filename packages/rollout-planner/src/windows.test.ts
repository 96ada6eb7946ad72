import fc from "fast-check";
import { expect, it } from "vitest";
import { RolloutInputError, opensAt, planRollout, startRollout, weekdays } from "./index.js";

const opening = (now, windows, more) => {
  const atMs = opensAt({ windows: [windows].flat(), ...more }, Date.parse(now));
  return atMs === Infinity ? "never" : new Date(atMs).toISOString().replace(":00.000", "");
};
const berlin = (from, to, days) => ({ from, to, days, timeZone: "Europe/Berlin" });

it.each([
  ["inside", "2027-01-04T08:00Z", berlin("09:00", "16:00"), "2027-01-04T08:00Z"],
  ["at its end", "2027-01-04T15:00Z", berlin("09:00", "16:00"), "2027-01-05T08:00Z"],
  ["over a weekend", "2027-01-07T15:00:30Z", berlin("09:07", "16:00", ["Mon", "Thu"]), "2027-01-11T08:07Z"],
  ["after midnight", "2027-01-04T00:30Z", berlin("22:00", "02:00", ["Sun"]), "2027-01-04T00:30Z"],
  ["before its own night", "2027-01-03T00:30Z", berlin("22:00", "02:00", ["Sun"]), "2027-01-03T21:00Z"],
  ["all day", "2027-01-04T22:59Z", berlin("00:00", "24:00", ["Mon"]), "2027-01-04T22:59Z"],
  ["into summer time", "2027-03-27T16:00Z", berlin("09:00", "16:00"), "2027-03-28T07:00Z"],
  ["in an hour that is left out", "2027-03-27T16:00Z", berlin("02:30", "04:00"), "2027-03-28T01:00Z"],
  ["wholly in that hour", "2027-03-22T16:00Z", berlin("02:00", "03:00", ["Sun"]), "2027-04-04T00:00Z"],
  ["in an hour that comes twice", "2027-10-31T00:45Z", berlin("02:00", "02:30"), "2027-10-31T01:00Z"],
  ["into winter time", "2027-10-30T16:00Z", berlin("09:00", "16:00"), "2027-10-31T08:00Z"],
])("finds a window's opening %s", (_, now, window, expected) => {
  expect(opening(now, window)).toBe(expected);
});

it("takes the zone from a label, and never opens without one", () => {
  const window = { from: "09:00", to: "16:00", timeZoneLabel: "zone" };
  const zones = ["America.New_York", "Asia.Kathmandu", "EST", "Mars.Olympus", undefined];
  expect(zones.map((zone) => opening("2027-07-01T00:00Z", window, { labels: { zone } }))).toEqual([
    "2027-07-01T13:00Z",
    "2027-07-01T03:15Z",
    "never",
    "never",
    "never",
  ]);
});

it("opens at the first window that no freeze covers", () => {
  const freezes = [
    ["2027-01-06T00:00Z", "2027-01-08T10:00Z"],
    ["2027-01-01T00:00Z", "2027-01-05T20:00Z"],
  ].map((times) => ({ fromMs: Date.parse(times[0]), toMs: Date.parse(times[1]) }));
  expect(
    [[], berlin("09:00", "16:00")].map((each) => opening("2027-01-04T08:00Z", each, { freezes })),
  ).toEqual(["2027-01-05T20:00Z", "2027-01-08T10:00Z"]);
});

it("agrees with someone who watches the clock, in zones with odd changes", () => {
  const changes = [
    ["Europe/Berlin", "2027-03-28T01:00Z"],
    ["America/New_York", "2027-11-07T06:00Z"],
    ["Australia/Lord_Howe", "2027-04-03T15:00Z"],
    ["Pacific/Chatham", "2027-09-25T14:00Z"],
    ["America/Santiago", "2027-04-04T03:00Z"],
    ["America/Havana", "2027-03-14T05:00Z"],
  ];
  const stepMs = 300_000;
  const time = fc.nat(287).map((step) => new Date(step * stepMs).toISOString().slice(11, 16));
  const days = fc.subarray([...weekdays], { minLength: 5 });
  const agrees = ([timeZone, change], offset, from, to, days) => {
    fc.pre(from !== to);
    const clock = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
    const isOpen = (atMs) => {
      const [date, now] = clock.format(atMs).split(" ");
      const opened = new Date(Date.parse(date) - (now < from ? 86_400_000 : 0));
      const isInHours = from < to ? now >= from && now < to : now >= from || now < to;
      return isInHours && days.includes(opened.toUTCString().slice(0, 3));
    };
    const nowMs = Date.parse(change) + offset * stepMs;
    let seenMs = nowMs;
    while (!isOpen(seenMs)) seenMs += stepMs;
    expect(opensAt({ windows: [{ from, to, days, timeZone }] }, nowMs)).toBe(seenMs);
  };
  const offsets = fc.integer({ min: -400, max: 30 });
  fc.assert(fc.property(fc.constantFrom(...changes), offsets, time, time, days, agrees), {
    seed: 5,
    numRuns: 1000,
  });
});

it.each([
  [{ days: ["Monday"] }, "days"],
  [{ from: "9:00" }, "from"],
  [{ to: "09:00" }, "to"],
  [{ timeZone: "BST" }, "timeZone"],
  [{ timeZoneLabel: "zone" }, "timeZone"],
])("refuses the window %j", (change, field) => {
  const stages = [{ name: "a", windows: [{ ...berlin("09:00", "16:00"), ...change }] }];
  const plan = () =>
    planRollout({ strategy: { stages }, clusters: [], rollout: startRollout(undefined, 1), nowMs: 0 });
  expect(plan).toThrow(RolloutInputError);
  expect(plan).toThrow(`stages[0].windows[0].${field} must be`);
});
