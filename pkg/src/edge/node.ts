/** Under Node and Deno, the edge has files and folders too. */
export { locations } from "../node/locations";
export { platform } from "../node/platform";
