// Answers of each shape that the loop gives, so that a surface is tested whatever the model says.
const FILLER = "This is no part of any answer.";

function cite(source, quote, start = 0, heading) {
  const [origin, end] = ["library", start + quote.length];
  return { document: source, source, title: source, heading, start, end, origin, quote };
}

function answer(sure, sentences, rest) {
  const judged = { sure, confidence: sure ? 0.95 : 0.5, support: sure ? "full" : "partial" };
  const passages = sentences
    .flatMap((it) => it.citations)
    .map(({ quote, ...place }) => ({ ...place, text: `${quote} ${FILLER}` }));
  return {
    ...{ outcome: "answered", sure, confidence: judged.confidence, conflict: false, stop: "done" },
    text: sentences.map((it) => it.text).join("\n"),
    sentences: sentences.map((it) => ({ ...judged, ...it })),
    unanswered: [],
    passages,
    trace: [],
    stats: { backend: "cpu", retrievals: 1, promptTokens: 90, generatedTokens: 9, ms: 900 },
    ...rest,
  };
}

function quoting(part, source, text, value, start) {
  return { part, text, value, citations: [cite(source, text, start)] };
}

const quotes = () => [
  quoting("What does Ash charge?", "ash.md", "Ash will do the roof for £900, with tiles.", "£900"),
  quoting("What does Elm charge?", "elm.md", "Our price is £1,200 in all.", "£1,200"),
];

export const fact = (sure) => answer(sure, [{ ...quotes()[0], part: undefined }]);

export function comparison(sure) {
  const parts = quotes();
  const text = "The lowest is £900 (What does Ash charge?).";
  return answer(sure, [{ text, citations: parts[0].citations }, ...parts]);
}

export const halfAnswered = () =>
  answer(false, quotes(), { unanswered: ["What does *Oak* charge?"] });

export function total(sure, rows = 40) {
  const row = (_, at) => cite("sales.csv", `Shop: ${at + 1}; Takings: 10`, 100 * at);
  const citations = Array.from({ length: Math.min(20, rows || 1) }, row);
  const text = `The sum of Takings where Area is North is ${10 * rows} (${rows} of 90 rows).`;
  const computed = { query: "sum of Takings; where Area is North;", rows, of: 90 };
  const lookups = [{ shape: "total", query: "takings in the north" }];
  const ranking = [{ source: "sales.csv", heading: "", named: true, cosine: 0.5, keywords: 0.25 }];
  const trace = [
    { step: "restate", question: "takings in the north" },
    { step: "plan", lookups, probability: 0.9 },
    { step: "retrieve", query: "takings in the north", found: 1, ranking },
    { step: "compute", source: "sales.csv", query: computed.query, probability: 0.8, rows },
    { step: "budget", limit: "parts" },
  ];
  return answer(sure, [{ text, value: String(10 * rows), computed, citations }], { trace });
}

export function section(
  sure,
  pieces = ["To light it:\n1. Open the flue.", "2. Add wood.\nWait.\nBake."],
) {
  const citations = pieces.map((it, at) => cite("oven.md", it, 100 * at, "Lighting"));
  return answer(sure, [{ text: pieces.join("\n"), value: "Open the flue", citations }]);
}

export function summary(sure) {
  const opening = { text: "The main points of lease.md.", citations: [] };
  return answer(sure, [
    { ...opening, support: "unchecked", sure: false, confidence: 0 },
    quoting("Rent", "lease.md", "Rent is due on the first."),
    quoting("Pets", "lease.md", "Cats may stay, if they are quiet.", undefined, 100),
  ]);
}

export function ambiguous() {
  const text = "Which document do you mean? Name one of these: ash.md, elm.md.";
  return answer(false, [], { outcome: "not_found", reason: "ambiguous", text });
}

/** As release 0.1.0 gave it. */
export function released() {
  const { sentences, ...old } = fact(false);
  delete old.unanswered;
  const trace = [{ step: "retrieve", query: "Ash's price", found: 1 }];
  return { ...old, trace, sentences: [{ ...sentences[0], text: "£900", value: undefined }] };
}
