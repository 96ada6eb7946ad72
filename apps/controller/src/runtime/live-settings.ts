import type { Settings } from "@fedkit/federation-core/api";
import { jsonEqual } from "@fedkit/kube-client";
import type { TaskGroup } from "./task-group.js";
import { Topic } from "./topic.js";

/** The settings in force. Read `current` at each use, or say with `onChange` which part your work depends on. */
export class LiveSettings {
  readonly #changes = new Topic<Settings>();
  #current: Settings;

  constructor(initial: Settings) {
    this.#current = initial;
  }

  get current(): Settings {
    return this.#current;
  }

  set(settings: Settings): void {
    const previous = this.#current;
    this.#current = settings;
    this.#changes.publish(previous);
  }

  onChange(tasks: TaskGroup, partOf: (settings: Settings) => unknown, listener: () => void): void {
    this.#changes.subscribe(tasks, (previous) => {
      if (!jsonEqual(partOf(previous), partOf(this.#current))) listener();
    });
  }

  /** Names each namespace whose team has come, gone or changed. */
  onTeamChange(tasks: TaskGroup, listener: (namespace: string) => void): void {
    this.#changes.subscribe(tasks, (previous) => {
      const [before, after] = [previous, this.#current].map(
        ({ teams = [] }) => new Map(teams.map((team) => [team.namespace, team])),
      );
      for (const namespace of new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])]))
        if (!jsonEqual(before?.get(namespace), after?.get(namespace))) listener(namespace);
    });
  }

  /** Runs `start` now, and again whenever that part changes, after stopping what it started before. */
  restartOn(
    tasks: TaskGroup,
    partOf: (settings: Settings) => unknown,
    start: (tasks: TaskGroup) => void,
  ): void {
    let running = tasks.child();
    this.onChange(tasks, partOf, () => {
      running.stop();
      start((running = tasks.child()));
    });
    start(running);
  }
}
