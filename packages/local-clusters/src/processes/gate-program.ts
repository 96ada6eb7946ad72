/**
 * An HTTP proxy that opens tunnels to loopback and refuses all else. It looks no name up, since a DNS query would leave
 * the machine too. It is text, so that it survives any bundler. Run it with `node -e`, `--port=` and `--socket=`.
 */
export const gateProgram = String.raw`
const { createServer } = require("node:http");
const { BlockList, connect, isIP } = require("node:net");
const { parseArgs } = require("node:util");

const flags = parseArgs({ options: { port: { type: "string" }, socket: { type: "string" } } }).values;
const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");
const localhost = [{ address: "127.0.0.1", family: 4 }, { address: "::1", family: 6 }];
const lookup = (name, options, done) => process.nextTick(done, null, localhost);

const isLoopback = (host) =>
  isIP(host) ? loopback.check(host, "ipv" + isIP(host)) : /^localhost\.?$/i.test(host);
const rule = "local-clusters connects only to loopback addresses and localhost";

function tunnel({ url: target }, caller, head) {
  // Go's clients report the status line and drop the body.
  const fail = (code, reason) => caller.resume().end("HTTP/1.1 " + code + " " + reason + "\r\nContent-Length: 0\r\n\r\n");
  caller.on("error", () => {});
  const [, host = "", port] = /^\[?(.*?)\]?:(\d+)$/.exec(target) ?? [];
  if (!isLoopback(host) || port > 65535) return fail(403, rule + ", not to " + target);

  const callee = connect({ host, port, lookup, autoSelectFamily: true, noDelay: true });
  const failToConnect = (error) => fail(502, (error.errors?.[0] ?? error).message);
  caller.once("close", () => callee.destroy());
  callee.once("error", failToConnect).once("connect", () => {
    callee.off("error", failToConnect).on("error", () => caller.destroy());
    caller.write("HTTP/1.1 200 OK\r\n\r\n");
    callee.write(head);
    caller.pipe(callee).pipe(caller);
  });
}

// Go sends no plain request for loopback to a proxy. Such a request names its Host header, and not its target.
const refuse = (request, response) => response.writeHead(502).end(rule + "\n");
const listen = (...where) => createServer(refuse).on("connect", tunnel).listen(...where);
listen(flags.socket, () => listen(Number(flags.port), "127.0.0.1"));
`;
