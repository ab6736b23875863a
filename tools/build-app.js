// Builds the app into pkg/dist/app, from www/ and the package's browser bundle.
import { cp } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const out = path.join(root, "pkg/dist/app");

await cp(path.join(root, "www"), out, { recursive: true });
await cp(path.join(root, "pkg/dist/browser"), path.join(out, "selfrag"), { recursive: true });
