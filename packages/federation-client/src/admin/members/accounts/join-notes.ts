/** The annotations by which `join` and `unjoin` tell hosts apart. The controller reads none of them. */
export const joinNotes = {
  /**
   * fedkit sets this annotation on a KubeFedCluster and its service account in the member. It holds the UID that the
   * host's KubeFedConfig had at the join. A host that is restored from a backup has a new UID, and recognises its
   * accounts by the value on its KubeFedClusters.
   */
  hostId: "fedkit.io/host-id",
  /**
   * fedkit sets this annotation on a service account in a member that has no `fedkit.io/host-id`. It lists the hosts
   * that found the account's name already taken, so that their `fedkit unjoin` leaves the account alone.
   */
  notOwnedBy: "fedkit.io/not-owned-by",
  /**
   * fedkit sets this annotation on the service account of a replaced host. It names the host that ran `fedkit join
   * --take-over`. Later joins ignore the account, but the account keeps its rights.
   */
  replacedBy: "fedkit.io/replaced-by",
  /**
   * fedkit sets this annotation on the KubeFedConfig. It records this host's `fedkit.io/host` value for each member
   * that was unjoined, as JSON by address, so that the host gets the same value if it joins the member again.
   */
  formerMarks: "fedkit.io/former-marks",
} as const;
