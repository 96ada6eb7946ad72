import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { createServer } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { issue } from "../../test/certificates.js";
import { listen, serve, splice } from "../../test/servers.js";
import { ConnectionError, KubeClient } from "../index.js";

const authority = await issue("authority");
const impostor = await issue("authority");
const certificates = {
  good: await issue("api.test", { by: authority }),
  misnamed: await issue("api.test", { by: authority, ip: "127.0.0.9" }),
  expired: await issue("api.test", { by: authority, expired: true }),
  expiredAndMisnamed: await issue("api.test", { by: authority, expired: true, ip: "127.0.0.9" }),
  untrusted: await issue("api.test", { by: impostor }),
  expiredAndUntrusted: await issue("api.test", { by: impostor, expired: true }),
};

async function call(certificate, access) {
  const port = await listen(createHttpsServer(certificate, (_, response) => response.end("ok")));
  const credentials = () => ({ ca: authority.cert });
  return new KubeClient({ server: `127.0.0.1:${port}`, credentials, ...access }).text({ path: "/" });
}

async function accepted(access) {
  const outcomes = Object.entries(certificates).map(([name, certificate]) =>
    call(certificate, access).then(
      () => [name],
      () => [],
    ),
  );
  return (await Promise.all(outcomes)).flat();
}

const proxies = {
  http: () =>
    createHttpServer().on("connect", ({ url, headers }, client) => {
      if (headers["proxy-authorization"] !== `Basic ${btoa("me:p@ss")}`)
        return client.end("HTTP/1.1 407 No\r\n\r\n");
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      splice(client, url.split(":")[1]);
    }),
  socks5: () =>
    createServer((client) =>
      client.once("data", () => {
        client.write(Buffer.from([5, 0]));
        client.once("data", (request) => {
          client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
          splice(client, request.readUInt16BE(request.length - 2));
        });
      }),
    ),
};

describe.each(["direct", "http", "socks5"])("%s connections", (route) => {
  it.each([
    [[], ["good"]],
    [["SubjectName"], ["good", "misnamed"]],
    [["ValidityPeriod"], ["good", "expired"]],
    [
      ["SubjectName", "ValidityPeriod"],
      ["good", "misnamed", "expired", "expiredAndMisnamed"],
    ],
    [["*"], Object.keys(certificates)],
  ])("skipping %j accept only %j", async (skipTlsChecks, expected) => {
    let tunnels = 0;
    const proxy = proxies[route]?.().on("connection", () => tunnels++);
    const proxyUrl = proxy && `${route}://me:p%40ss@127.0.0.1:${await listen(proxy)}`;
    expect(await accepted({ skipTlsChecks, proxyUrl })).toEqual(expected);
    expect(tunnels).toBe(proxy ? 6 : 0);
  });
});

it("still checks trust when a check is skipped and there is no CA", async () => {
  expect(
    await accepted({ skipTlsChecks: ["SubjectName", "ValidityPeriod"], credentials: undefined }),
  ).toEqual([]);
});

it("can expect another name", async () => {
  expect(await call(certificates.misnamed, { serverName: "api.test" })).toBe("ok");
});

it("reports a proxy's refusal", async () => {
  const proxyUrl = `http://127.0.0.1:${await listen(proxies.http())}`;
  await expect(call(certificates.good, { proxyUrl })).rejects.toThrow("the proxy answered 407");
});

it("connects anew when the client certificate changes", async () => {
  const [old, renewed] = [await issue("old", { by: authority }), await issue("renewed", { by: authority })];
  const server = createHttpsServer(
    { ...certificates.good, requestCert: true, ca: authority.cert },
    (request, response) => {
      const name = request.socket.getPeerCertificate().subject.CN;
      response.writeHead(name === "old" ? 401 : 200).end(name);
    },
  );
  const identities = [old, renewed];
  const credentials = () => ({ ca: authority.cert, ...identities.shift() });
  const client = new KubeClient({ server: `127.0.0.1:${await listen(server)}`, credentials });
  expect(await client.text({ path: "/" })).toBe("renewed");
});

it("trusts an intermediate authority when a check is skipped", async () => {
  const intermediate = await issue("intermediate", { by: authority, isAuthority: true });
  const certificate = await issue("api.test", { by: intermediate, expired: true });
  const access = { skipTlsChecks: ["ValidityPeriod"], credentials: () => ({ ca: intermediate.cert }) };
  expect(await call(certificate, access)).toBe("ok");
});

it("names the proxy when it fails, but not its password", async () => {
  const address = `127.0.0.1:${await listen(proxies.http())}`;
  const { message } = await call(certificates.good, { proxyUrl: `http://me:hunter2@${address}` }).catch(
    (error) => error,
  );
  expect(message).toContain(`through the proxy ${address}`);
  expect(message).not.toContain("hunter2");
});

it.each([
  ["me@", "me:"],
  ["me:100%@", "me:100%"],
])("logs in to a proxy with %s", async (login, expected) => {
  const proxy = await serve(({ headers }, response) => response.end(headers["proxy-authorization"]));
  const client = new KubeClient({
    server: "http://api.invalid",
    proxyUrl: proxy.replace("//", `//${login}`),
  });
  expect(await client.text({ path: "/" })).toBe(`Basic ${btoa(expected)}`);
});

it("asks a proxy for port 443 if the server's address names none", async () => {
  const targets = [];
  const proxy = createHttpServer().on("connect", ({ url }, client) => {
    targets.push(url);
    client.end("HTTP/1.1 403 No\r\n\r\n");
  });
  const proxyUrl = `http://127.0.0.1:${await listen(proxy)}`;
  const client = new KubeClient({ server: "api.invalid", proxyUrl });
  await expect(client.text({ path: "/" })).rejects.toThrow("the proxy answered 403");
  expect(targets).toEqual(["api.invalid:443"]);
});

describe("an HTTPS proxy", () => {
  async function callThrough(certificate, server) {
    const proxy = createHttpsServer(certificate, ({ url }, response) => response.end(url));
    const proxyUrl = `https://127.0.0.1:${await listen(proxy)}`;
    const credentials = () => ({ ca: authority.cert });
    return new KubeClient({ server, proxyUrl, credentials }).text({ path: "/" });
  }

  it("passes requests on to a plain-HTTP server", async () => {
    expect(await callThrough(certificates.good, "http://api.invalid")).toBe("http://api.invalid/");
  });

  it.each(["http://api.test", "https://api.test"])(
    "needs a certificate in its own name for %s",
    async (server) => {
      await expect(callThrough(certificates.misnamed, server)).rejects.toThrow("does not match certificate");
    },
  );
});

it("gives up on a proxy that hangs up", async () => {
  let tunnels = 0;
  const proxy = createHttpServer().on("connect", (_, client) => {
    tunnels++;
    client.end();
  });
  const proxyUrl = `http://127.0.0.1:${await listen(proxy)}`;
  const client = new KubeClient({ server: "api.invalid", proxyUrl });
  onTestFinished(() => client.close());
  await expect(client.text({ path: "/", timeoutMs: 2000 })).rejects.toMatchObject({ timedOut: false });
  expect(tunnels).toBe(1);
});

it("ends a stream through a proxy on closing, even after a timeout has replaced the pool", async () => {
  const server = createHttpsServer(certificates.good, ({ url }, response) => {
    if (url === "/stream") response.write("1\n");
  });
  const client = new KubeClient({
    server: `127.0.0.1:${await listen(server)}`,
    proxyUrl: `http://me:p%40ss@127.0.0.1:${await listen(proxies.http())}`,
    credentials: () => ({ ca: authority.cert }),
  });
  const lines = client.stream({ path: "/stream", timeoutMs: Infinity });
  await lines.next();
  await expect(client.text({ path: "/silent", timeoutMs: 100 })).rejects.toMatchObject({ timedOut: true });
  await client.close();
  await expect(lines.next()).rejects.toThrow(ConnectionError);
});

it("reports a proxy's refusal to pass a plain request on", async () => {
  const proxyUrl = await serve((_, response) => response.writeHead(407).end("Log in"));
  const answer = new KubeClient({ server: "http://api.invalid", proxyUrl }).text({ path: "/" });
  await expect(answer).rejects.toThrow(/through the proxy .*407/);
});
