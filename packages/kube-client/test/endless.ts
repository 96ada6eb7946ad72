import { Readable, pipeline } from "node:stream";

/** Writes `next()` for as long as the client reads. Resolves when it hangs up. */
export function pour(response, next) {
  const source = new Readable({ read: () => setImmediate(() => source.push(next())) });
  return new Promise((resolve) => pipeline(source, response, resolve));
}

export const queryOf = ({ url }) => new URLSearchParams(url.split("?")[1]);

/** Serves `count` objects in pages as an API server does, writing each only when the client is ready for it. */
export function sendPage(request, response, { count, textOf, ignoresLimit = false }) {
  const query = queryOf(request);
  const start = Number(query.get("continue"));
  const end = ignoresLimit ? count : Math.min(count, start + Number(query.get("limit")));
  function* parts() {
    yield '{"items":[';
    for (let index = start; index < end; index++) yield (index > start ? "," : "") + textOf(index);
    yield `],"metadata":{"resourceVersion":"1","continue":"${end < count ? end : ""}"}}`;
  }
  pipeline(Readable.from(parts(), { objectMode: false }), response, () => {});
}

export const objectText = (name, spec = "{}", status = '{"ready":true}') =>
  `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"n","name":"${name}","resourceVersion":"2",` +
  `"managedFields":[{}]},"spec":${spec},"status":${status}}`;

export const eventText = (type, object) => `{"type":"${type}","object":${object}}\n`;
export const nested = (depth, core = "") => "[".repeat(depth) + core + "]".repeat(depth);
export const emptyMaps = (count) => `[${"{},".repeat(count - 1)}{}]`;
