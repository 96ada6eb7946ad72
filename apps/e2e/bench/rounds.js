const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value);

/** Floor and fedkit alternate, so that each ratio compares two runs under the same load from the rest of the machine. */
export async function takeTurns(rounds, measureFloor, measureFedkit) {
  const runs = [];
  for (let round = 1; round <= rounds; round++) {
    runs.push({ floor: await measureFloor(), fedkit: await measureFedkit() });
    console.error(`Round ${round} of ${rounds}: ${JSON.stringify(runs.at(-1), rounded)}`);
  }
  return runs;
}
