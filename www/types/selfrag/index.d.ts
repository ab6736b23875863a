// The site has the built package at ./selfrag/. With `rootDirs`, this stands in for its types.
export * from "../../../pkg/dist/types/index.js";
