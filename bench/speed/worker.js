import { Timed } from "./timing.js";

const timed = new Timed();

self.onmessage = ({ data: [method, argument] }) =>
  timed[method](argument).then(
    (result) => self.postMessage({ result }),
    (error) => self.postMessage({ error: String(error) }),
  );
