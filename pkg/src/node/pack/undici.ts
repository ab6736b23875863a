/** Loaded only where there is a proxy. Bundled, a CommonJS package has no names for `import()`. */
export { EnvHttpProxyAgent, fetch } from "undici";
