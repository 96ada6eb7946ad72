/** The annotations by which `join` and `unjoin` tell hosts apart. The controller reads none of them. */
export const joinNotes = {
  /**
   * On a member's service account, and on its KubeFedCluster: the UID that the host's KubeFedConfig had when the account
   * was stamped. A restored host has a new UID, and knows its accounts by the value on its clusters.
   */
  hostId: "fedkit.io/host-id",
  /** On an account with no stamp: the hosts that found its name taken, so that their `unjoin` leaves it alone. */
  notOwnedBy: "fedkit.io/not-owned-by",
  /** On an account: the host that took over its host's copies. */
  replacedBy: "fedkit.io/replaced-by",
  /** On the KubeFedConfig: the mark that this host had in each member that it left, as JSON by address. */
  formerMarks: "fedkit.io/former-marks",
} as const;
