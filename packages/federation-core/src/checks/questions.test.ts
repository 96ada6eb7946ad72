import { resultOf } from "@fedkit/rollout-planner";
import { describe, expect, it } from "vitest";
import { readStrategy } from "../apps/progress/strategy.js";
import { finishedRun } from "./check-run.js";
import { shown } from "./findings.js";
import { httpQuestion, prometheusQuestion } from "./questions.js";

const cluster = { name: "eu-1", annotations: { site: "a/b?c=d&e #" } };
const summaryOf = (check, { outcome, value = "-", message = "" }) =>
  `${resultOf(check, outcome)} ${value} ${message}`.trim();

describe("a Prometheus check", () => {
  const check = {
    prometheus: { endpoint: "metrics", query: 'up{c="${fedkit.cluster.name}"} + 1' },
    min: 0,
    max: 0.01,
  };
  const { path, read } = prometheusQuestion(check, cluster);
  const success = (resultType, result, more) => ({
    status: "success",
    data: { resultType, result },
    ...more,
  });
  const seriesOf = (...values) =>
    values.map((value, index) => ({ metric: { n: `${index}` }, value: [1, value] }));
  const vector = (...values) => success("vector", seriesOf(...values));
  const good = (more) => ({ ...vector("0"), ...more });
  const error = (text) => ({ status: "error", errorType: "any", error: text });

  it("sends its query in the URL", () => {
    expect(new URL(path, "http://127.0.0.1").searchParams.get("query")).toBe('up{c="eu-1"} + 1');
  });

  it.each([
    [vector("0.01"), "Good 0.01"],
    [vector("0.004", "0.0099123456", "0.005"), "Good 0.009912"],
    [success("scalar", [1, "0"]), "Good 0"],
    [good({ infos: ["x"], warnings: ["PromQL info: might not be a counter"] }), "Good 0"],
    [vector("0.52"), "Bad 0.52 0.52 is above the max of 0.01"],
    [vector("0.0100001"), "Bad 0.0100001 0.0100001 is above the max of 0.01"],
    [vector("-1"), "Bad -1 -1 is below the min of 0"],
    [vector("+Inf"), "Bad Infinity Infinity is above the max of 0.01"],
    [vector("NaN", "1", "2", "0"), 'Bad 2 2 is above the max of 0.01, in the series {n="2"}'],
    [vector("0", "NaN"), 'Unknown NaN The query gave NaN, in the series {n="1"}'],
    [vector(""), "Unknown NaN The query gave NaN"],
    [success("vector", [{ metric: {}, histogram: [1, {}] }]), "Unknown NaN The query gave NaN"],
    [vector(), "Unknown - The query gave no data"],
    [success("matrix", []), "Unknown - The query gave a matrix, and must give a scalar or an instant vector"],
    [
      good({ warnings: ["10.0.0.1 is down"] }),
      "Unknown - The result may be partial, since Prometheus warns of it",
    ],
    [good({ isPartial: true }), "Unknown - The result may be partial, since Prometheus warns of it"],
    [good({ warnings: ["PromQL warning: no le"] }), "Unknown - PromQL warning: no le"],
    [{ secret: "page" }, "Unknown - The endpoint did not answer as Prometheus does"],
    [error("parse error"), "Unknown - Prometheus refused the query: parse error", 400],
    [error("10.0.0.1 is down"), "Unknown - The endpoint answered with the status 503", 503],
    [vector("0"), "Unknown - The endpoint answered with the status 302", 302],
  ])("reads %j", (body, summary, status = 200) => {
    expect(summaryOf(check, read({ status, text: JSON.stringify(body) }))).toBe(summary);
  });

  it("shows nothing of a reply that is not JSON", () => {
    expect(read({ status: 200, text: "<secret>" }).message).toBe(
      "The endpoint did not answer as Prometheus does",
    );
  });
});

describe("an HTTP check", () => {
  const questionFor = (http) => httpQuestion({ http: { endpoint: "shop", ...http } }, cluster);

  it("escapes variables in the path and the query string", () => {
    const site = "${fedkit.cluster.annotations.site}";
    expect(questionFor({ path: `/${site}?q=${site}` }).path).toBe(
      "/a%2Fb%3Fc%3Dd%26e%20%23?q=a%2Fb%3Fc%3Dd%26e%20%23",
    );
  });

  it.each([
    [{}, 204, "Good 204"],
    [{}, 301, "Bad 301 The endpoint answered with the status 301, and not 2xx"],
    [{ status: 401 }, 401, "Good 401"],
    [{ status: 401 }, 200, "Bad 200 The endpoint answered with the status 200, and not 401"],
    [{ contains: "from ${fedkit.cluster.name}" }, 200, "Good 200"],
    [{ contains: "from" }, 500, "Bad 500 The endpoint answered with the status 500, and not 2xx"],
    [{ contains: "bye" }, 200, 'Bad 200 The answer does not contain "bye"'],
  ])("with %j reads the status %d", (http, status, summary) => {
    expect(summaryOf({}, questionFor(http).read({ status, text: "hello from eu-1" }))).toBe(summary);
  });

  it.each(["../admin", "/a/%2e%2e/b", "//elsewhere/a", "http://elsewhere"])(
    "can't have the path %s",
    (path) => {
      const stages = [
        { name: "all", clusterSelector: {}, checks: [{ name: "a", http: { endpoint: "shop", path } }] },
      ];
      expect(() => readStrategy({ spec: { rollout: { stages } } })).toThrow(
        "http.path: must be a path below",
      );
    },
  );
});

it("keeps a message short and on one line", () => {
  expect(shown({ message: "one\r\n\x1btwo." }).message).toBe("one two");
  expect(shown({ message: "😀".repeat(1000) }).message).toMatch(/^(😀){199}…$/u);
});

it("counts every measurement of a run, and lists the worst that fit", () => {
  const found = Array.from({ length: 100 }, (_, index) => ({
    check: { name: "errors" },
    stage: "all",
    cluster: `m${index}`,
    finding: { outcome: index < 99, query: "x".repeat(4096) },
  }));
  const { measured, good, results } = finishedRun("id", found);
  expect([measured, good, results.length, results[0].cluster]).toEqual([100, 99, 31, "m99"]);
});
