import { renewalTimeOf } from "@fedkit/federation-client/internal";
import { KubeError, isConflict } from "@fedkit/kube-client";
import { repeat } from "@fedkit/wait-utils";
import type { Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";
import type { MemberConnection } from "./member-connection.js";

/** Replaces a member's short-lived token whenever it is due. It runs while the member is not ready, too. */
export function renewTokens(
  tasks: TaskGroup,
  { settings, log, clock }: Context,
  connection: Pick<MemberConnection, "credential" | "renewToken" | "renewalProblem">,
): void {
  /** The member's clock may differ from ours, so a token that we asked for is timed from then. */
  let ours: { token: string; issuedAtMs: number } | undefined;

  async function renewIfDue() {
    const { credential } = connection;
    if (credential?.kind !== "Token" || !credential.ttlMs) return;
    const { token } = credential;
    const nowMs = clock.date();
    try {
      if (nowMs >= renewalTimeOf(token, ours?.token === token ? ours.issuedAtMs : undefined)) {
        ours = { token: await connection.renewToken(), issuedAtMs: nowMs };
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
