// Mammoth's browser build needs nothing from Node, so one bundle of it serves both.
declare module "mammoth/mammoth.browser.js" {
  import mammoth from "mammoth";
  export default mammoth;
}
