// What a release talks to, on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { poll } from "@fedkit/wait-utils";
import { generate } from "selfsigned";
import { findOciRegistry } from "./debian.js";
import { newFolder } from "./workspace.js";

export const ociLogin = { user: "maintainer", password: "rehearsal" };
const bcryptOfPassword = "$2b$04$abcdefghijklmnopqrstuuu6skM0oRhODWPfk60N1wgk7QAlm4prm";

/** A real OCI registry, with TLS and a login. */
export async function startOciRegistry() {
  const folder = await newFolder();
  const [certificate, key, path, config] = ["tls.crt", "tls.key", "htpasswd", "config.yaml"].map((name) =>
    join(folder, name),
  );
  const extensions = [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }];
  const pems = await generate([{ name: "commonName", value: "registry" }], {
    algorithm: "sha256",
    extensions,
  });
  await writeFile(certificate, pems.cert);
  await writeFile(key, pems.private);
  await writeFile(path, `${ociLogin.user}:${bcryptOfPassword}\n`);
  const settings = {
    version: "0.1",
    storage: { filesystem: { rootdirectory: join(folder, "data") } },
    http: { addr: "127.0.0.1:0", tls: { certificate, key } },
    auth: { htpasswd: { realm: "rehearsal", path } },
  };
  await writeFile(config, JSON.stringify(settings));

  const env = { ...process.env, OTEL_TRACES_EXPORTER: "none" };
  const server = spawn(await findOciRegistry(), ["serve", config], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const [, host] = await poll(() => /listening on (127\.0\.0\.1:\d+)/.exec(log), { describe: () => log });
  const uploads = () => log.match(/method=(PUT|POST|PATCH)/g)?.length ?? 0;
  return { host, certificate, uploads, stop: () => server.kill() };
}

/**
 * npm's side of trusted publishing, and GitHub's endpoint for identity tokens. An identity buys a token for one package,
 * if that package exists. A person's token publishes anything.
 */
export async function startNpmRegistry() {
  const packuments = new Map();
  const state = { published: [], failing: undefined, personalToken: "personal" };

  async function answer(request) {
    const path = decodeURIComponent(new URL(request.url, url).pathname);
    const token = request.headers.authorization?.replace("Bearer ", "");
    if (path === "/identity") return token === "job" ? [200, { value: "identity" }] : [401, {}];
    const [name] = /@fedkit\/[\w-]+$/.exec(path) ?? [];
    const known = packuments.get(name);
    if (path.startsWith("/-/npm/v1/oidc/token/exchange/"))
      return known && token === "identity" ? [201, { token: `for ${name}` }] : [404, {}];
    if (request.method === "GET") return known ? [200, known] : [404, {}];

    const { versions, "dist-tags": tags, access } = await json(request);
    const [manifest] = Object.values(versions);
    const isTrusted = token === `for ${name}`;
    const isAllowed = (isTrusted || token === state.personalToken) && access === "public";
    if (!isAllowed || name === state.failing || known?.versions[manifest.version]) return [403, {}];
    packuments.set(name, { name, "dist-tags": tags, versions: { ...known?.versions, ...versions } });
    state.published.push({ ...manifest, isTrusted });
    return [200, {}];
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  const jobEnv = { ACTIONS_ID_TOKEN_REQUEST_URL: `${url}identity`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: "job" };
  return Object.assign(state, { url, jobEnv, stop: () => server.close() });
}
