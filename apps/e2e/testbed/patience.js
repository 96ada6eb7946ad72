// Plain JavaScript, since the benchmark loads it too.

/** How long a wait may take. It is only there to end a hang, so it leaves room for a slow machine under full load. */
export const patienceMs = 120_000;
export const patiently = { timeoutMs: patienceMs };

/** A wait in the storm must also outlast the faults, after which retries can be a minute apart. */
export const stormPatienceMs = 300_000;
