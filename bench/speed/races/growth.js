/** How the time to read and store documents grows when there is ten times as much. */
import { SelfRag } from "../../../pkg/dist/node.js";
import { lines, pdf } from "../../../tests/importers/support/pdf.js";
import { BASE } from "../../../tests/support/paths.js";
import { inScratchFolder } from "../command.js";
import { compareTimes, median, spread } from "../figures.js";
import { asMarkdown, pagesOf } from "../pages.js";

const ROUNDS = 3;

/** The smaller size of each, and its files at any size. */
const KINDS = {
  csv: { size: 1000, unit: "kB of CSV", filesOf: (size) => [csvOf(size)] },
  pages: { size: 100, unit: "pages of a PDF", filesOf: async (size) => [await pdfOf(size)] },
  files: { size: 200, unit: "files", filesOf: (size) => pagesOf(size).map(asMarkdown) },
};

function csvOf(kilobytes) {
  const names = pagesOf(100).flatMap((page) => page.paragraphs.join().match(/[A-Z][a-z]{3,}/g));
  let text = "Order,Customer,Town,Date,Items,Amount\n";
  for (let row = 1; text.length < 1000 * kilobytes; row++) {
    const name = (step) => names[(row * step) % names.length];
    const day = new Date(Date.UTC(2020, 0, row % 1500)).toISOString().slice(0, 10);
    const amount = ((row * 7919) % 100_000) / 100;
    text += `A${row},${name(7)} ${name(11)},${name(13)},${day},${1 + (row % 9)},${amount}\n`;
  }
  return new File([text], "orders.csv");
}

async function pdfOf(count) {
  const pages = pagesOf(count).map(({ paragraphs }) => {
    // The standard fonts hold little more than ASCII.
    const text = paragraphs.join(" ").replace(/[^ -~]/g, "");
    return lines(60, text.match(/\S.{0,89}(?= |$)/g).slice(0, 55));
  });
  return new File([await pdf(pages)], "pages.pdf");
}

/** Into a new library on the disk, until they can be found. Nothing is embedded. */
function secondsToAdd(files, warmUp) {
  return inScratchFolder(async (folder) => {
    const rag = await SelfRag.open({ model: BASE, library: `${folder}/library`, preload: "none" });
    try {
      await rag.add(warmUp, { id: "loads the importer", embed: "later" });
      const start = performance.now();
      for (const file of files) await rag.add(file, { embed: "later" });
      await rag.search("town", { keywordsOnly: true });
      return (performance.now() - start) / 1000;
    } finally {
      await rag.close();
    }
  });
}

export async function race({ scaled }) {
  const figures = {};
  for (const [kind, { size, unit, filesOf }] of Object.entries(KINDS)) {
    const [few, many] = [scaled(size), 10 * scaled(size)];
    const [[warmUp], small, large] = await Promise.all([1, few, many].map(filesOf));
    const [short, long] = [[], []];
    for (let round = 0; round < scaled(ROUNDS); round++) {
      short.push(await secondsToAdd(small, warmUp));
      long.push(await secondsToAdd(large, warmUp));
    }
    console.log(`${few} ${unit}: ${spread(short)} s; ${many}: ${spread(long)} s`);
    const tenth = { [`${few} ${unit}`]: median(short) };
    figures[kind] = compareTimes(`seconds to add ${many} ${unit}`, median(long), tenth);
  }
  return figures;
}
