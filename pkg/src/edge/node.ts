/** Under Node and Deno, the edge has files and folders too. */
export { surroundings } from "../node/surroundings";
export { platform } from "../node/platform";
