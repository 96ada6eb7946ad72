// The words that operators share. A name is matched in lower case, with a space between its words.

/** `example.com/TLSNotReady` and `TLS_NOT_READY` both become "tls not ready". */
export function spelledOut(name: string): string {
  return name
    .slice(0, 200)
    .replace(/^[^\s/]*\.[^\s/]*\//, "")
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

const anyOf = (words: string) => `(${words.trim().split(/\s+/).join("|")})`;

const good = anyOf(`
  ready available healthy succeeded successful success synced synchronized reconciled
  accepted admitted programmed established valid validated resolved
  installed deployed applied provisioned initialized configured created connected`);

const bad = anyOf(`
  fail failed failing failure failures err error errors errored degraded unhealthy unavailable unready
  invalid misconfigured conflict conflicted rejected denied refused aborted stalled broken crashed
  unrecoverable unreachable unschedulable unsupported unable expired timeout exceeded backoff terminal blocked
  canceled cancelled orphan orphaned mismatch`);

const busy = anyOf(`
  pending progressing progress reconciling creating initializing initialising provisioning installing
  deploying starting restarting updating upgrading resizing migrating restoring recovering
  applying processing preparing configuring bootstrapping deleting terminating stopping waiting unknown`);

const fault = RegExp(
  `(?<!\\b(no|not|without) )\\b${bad}\\b|\\b(not|non) (${good}|found|running|allowed|compliant)\\b|\\btimed out\\b`,
);
const work = RegExp(`\\b${busy}\\b`);
const success = RegExp(`\\b${good}$|^resolved refs$|^no ${bad}$`);
const offer = /\b(update|updates|upgrade|upgrades|version) (available|pending)$/;
const finish = RegExp(`\\b(${good}|complete|completed|finished|done)\\b`);

/** Whether it says that something is wrong, as `SyncFailed` and `NotReady` do. */
export const namesFault = (words: string) => fault.test(words);
/** Whether it says that work goes on, as `Provisioning` does. */
export const namesWork = (words: string) => work.test(words) && !offer.test(words);
/** Whether it names something that ought to hold, as `DatabaseReady` does and `UpgradeAvailable` does not. */
export const namesSuccess = (words: string) => success.test(words) && !offer.test(words);
/** Whether it says that work is over, as `NewReplicaSetAvailable` does. */
export const namesFinish = (words: string) => finish.test(words) && !fault.test(words);
/** Whether it says that something is off on purpose, as `BackupsDisabled` does. */
export const namesChoice = (words: string) =>
  /\b(disabled|paused|suspended|hibernated|skipped|approval|not (required|needed|enabled|configured|applicable|requested))\b/.test(
    words,
  );
