import { ensureTeamBinding, isForbidden } from "@fedkit/federation-client/internal";
import { userNameOf, type Writer } from "@fedkit/federation-core/placement";
import { jsonEqual, type KubeClient } from "@fedkit/kube-client";
import type { TaskGroup } from "../../runtime/task-group.js";

interface Binding {
  writer: Writer;
  ensured: Promise<void>;
  isDoubted?: boolean;
}

/** The clients that write as teams' accounts in one member. A team's RoleBinding is put right before its first write. */
export class TeamClients {
  readonly #client: KubeClient;
  readonly #tasks: TaskGroup;
  readonly #bindings = new Map<string, Binding>();

  constructor(tasks: TaskGroup, client: KubeClient) {
    this.#client = client;
    this.#tasks = tasks;
  }

  async clientFor(writer: Writer): Promise<Pick<KubeClient, "resource">> {
    const known = this.#bindings.get(writer.namespace);
    const isCurrent = known && !known.isDoubted && jsonEqual(known.writer, writer);
    const binding = isCurrent ? known : { writer, ensured: this.#ensure(writer, known) };
    this.#bindings.set(writer.namespace, binding);
    await binding.ensured.catch((error: unknown) => {
      binding.isDoubted = true;
      throw error;
    });
    return this.#client.as(userNameOf(writer));
  }

  /** After a refusal, the binding may have gone, as it does with its namespace. */
  doubt({ namespace }: Writer): void {
    const binding = this.#bindings.get(namespace);
    if (binding) binding.isDoubted = true;
  }

  async #ensure(writer: Writer, earlier: Binding | undefined) {
    await earlier?.ensured.catch(() => undefined);
    await ensureTeamBinding(this.#client, writer, this.#tasks).catch((error: unknown) => {
      // A controller that may not see bindings has made none.
      if (writer.clusterRole || !isForbidden(error)) throw error;
    });
  }
}
