import assert from "node:assert/strict";
import { test } from "node:test";
import { docx, p } from "./support/docx.js";
import { eml, mbox, msg, storedRtf } from "./support/mail.js";
import { assertRefused, outline, read, tables, texts, unread } from "./support/read.js";

const HEADER_FIELD = /^paragraph: (From|To|Date|Subject): /;
const bodies = async (...file) => (await outline(...file)).filter((it) => !HEADER_FIELD.test(it));
const TOP = "h1: Mail, from Ada Berg, 3 Mar 2025";
const OFFER = "The rent will be 1450 a month from April, paid in advance.";

test("a mail is decoded, and has its sender and the day on which they wrote", async () => {
  const file = eml("Caf=E9 rent is =80 1450 =93net=94, paid in ad=\nvance.", {
    type: "text/plain; charset=windows-1252\nContent-Transfer-Encoding: quoted-printable",
    Subject: "=?utf-8?B?Q2Fmw6k=?=",
  });
  const expected = [
    "Mail, from Ada Berg, 3 Mar 2025",
    "From: Ada Berg <ada@example.org>",
    "To: li@example.org",
    "Date: Mon, 3 Mar 2025 23:30:00 -0800",
    "Subject: Café",
    "Café rent is € 1450 “net”, paid in advance.",
  ];
  assert.equal((await read("a.eml", file)).title, "Café");
  for (const [name, saved] of [
    ["a.eml", file],
    ["a.EML", `\uFEFF${file.replaceAll("\n", "\r\n")}`],
    ["a.eml", file.replaceAll("\n", "\r")],
    ["a.emlx", `${file.length}\n${file}<plist>flags</plist>`],
    ["1741.host", `Message-ID: <1@example.org>\n${file}`],
  ]) {
    assert.deepEqual(await texts(name, saved), expected, name);
  }
});

test("text that only bears a mail's name loses nothing", async () => {
  assert.deepEqual(await texts("a.eml", "Rent is due.\n\nPay by card."), [
    "Rent is due.",
    "Pay by card.",
  ]);
});

test("a paragraph that is not in the declared charset is reported, not garbled", async () => {
  const file = Buffer.from(eml("Tea is \xA32.\n\nCake is free."), "latin1");
  assert.deepEqual(await bodies("a.eml", file), [TOP, "paragraph: Cake is free."]);
  assert.match((await unread("a.eml", file)).join(), /^1 paragraph: it is not in the charset/);
});

test("attachments are read under their names, and the rest are reported", async () => {
  const attachments = {
    "lease.docx": docx(p("Give 30 days.")),
    "fwd.eml": eml("Keys are ready.", { Subject: "Keys" }),
    "plan.dwg": "AC10",
    "passwords.txt": "hunter2",
    "notes.txt": `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}`,
    "broken.docx": "PK\x03\x04",
  };
  const file = eml("See these.", { attachments });
  assert.deepEqual(await bodies("a.eml", file), [
    TOP,
    "paragraph: See these.",
    "h2: Attachment lease.docx",
    "paragraph: Give 30 days.",
    "h2: Attachment fwd.eml: Keys",
    "h3: Mail, from Ada Berg, 3 Mar 2025",
    "paragraph: Keys are ready.",
  ]);
  assert.deepEqual(
    (await unread("a.eml", file)).map((it) => it.split(/\. |, /)[0]),
    [
      "attachment plan.dwg: it is not a document",
      "attachment passwords.txt: it looks like a key or a list of secrets",
      "attachment notes.txt: it looks like a key or a list of secrets",
      "attachment broken.docx: it is damaged",
    ],
  );
});

const multipart = (kind, ...parts) =>
  eml(`${parts.map((part) => `--n\n${part}\n`).join("")}--n--`, {
    type: `multipart/${kind}; boundary=n`,
  });

test("a text part with a name is an attachment, however it is marked", async () => {
  const file = multipart(
    "mixed",
    "Content-Type: text/plain\n\nHello.",
    "Content-Disposition: inline; filename=id_rsa\n\nhunter1",
    'Content-Type: text/plain; name="passwords.txt"\n\nhunter2',
    "Content-Type: text/html\nContent-Disposition: inline; filename*=utf-8''.env\n\nhunter3",
    "Content-Type: text/plain; name=notes.txt\n\nGive 30 days.",
  );
  assert.deepEqual(await bodies("a.eml", file), [
    TOP,
    "paragraph: Hello.",
    "h2: Attachment notes.txt",
    "paragraph: Give 30 days.",
  ]);
  assert.deepEqual(
    (await unread("a.eml", file)).map((it) => it.split(":")[0]),
    ["attachment id_rsa", "attachment passwords.txt", "attachment .env"],
  );
});

test("of the pictures in a body, only a logo is passed over in silence", async () => {
  // A GIF's header, so that the page is refused before OCR has work to do.
  const gif = (...size) =>
    Buffer.concat([Buffer.from("GIF89a"), Buffer.from(Uint16Array.from(size).buffer)]);
  const picture = (
    name,
    width,
    height,
  ) => `Content-Type: image/gif; name=${name}.gif\nContent-ID: <${name}>
Content-Transfer-Encoding: base64\n\n${gif(width, height).toString("base64")}`;
  const file = multipart(
    "related",
    "Content-Type: text/html\n\n<p>See below.",
    picture("logo", 400, 120),
    picture("table", 700, 300),
    picture("invoice", 800, 1100),
  );
  assert.deepEqual(
    (await read("a.eml", file)).unread.map(({ part }) => part),
    ["1 large picture", "attachment invoice.gif"],
  );
});

test("a ticket's From and Date are no attribution, and no attribution is lost for citing nothing", async () => {
  const ticket = (from) => [`From: ${from}`, "To: Paris", "Date: 5 March 2025", "Fare: £90"];
  const booking = (from, Subject) =>
    eml(`${ticket(from).join("\n")}\n\nThank you for booking with us.`, { Subject });
  for (const subject of ["Booking", "Re: Booking"]) {
    const found = await texts(
      "a.mbox",
      mbox(booking("London", subject), booking("Leeds", subject)),
    );
    assert.deepEqual(found.slice(-5), [...ticket("Leeds"), "Thank you for booking with us."]);
    assert.doesNotMatch(found.join(), /Quoted/);
  }
  for (const lines of [ticket("London"), ["From: Li", "Sent: 3 May", "Subject: £50"]]) {
    const file = eml(`<p>Yours:<p>${lines.join("<br>")}`, { type: "text/html" });
    assert.deepEqual((await texts("a.eml", file)).slice(-lines.length - 1), ["Yours:", ...lines]);
  }
  const forward = `---- Forwarded message ----\nFrom: Rail\nDate: 1 March\n\n${ticket("London").join("\n")}`;
  assert.deepEqual(
    (await texts("a.eml", eml(forward, { Subject: "Fwd: Booking" }))).slice(-4),
    ticket("London"),
  );
});

const REPLIES = {
  "Outlook on a Mac": [
    `<p>Agreed.<p>From: Ada Berg<br>Date: 3 March 2025<br>Subject: Rent<p>${OFFER}`,
    "text/html",
  ],
  marks: [
    `Agreed.\n\nOn 3 Mar 2025, Ada Berg\n<ada@example.org> wrote:\n> The rent will be 1450 a month\n> from April, paid in advance.`,
  ],
  Outlook: [
    `Agreed.\n\n-----Original Message-----\nFrom: Ada Berg\nSent: 3 March 2025\nSubject: Rent\n\n${OFFER}`,
  ],
  Gmail: [
    `<p>Agreed.<div class=gmail_attr>On 3 Mar 2025, Ada Berg wrote:</div><blockquote class=gmail_quote>${OFFER}</blockquote>`,
    "text/html",
  ],
};
for (const [style, [body, type]] of Object.entries(REPLIES)) {
  const reply = eml(body, { type, Subject: "RE: Rent", From: "Li <li@example.org>" });

  test(`a quoted mail is kept once, whichever comes first: ${style}`, async () => {
    const [first, second] = [
      ["h1: Rent, from Ada Berg, 3 Mar 2025", `paragraph: ${OFFER}`],
      ["h1: RE: Rent, from Li, 3 Mar 2025", "paragraph: Agreed."],
    ];
    assert.deepEqual(await bodies("a.mbox", mbox(eml(OFFER), reply)), [...first, ...second]);
    assert.deepEqual(await bodies("Inbox", mbox(reply, eml(OFFER))), [...second, ...first]);
  });

  test(`a quoted mail that is nowhere else stays, under its own writer: ${style}`, async () => {
    const [, own, attribution, quoted, ...rest] = await bodies("a.eml", reply);
    assert.deepEqual([own, quoted, rest], ["paragraph: Agreed.", `paragraph: ${OFFER}`, []]);
    assert.match(attribution, /^h2: Quoted: .*Ada Berg/);
  });
}

test("an answer under a quotation is its writer's again", async () => {
  assert.deepEqual(await bodies("a.eml", eml("> Is Friday good?\n\nNo, Monday.")), [
    TOP,
    "h2: Quoted: an earlier mail",
    "paragraph: Is Friday good?",
    TOP,
    "paragraph: No, Monday.",
  ]);
});

test("a mailbox leaves out deleted mail, and takes no line of a body for a new mail", async () => {
  const file = mbox(
    eml("From May it rises.\n\n>From June it falls."),
    eml("Win a prize.", { "X-Gmail-Labels": "Unread,Spam" }),
    eml("Old offer.", { "X-Mozilla-Status": "0009" }),
  );
  assert.deepEqual((await bodies("a.mbox", file)).slice(1), [
    "paragraph: From May it rises.",
    "paragraph: From June it falls.",
  ]);
  assert.match(
    (await unread("a.mbox", file)).join(),
    /^2 messages: it is deleted, spam or a draft/,
  );
  await assertRefused(
    "a.mbox",
    mbox(...Array(20_001).fill("To: li\n")),
    "too_large",
    /20,000 messages/,
  );
});

const OUTLOOK = {
  "0037001F": "Rent",
  "0C1A001F": "Ada Berg",
  "0C1F001F": "/O=FIRM/CN=ADA",
  "00390040": (BigInt(Date.UTC(2025, 2, 3, 9)) + 11_644_473_600_000n) * 10_000n,
};

test("an Outlook file gives its sender, date and attachments, and a mail within it", async () => {
  const file = msg({
    ...OUTLOOK,
    "1000001F": "See these.",
    "__attach_version1.0_#00000000": {
      "3707001F": "lease.txt",
      37010102: Buffer.from("Give 30 days."),
    },
    "__attach_version1.0_#00000001": {
      "3001001F": "Keys",
      "3701000D": { ...OUTLOOK, "1000001F": "Ready." },
    },
    "__attach_version1.0_#00000002": { "3707001F": ".env", 37010102: Buffer.from("KEY=1") },
  });
  assert.deepEqual(await bodies("a.msg", file), [
    "h1: Mail, from Ada Berg, 03 Mar 2025",
    "paragraph: See these.",
    "h2: Attachment lease.txt",
    "paragraph: Give 30 days.",
    "h2: Attachment Keys.msg: Rent",
    "h3: Mail, from Ada Berg, 03 Mar 2025",
    "paragraph: Ready.",
  ]);
  assert.match((await unread("a.msg", file)).join(), /^attachment \.env: it is hidden/);
});

test("an Outlook file's body is read in the richest form that it has", async () => {
  const plain = { "1000001F": "Rent is 90120 €." };
  const forms = [
    { "1000001E": Buffer.from("Rent is 120 \x88.", "latin1"), "3FFD0003": 1251n },
    { ...plain, 10130102: Buffer.from("Rent is <s>90</s>120 €."), "3FDE0003": 65001n },
    { ...plain, 10090102: storedRtf("{\\rtf1 Rent is {\\strike 90}120 \\'80.}") },
    {
      ...plain,
      10090102: storedRtf(
        "{\\rtf1\\fromhtml1 Rent is {\\*\\htmltag84 <s>}\\htmlrtf x\\htmlrtf0 90{\\*\\htmltag92 </s>}120 \\'80.}",
      ),
    },
  ];
  for (const form of forms) {
    assert.equal((await texts("a.msg", msg({ ...OUTLOOK, ...form }))).at(-1), "Rent is 120 €.");
  }
});

test("a mail's notes say nothing of another mail, or of an attachment", async () => {
  const [power, noted] = ["It has 16² colours.", "The lease² ends.\n\n² At most."];
  for (const [name, file] of [
    ["a.mbox", mbox(eml(power), eml(noted))],
    ["a.eml", eml(noted, { attachments: { "a.txt": power } })],
    ["a.eml", eml(power, { attachments: { "a.txt": noted } })],
  ]) {
    const found = await texts(name, file);
    assert.ok(found.includes(power) && found.includes("The lease ends."), found.join("\n"));
  }
});

test("one mail's way of writing dates does not settle another's", async () => {
  const table = "Day\tFee\n05/06/2025\t5\n07/08/2025\t6";
  const found = await tables("a.mbox", mbox(eml(`Pay by 25/03/2025.\n\n${table}`), eml(table)));
  assert.deepEqual(
    found.map(({ rows }) => rows[0][0]),
    ["2025-06-05", "05/06/2025"],
  );
});

test("a writer's own words are not taken for a quotation", async () => {
  for (const lines of [
    ["Leave:", ">5 years: 30 days", "> £500 ships free"],
    ["On 3 May I wrote to you about these faults:", "The boiler leaks."],
  ]) {
    const own = lines.map((line) => `paragraph: ${line}`);
    assert.deepEqual(await bodies("a.eml", eml(lines.join("\n\n"))), [TOP, ...own]);
  }
  const reply = eml("El 3 mar 2025, Li escribió:\n> 30 days", { Subject: "Re: Rent" });
  assert.deepEqual((await texts("a.eml", reply)).slice(-2), [
    "Quoted: El 3 mar 2025, Li escribió:",
    "30 days",
  ]);
});

test("an answer between quotations keeps its question, though the mailbox holds that", async () => {
  const [dog, paint] = ["May I keep a dog?", "May I paint the walls?"];
  const reply = eml(`> ${OFFER}\n>\n> ${dog}\n\nNo.\n\n> ${paint}\n\nYes.`, {
    Subject: "Re: Rent",
  });
  const found = await bodies("a.mbox", mbox(eml([OFFER, dog, paint].join("\n\n")), reply));
  assert.deepEqual(
    found.slice(4).filter((it) => it.startsWith("paragraph")),
    [dog, "No.", paint, "Yes."].map((it) => `paragraph: ${it}`),
  );
});

test("a forwarded mail keeps the lines that it shares with another, and is kept once", async () => {
  const due = "We will take £40.00 from your account.";
  const bill = (month) =>
    eml(`---- Forwarded message ----\n\nHere is your bill for ${month}.\n\n${due}`, {
      Subject: "Fwd: Your bill",
    });
  const found = await texts("a.mbox", mbox(bill("May"), bill("June"), bill("June")));
  assert.equal(found.filter((it) => it === due).length, 2);
});
