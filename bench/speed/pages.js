/** Pages of real prose, none like another: SQuAD's paragraphs of Wikipedia, four to a page. */
import { readSet } from "../search/support.js";

const PARAGRAPHS = 4;

export function pagesOf(count) {
  const corpus = readSet("squad2/corpus");
  return Array.from({ length: count }, (_, at) => {
    const rows = corpus.slice(at * PARAGRAPHS, (at + 1) * PARAGRAPHS);
    return { title: rows[0].title, paragraphs: rows.map((row) => row.passage) };
  });
}

export function asMarkdown({ title, paragraphs }, at) {
  return { name: `page-${at}.md`, text: [`# ${title}`, ...paragraphs].join("\n\n") };
}
