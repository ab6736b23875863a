import { startConversation } from "./conversation/conversation.js";
import { AddQueue } from "./documents/add-queue.js";
import { watchDrops } from "./documents/drop.js";
import { showDocuments } from "./documents/list.js";
import { watchPickers } from "./documents/pickers.js";
import { offerSample, showSampleQuestions } from "./documents/sample.js";
import { openModel, showModel } from "./model.js";

const opening = openModel(new URLSearchParams(location.search));
const queue = new AddQueue(opening, refresh);
const ask = startConversation(opening, queue, refresh);

watchDrops(queue);
watchPickers(queue);
offerSample(queue);
await refresh();

async function refresh() {
  const rag = await opening;
  const [status, documents] = await Promise.all([rag.status(), rag.documents()]);
  showModel(status);
  showDocuments(documents, status.library, (id) => rag.remove(id).then(refresh));
  showSampleQuestions(documents, ask);
}
