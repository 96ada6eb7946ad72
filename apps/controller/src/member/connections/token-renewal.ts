import { ageMsOf, isDue } from "@fedkit/federation-client/internal";
import { isConflict, type KubeError } from "@fedkit/kube-client";
import type { LoopParts } from "../../runtime/context.js";
import { startPeriodic } from "../../runtime/periodic.js";
import type { MemberConnection } from "./member-connection.js";

/** Replaces a member's short-lived token whenever it is due. It runs while the member is not ready, too. */
export function renewTokens(
  { tasks, context }: LoopParts,
  connection: Pick<MemberConnection, "credential" | "renewToken" | "renewalProblem">,
): void {
  const { log, clock } = context;
  /**
   * When the token was issued, by both of our clocks. The date can jump, and the steady clock stops while the machine
   * sleeps, so the token is due as soon as either says so.
   */
  let issued: { token: string; dateMs: number; steadyMs: number } | undefined;
  const timeBefore = (ageMs: number) => ({ dateMs: clock.date() - ageMs, steadyMs: clock.now() - ageMs });

  async function renewIfDue() {
    const { credential } = connection;
    if (credential?.kind !== "Token" || !credential.ttlMs) return;
    const { token } = credential;
    if (issued?.token !== token) issued = { token, ...timeBefore(ageMsOf(token, clock.date())) };
    const now = timeBefore(0);
    if (isDue(token, now.dateMs - issued.dateMs) || isDue(token, now.steadyMs - issued.steadyMs)) {
      // The member's clock may differ from ours, so a token that we asked for is timed from then.
      issued = { token: await connection.renewToken(), ...now };
      log.info("token renewed");
    }
    connection.renewalProblem = undefined;
  }

  function onFailure(error: KubeError) {
    if (isConflict(error) || connection.renewalProblem === error.message) return;
    connection.renewalProblem = error.message;
    log.warn({ error: error.message }, "token was not renewed");
  }
  startPeriodic(tasks, context, { run: renewIfDue, onFailure });
}
