// What the two ends of a tunnel share.
import { constants, type Http2Session, type Http2Stream, type SessionOptions } from "node:http2";

/** HTTP/2's own windows of 64 KiB would make a long list crawl over a distant link. */
const streamWindowBytes = 2 ** 20;
const sessionWindowBytes = 2 ** 24;

export const sessionOptions: SessionOptions = {
  settings: { enablePush: false, initialWindowSize: streamWindowBytes },
  maxSessionMemory: 64,
  // An API server sends a header for each warning.
  maxHeaderListPairs: 1024,
};

export function widenWindow(session: Http2Session): void {
  if (!session.destroyed) session.setLocalWindowSize(sessionWindowBytes);
}

/** Unlike an orderly end, this tells the other side that the message is not whole. */
export const breakOff = (stream: Http2Stream): void => void stream.destroy(new Error("broken off"));

export const cancel = (stream: Http2Stream): void => stream.close(constants.NGHTTP2_CANCEL);
