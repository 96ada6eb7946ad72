// Installs Kubernetes once, before several test processes would each download it.
import { findBinaries } from "../packages/local-clusters/dist/index.js";

await findBinaries({ onProgress: console.log });
