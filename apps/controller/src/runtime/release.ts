import manifest from "../../package.json" with { type: "json" };

/**
 * The image of this version. A release writes its own repository into the manifest before it builds. Any other build
 * names a registry under `.invalid`, which nobody can register, so that no cluster pulls a stranger's image.
 */
export const releaseImage: string = `${manifest.config.image}:${manifest.version}`;
