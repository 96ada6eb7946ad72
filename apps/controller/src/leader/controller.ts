import type { FederationClient } from "@fedkit/federation-client";
import { leaderLocks } from "@fedkit/federation-client/internal";
import {
  configName,
  orError,
  readSettings,
  type KubeFedConfig,
  type Scope,
} from "@fedkit/federation-core/api";
import { InputError, KubeError, jsonEqual, runElection, type ElectionState } from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import type { Logger } from "pino";
import type { FrontDoor } from "../gateway/front-door.js";
import { Gateway } from "../gateway/gateway.js";
import { Tunnels } from "../gateway/tunnels.js";
import { followSources } from "../host/imports/sources.js";
import { Members } from "../member/connections/members.js";
import { TypeRegistry } from "../pipelines/type-registry.js";
import { BurstDetector } from "../runtime/burst-detector.js";
import { realClock } from "../runtime/clock.js";
import type { Context } from "../runtime/context.js";
import { EventRecorder } from "../runtime/events.js";
import { HostReads } from "../runtime/host-reads.js";
import { LiveSettings } from "../runtime/live-settings.js";
import { Metrics } from "../runtime/metrics.js";
import { TaskGroup } from "../runtime/task-group.js";
import { Topic } from "../runtime/topic.js";
import { Watch } from "../runtime/watch.js";
import { Heart } from "./heart.js";
import { configSelection, keepConfigCopy, standInConfig, usableSettings } from "./kept-config.js";

interface ControllerOptions {
  federation: FederationClient;
  /** For the leader's locks, so that a renewal never waits behind work or a rate limit. Default `federation`. */
  lockClient?: FederationClient | undefined;
  /** The gateway's port, if there is a gateway. */
  door?: FrontDoor | undefined;
  log: Logger;
  /** Used in place of the host's KubeFedConfig. */
  config?: KubeFedConfig | undefined;
  /** Lets the controller run on default settings while the host has no KubeFedConfig, no copy of one and no member. */
  defaultScope?: Scope | undefined;
  watchTimeoutMs?: number | undefined;
  /** Default true. */
  failoverBrake?: boolean | undefined;
}

/** Every request has a deadline, so a reconcile this old is stuck. */
const stuckAfterMs = 10 * 60_000;
const standInRetryMs = 2000;

/** The control loops of one host. They run while this process leads. */
export class Controller {
  readonly metrics = new Metrics();
  readonly #options: ControllerOptions;
  readonly #hostReads = new HostReads();
  readonly #heart = new Heart();
  #settings: LiveSettings | undefined;
  /** The host's config that `#settings` come from. */
  #inForce: KubeFedConfig | undefined;
  readonly #configChanges = new Topic();
  #election: ElectionState | undefined;
  #isLeading = false;

  constructor(options: ControllerOptions) {
    this.#options = options;
  }

  /** Why the process should be restarted, if it should. */
  livenessProblem(): string | undefined {
    return this.metrics.longestReconcileMs > stuckAfterMs ? "A reconcile is stuck" : undefined;
  }

  /** Why it is not working, if it isn't. A standby is ready, and no member's state counts. */
  readinessProblem(): string | undefined {
    const election = this.#election;
    const { problem } = this.#hostReads;
    if (problem) return problem;
    if (!this.#settings) return "There is no usable KubeFedConfig";
    if (election?.role === "unknown") return `The leader lock can't be used: ${election.error.message}`;
    return election?.role === "standby" || this.#isLeading ? undefined : "Contending for leadership";
  }

  /** Runs until the signal aborts, whatever the host and members do. */
  run(signal: AbortSignal): Promise<void> {
    return TaskGroup.run(signal, async (tasks) => {
      const { federation, log, config, watchTimeoutMs } = this.#options;
      if (config) {
        this.#apply(tasks, config);
        return;
      }
      const configs = new Watch(
        tasks,
        { log, watchTimeoutMs },
        federation.configs,
        configSelection(federation),
      );
      this.#hostReads.require(tasks, configs);
      await configs.listed();
      configs.changes.subscribe(tasks, ({ object }) => this.#follow(tasks, object));
      const stored = () => configs.get(federation.systemRef(configName));
      if (stored()) this.#follow(tasks, stored());
      else await this.#standIn(tasks, () => stored() === undefined && !this.#settings);
    });
  }

  /** A config that vanishes or breaks leaves the last one in force. */
  #follow(tasks: TaskGroup, stored: KubeFedConfig | undefined) {
    if (stored && this.#apply(tasks, stored)) this.#inForce = stored;
    this.#configChanges.publish();
  }

  async #standIn(tasks: TaskGroup, isNeeded: () => boolean) {
    const { federation, log, defaultScope } = this.#options;
    const fields = { namespace: federation.systemNamespace };
    while (isNeeded()) {
      try {
        const config = await standInConfig(federation, defaultScope, tasks);
        if (!isNeeded()) return;
        if (config && this.#apply(tasks, config))
          log.warn(fields, 'running without a KubeFedConfig; "fedkit install" writes one');
        else log.warn(fields, 'waiting for a KubeFedConfig; "fedkit install" writes one');
        return;
      } catch (error) {
        if (!(error instanceof KubeError)) throw error;
        log.warn({ error: error.message }, "the KubeFedConfig's copy can't be read");
        await sleep(standInRetryMs, tasks);
      }
    }
  }

  /** False if the config can't be used. */
  #apply(tasks: TaskGroup, config: KubeFedConfig): boolean {
    const { log } = this.#options;
    const read = orError(InputError, () => readSettings(config));
    if (read instanceof InputError) {
      log.error({ error: read.message }, "KubeFedConfig can't be used");
      return false;
    }
    const { settings: next, warnings } = read;
    for (const warning of warnings) log.warn({ warning }, "KubeFedConfig has a problem");
    if (jsonEqual(next, this.#settings?.current)) return true;
    if (this.#settings) this.#settings.set(next);
    else {
      const settings = (this.#settings = new LiveSettings(next));
      settings.restartOn(
        tasks,
        ({ leadership }) => leadership.resourceLock,
        (electionTasks) => this.#contend(electionTasks, settings),
      );
    }
    this.metrics.deletionGuard.set(Number(next.deletionGuard !== undefined));
    // An address may be a secret that was put in the wrong place.
    const endpoints = next.endpoints?.map(({ name }) => name);
    log.info({ settings: { ...next, endpoints } }, "settings applied");
    return true;
  }

  #contend(tasks: TaskGroup, settings: LiveSettings) {
    const { federation, lockClient = federation, log } = this.#options;
    const onChange = (state: ElectionState) => {
      this.#election = state;
      if (state.role === "standby") log.info({ leader: state.leader }, "standing by");
      if (state.role === "unknown") log.warn({ error: state.error.message }, "leader lock can't be used");
    };
    const { hurry, annotationsFor } = this.#heart;
    const locks = leaderLocks(lockClient, settings.current.leadership.resourceLock, annotationsFor);
    const timing = () => settings.current.leadership;
    tasks.spawn((signal) =>
      runElection({ timing, locks, hurry, signal, onChange, lead: (term) => this.#lead(term, settings) }),
    );
  }

  /** Everything that writes runs in here, and has ended when this resolves. */
  async #lead(term: AbortSignal, settings: LiveSettings) {
    const { federation, door, log, config, watchTimeoutMs, failoverBrake = true } = this.#options;
    const { metrics } = this;
    log.info("leading");
    metrics.isLeader.set(1);
    await TaskGroup.run(term, (tasks) => {
      const context: Context = {
        federation,
        settings,
        storedSettings: config ? undefined : (options) => usableSettings(federation, options),
        log,
        metrics,
        watchTimeoutMs,
        failoverBrake,
        clock: realClock,
        events: new EventRecorder(tasks, federation.host, log, realClock),
        burst: new BurstDetector(realClock),
        hostReads: this.#hostReads,
      };
      this.#heart.lead({ tasks, context });
      keepConfigCopy({ tasks, context }, { current: () => this.#inForce, changes: this.#configChanges });
      // The scope decides what every cache selects.
      settings.restartOn(
        tasks,
        ({ scope }) => scope,
        (loopTasks) => startLoops(loopTasks, context, this.#heart, door),
      );
      this.#isLeading = true;
    });
    this.#isLeading = false;
    metrics.isLeader.set(0);
    log.info("no longer leading");
  }
}

function startLoops(tasks: TaskGroup, context: Context, heart: Heart, door: FrontDoor | undefined): void {
  context.log.info("control loops starting");
  const tunnels = new Tunnels(tasks, context.clock, door !== undefined);
  const members = new Members(tasks, context, tunnels);
  const started = members.start();
  if (door) tasks.spawn(() => started.then(() => new Gateway({ tasks, context }, door, members, tunnels)));
  tasks.spawn(() => started.then(() => followSources({ tasks, context }, members)));
  context.settings.restartOn(
    tasks,
    ({ propagation }) => propagation,
    (typeTasks) => {
      if (!context.settings.current.propagation) {
        heart.follow(typeTasks);
        return;
      }
      const types = new TypeRegistry(typeTasks, context, members);
      typeTasks.spawn(() => started.then(async () => heart.follow(typeTasks, await types.start())));
    },
  );
}
