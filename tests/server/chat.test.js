import assert from "node:assert/strict";
import { after, test } from "node:test";
import { AIMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import { ChatOpenAI } from "@langchain/openai";
import OpenAI from "openai";
import { NEXT_STEP, UNSURE } from "../../pkg/src/presentation.ts";
import { toReply } from "../../pkg/src/server/chat.ts";
import { readConversation } from "../../pkg/src/server/conversation.ts";
import * as schemas from "../../pkg/src/server/schemas.ts";
import { DOCUMENTS, NOTICE } from "../support/node.js";
import { startServer } from "../support/server.js";

const { url } = await startServer({ after }, ["--docs", DOCUMENTS]);
const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none", maxRetries: 0 });

const SOURCED = /^> .*30 days[^]*^> — home\/lease\.md · Notice$/m;
const RULES = "You are a careful assistant, and you answer briefly. ".repeat(200);
const user = (content) => ({ role: "user", content });
const picture = (bytes) => ({
  type: "image_url",
  image_url: { url: `data:image/png;base64,${"A".repeat(bytes)}` },
});

async function chat(...messages) {
  const completion = await client.chat.completions.create({ model: "selfrag", messages });
  const { choices, selfrag } = schemas.COMPLETION.parse(completion);
  return { content: choices[0].message.content, answer: selfrag };
}

test("OpenAI's client shows the quote and its source in the text, whole or streamed", async () => {
  const [listed] = (await client.models.list()).data;
  assert.deepEqual({ ...(await client.models.retrieve("selfrag")) }, listed);
  await assert.rejects(client.models.retrieve("other"), OpenAI.NotFoundError);

  const messages = [{ role: "system", content: RULES }, user([{ type: "text", text: NOTICE }])];
  const request = { model: listed.id, messages };
  const whole = await client.chat.completions.create(request);
  assert.match(whole.choices[0].message.content, SOURCED);
  assert.match(whole.citations[0].quote, /30 days/);

  const stream = client.chat.completions.stream({
    ...request,
    stream_options: { include_usage: true },
  });
  const { choices, citations, usage } = await stream.finalChatCompletion();
  assert.deepEqual(
    [choices[0].message.content, choices[0].finish_reason, citations, usage],
    [whole.choices[0].message.content, "stop", whole.citations, whole.usage],
  );
  await assert.rejects(chat(), OpenAI.BadRequestError);
});

test("LangChain's client does too, with a picture earlier in the conversation", async () => {
  const configuration = { baseURL: `${url}/v1` };
  const model = new ChatOpenAI({ model: "selfrag", apiKey: "none", maxRetries: 0, configuration });
  const messages = [
    new SystemMessage(RULES),
    new HumanMessage({ content: [{ type: "text", text: "Hello" }, picture(3_000_000)] }),
    new AIMessage("Hello."),
    new HumanMessage(NOTICE),
  ];
  const { content } = await model.invoke(messages);
  assert.match(content, SOURCED);
  let streamed = "";
  for await (const chunk of await model.stream(messages)) streamed += chunk.content;
  assert.equal(streamed, content);
});

test("an unsure answer leads with its doubt and its passage, and a decline shows the nearest", async () => {
  const { content, answer } = await chat(user(NOTICE));
  assert.equal(content.startsWith(`*${UNSURE}*\n\n> `), !answer.sure);
  assert.equal(content.includes("Fully supported"), answer.sure);

  const declined = await chat(user("What is the password of the guest network?"));
  assert.equal(declined.answer.outcome, "not_found");
  assert.ok(declined.content.includes(NEXT_STEP));
  assert.match(declined.content, /^> .*(ferry|rent|notice)/im);
});

test("a reply that comes back as history is read as its answer alone", async () => {
  const { answer } = await chat(user(NOTICE));
  const text = "Give *30* days_notice [see <b>].";
  const { notes } = readConversation([
    user([{ type: "text", text: `${RULES}\n${NOTICE}` }, picture(1)]),
  ]);
  for (const sure of [true, false]) {
    const sentences = [
      { ...answer.sentences[0], text, value: undefined, sure, support: sure ? "full" : "partial" },
    ];
    const { content } = toReply({ ...answer, sure, sentences }, notes);
    const { history } = readConversation([
      user(NOTICE),
      { role: "assistant", content },
      user("Why?"),
    ]);
    assert.deepEqual(history, [user(NOTICE), { role: "assistant", content: text }]);
  }
});

test("what is not read of a message is said in the reply", async () => {
  const long = await chat(user(`${RULES}\n\n${NOTICE}`));
  assert.match(long.content, SOURCED);
  assert.ok(long.content.endsWith(`only the end was read:* ${NOTICE}`));
  assert.match((await chat(user(RULES))).content, /limit of 1000 characters/);
  const pictured = await chat(user([picture(10), { type: "text", text: NOTICE }]));
  assert.match(pictured.content, /30 days[^]*are not read/);
  assert.match((await chat(user([picture(10)]))).content, /are not read.*Type a question/);
});

test("Open WebUI's requests for a title and for tags get JSON, and ask the documents nothing", async () => {
  const task = (field, guidelines) =>
    user(`### Task:\nSum up the chat.\n${guidelines}\n### Output:\nJSON format: { "${field}": "..." }
### Chat History:\n<chat_history>\nUSER: ${NOTICE}\nASSISTANT: 30 days.\n</chat_history>`);
  assert.deepEqual(await chat(task("title", RULES)), {
    content: JSON.stringify({ title: NOTICE }),
    answer: undefined,
  });
  const stream = client.chat.completions.stream({ model: "selfrag", messages: [task("tags", "")] });
  assert.equal(await stream.finalContent(), "{}");
});
