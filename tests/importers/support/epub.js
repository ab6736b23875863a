import { zip } from "./zip.js";

/** `chapters` maps file names to their bodies, in reading order. */
export function epub(chapters, otherFiles = {}) {
  const names = Object.keys(chapters);
  const items = names.map(
    (name, i) =>
      `<item id="c${i}" href="${encodeURI(name)}" media-type="application/xhtml+xml"
        ${name === "nav.xhtml" ? 'properties="nav"' : ""}/>`,
  );
  const page = (name) => [
    `book/${name}`,
    `<html><head><title/></head><body>${chapters[name]}</body></html>`,
  ];
  return zip({
    mimetype: "application/epub+zip",
    "META-INF/container.xml": `<container><rootfile full-path="book/content.opf"/></container>`,
    "book/content.opf": `<package><metadata><dc:title>Tides</dc:title></metadata>
      <manifest>${items.toReversed().join("")}</manifest>
      <spine>${names.map((_, i) => `<itemref idref="c${i}"/>`).join("")}</spine></package>`,
    ...Object.fromEntries(names.toSorted().map(page)),
    ...otherFiles,
  });
}
