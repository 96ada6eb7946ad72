import {
  annotationOf,
  withAnnotations,
  type AnnotationValues,
  type KubeFedCluster,
  type Scope,
} from "@fedkit/federation-core/api";
import { InputError, builtInTypes, type KubeClient, type KubeObject } from "@fedkit/kube-client";
import { textIn } from "../../../client/members/member-credential.js";
import type { AdminClient } from "../../host/admin-client.js";
import type { ChangeSet } from "../../host/changes.js";
import { chooseAccount } from "./account-choice.js";
import { isSameMember } from "./cluster-clashes.js";
import { readFormerMark } from "./former-marks.js";
import { isDisowned, type HostIdentity } from "./host-identity.js";
import { planMark, type MarkInput, type MarkPlan } from "./host-mark.js";
import type { Account } from "./member-account.js";
import { findHostAccounts } from "./member-hosts.js";

interface MarksQuery extends Pick<MarkInput, "host" | "existing" | "takeOver"> {
  member: KubeClient;
  /** The KubeFedCluster that is to be stored. */
  wanted: KubeFedCluster;
  scope: Scope;
  /** The account's name, unless another host has it. */
  usual: Account;
}

/** Where a host stands among the hosts of one member. */
interface AccountMarks extends MarkPlan, Pick<MarkInput, "choice" | "formerMark"> {
  /** For the account and the KubeFedCluster alike. */
  annotations: Pick<AnnotationValues, "hostId" | "host">;
}

/** It only reads. */
export async function readAccountMarks(federation: AdminClient, query: MarksQuery): Promise<AccountMarks> {
  const { member, host, scope, wanted } = query;
  const { secrets, signal } = federation;
  const secret = await secrets.find(federation.systemRef(wanted.spec.secretRef.name), { signal });
  const storedToken = secret && textIn(secret, "token");
  const choice = await chooseAccount(member, query.usual, { host, scope, storedToken, signal });
  const { accounts, refusal } = await findHostAccounts(member, { scope, namespace: host.namespace, signal });
  const formerMark = await readFormerMark(federation, wanted.spec.apiEndpoint);
  const atAddress = host.joined.filter((cluster) => isSameMember(cluster, wanted));
  const plan = planMark({ ...query, choice, accounts, atAddress, formerMark });
  if (refusal && !query.existing)
    plan.warnings.push(`Another host may have joined this member unnoticed: ${refusal}.`);
  const annotations = {
    hostId: annotationOf(choice.stored, "hostId") ?? host.id,
    host: plan.mark || undefined,
  };
  return { ...plan, choice, formerMark, annotations };
}

/** The host's account with its stamp and mark. Throws if another host has stamped it since it was chosen. */
export function stamped(
  account: KubeObject,
  { annotations, takeover }: AccountMarks,
  isRepeat: boolean,
): KubeObject {
  const { hostId: id, host: mark } = annotations;
  if ((annotationOf(account, "hostId") ?? id) !== id)
    throw new InputError("Another host is joining this member under the same name. Run this again.");
  return withAnnotations(account, {
    hostId: id,
    // A takeover removes the mark as its last step.
    ...(!takeover && { host: mark }),
    ...(!isRepeat && { replacedBy: undefined }),
  });
}

/** Without this annotation, a repeated `unjoin` would take another host's unstamped account for a leftover of its own. */
export async function disownNamesake(
  member: KubeClient,
  { choice: { namesake } }: AccountMarks,
  host: HostIdentity,
  changes: ChangeSet,
): Promise<void> {
  if (!namesake || annotationOf(namesake, "hostId") || isDisowned(namesake, host)) return;
  await changes.edit(member.resource(builtInTypes.serviceAccounts), namesake.metadata, (account) =>
    withAnnotations(account, { notOwnedBy: [...annotationOf(account, "notOwnedBy"), host.id] }),
  );
}
