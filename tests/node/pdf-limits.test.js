// These need the built package, whose pdf.js counts what it unpacks and owns up to damage.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { constants, deflateRawSync, deflateSync } from "node:zlib";
import { SelfRag } from "selfrag";
import { drawRaw, pdf } from "../importers/support/pdf.js";
import { SMALL } from "../support/paths.js";

const rag = await SelfRag.open({ model: SMALL, preload: false });
after(() => rag.close());

/** A zlib stream of this many megabytes of spaces, made without ever holding them. */
function spaces(megabytes) {
  const block = deflateRawSync(Buffer.alloc(1 << 20, " "), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([
    Uint8Array.of(0x78, 0x9c),
    ...Array(megabytes).fill(block),
    Uint8Array.of(3, 0),
  ]);
}

async function addWithSecondPage(bytes, Filter) {
  const file = await pdf([[{ text: "The rent is 900 pounds.", y: 200 }], []], (document) =>
    drawRaw(document.getPage(1), document.context.stream(bytes, { Filter })),
  );
  return rag.add(new File([file], "lease.pdf"));
}

test("a small PDF that unpacks to a gigabyte is refused, however it is packed", async () => {
  const refusal = { code: "too_large", message: /lease\.pdf.*limit of 64 MB/ };
  await assert.rejects(addWithSecondPage(spaces(1024), "FlateDecode"), refusal);
  await assert.rejects(
    addWithSecondPage(deflateSync(spaces(1024)), ["FlateDecode", "FlateDecode"]),
    refusal,
  );
  assert.deepEqual(await rag.documents(), []);
  assert.ok(process.resourceUsage().maxRSS < 900 * 1024, `${process.resourceUsage().maxRSS} kB`);
});

test("a damaged page is named, and the rest is read", async () => {
  const { unread, passages } = await addWithSecondPage(
    Uint8Array.of(0x78, 0x9c, 0xff, 0xff, 0xff),
    "FlateDecode",
  );
  assert.equal(passages, 1);
  assert.match(unread.map(({ part, reason }) => `${part}: ${reason}`).join(), /^page 2: .*damaged/);
});
