/** Something that happens once, and that can be awaited before or after it has. */
export class Latch {
  #resolve: (() => void) | undefined;
  readonly opened = new Promise<void>((resolve) => (this.#resolve = resolve));
  readonly open = (): void => this.#resolve?.();
}
