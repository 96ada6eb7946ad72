import { ageMsOf, isDue } from "@fedkit/federation-client/internal";
import { KubeError, isConflict } from "@fedkit/kube-client";
import { repeat } from "@fedkit/wait-utils";
import type { Context } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { MemberConnection } from "./member-connection.js";

/** Replaces a member's short-lived token whenever it is due. It runs while the member is not ready, too. */
export function renewTokens(
  tasks: TaskGroup,
  { settings, log, clock }: Context,
  connection: Pick<MemberConnection, "credential" | "renewToken" | "renewalProblem">,
): void {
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
    try {
      if (isDue(token, now.dateMs - issued.dateMs) || isDue(token, now.steadyMs - issued.steadyMs)) {
        // The member's clock may differ from ours, so a token that we asked for is timed from then.
        issued = { token: await connection.renewToken(), ...now };
        log.info("token renewed");
      }
      connection.renewalProblem = undefined;
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      if (isConflict(error) || connection.renewalProblem === error.message) return;
      connection.renewalProblem = error.message;
      log.warn({ error: error.message }, "token was not renewed");
    }
  }
  tasks.spawn((signal) =>
    repeat(renewIfDue, { periodMs: () => settings.current.health.periodMs, signal, clock }),
  );
}
