// The property tests compute for a second or more, and share the cores with other packages' tests.
export default { test: { testTimeout: 60_000 } };
