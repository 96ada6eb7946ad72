// Preloaded into a process, this puts its date off by the milliseconds in the file that FEDKIT_DATE_FILE names.
import { readFileSync } from "node:fs";

const trueNow = Date.now;
const read = () => Number(readFileSync(process.env.FEDKIT_DATE_FILE, "utf8"));
let offsetMs = read();
setInterval(() => (offsetMs = read()), 50).unref();
Date.now = () => trueNow() + offsetMs;
