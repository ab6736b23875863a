// Usage: node tools/serve.js FOLDER TIER
import { ISOLATION, serveFolders } from "./static.js";

const [folder, tier] = process.argv.slice(2);
const port = Number(process.env.PORT ?? 8080);
try {
  const { url } = await serveFolders({ "/": folder }, { port, headers: ISOLATION });
  console.log(`selfrag is at ${url}${tier === "base" ? "" : `?model=${tier}`}`);
} catch (error) {
  console.error(`Cannot serve on port ${port}: ${error.message}. Set PORT to another.`);
  process.exitCode = 1;
}
