import { serveOcr } from "../importers/ocr/serve";

const handle = serveOcr((reply) => self.postMessage(reply));
self.onmessage = ({ data }) => handle(data);
