import * as manifests from "../plan/manifests.js";

/** @deprecated Import it from the entry `./plan`. */
export const federateManifests = manifests.federateManifests;
