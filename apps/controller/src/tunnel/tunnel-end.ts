import type { Http2Session } from "node:http2";
import type { Socket } from "node:net";

const answerWithinMs = 10_000;

/**
 * One end of a tunnel. Its life is the socket's, since a session that is destroyed in the middle of a write waits for
 * that write. On a dead link, it then neither closes nor lets the socket go.
 */
export class TunnelEnd<Session extends Http2Session = Http2Session> {
  readonly session: Session;
  /** Resolves once the connection is over, with the cause if one is known. */
  readonly ended: Promise<string | undefined>;
  readonly #socket: Socket;
  #cause: string | undefined;
  #isChecking = false;

  constructor(socket: Socket, session: Session) {
    this.session = session;
    this.#socket = socket;
    const noteCause = ({ message }: Error) => (this.#cause ??= message);
    session.on("error", noteCause);
    socket.on("error", noteCause);
    this.ended = new Promise((resolve) => socket.once("close", () => resolve(this.#cause)));
  }

  get isOpen(): boolean {
    return !this.session.closed && !this.session.destroyed;
  }

  hangUp(cause?: string): void {
    this.#cause ??= cause;
    this.session.destroy();
    this.#socket.destroy();
  }

  /** Hangs up if the link has gone silent. One whose answer is only stuck behind other data still receives something. */
  checkAlive(): void {
    if (this.#isChecking) return;
    this.#isChecking = true;
    const before = this.#socket.bytesRead;
    const timer = setTimeout(() => {
      this.#isChecking = false;
      if (this.#socket.bytesRead === before) this.hangUp("it has gone silent");
    }, answerWithinMs).unref();
    if (!this.isOpen) return;
    this.session.ping((error) => {
      if (error) return;
      clearTimeout(timer);
      this.#isChecking = false;
    });
  }
}
