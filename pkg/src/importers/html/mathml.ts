import { type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { finished, fraction, matrix, root, scripted } from "../formula";
import { localName } from "../tree";

export function mathmlText(math: Element): string {
  return finished(linear(math));
}

function linear(element: Element): string {
  const name = localName(element.name);
  const children = element.children.filter(isTag);
  if (/^(annotation|mphantom)/.test(name)) return "";
  if (name === "mtable") {
    return matrix(children.map((row) => row.children.filter(isTag).map(linear)));
  }
  if (name === "mspace") return " ";
  if (name === "mtext") return ` ${textContent(element)} `;
  if (children.length === 0) return textContent(element).trim();

  const parts = children.map(linear);
  const [first = "", second = "", third = ""] = parts;
  const base = children[0]!.children.filter(isTag).length > 1 && !/^[([|]/.test(first);
  const operand = base ? `(${first})` : first;
  switch (name) {
    case "mfrac":
      return parseFloat(element.attribs.linethickness ?? "1") === 0
        ? matrix([[first], [second]])
        : fraction(first, second);
    case "msup":
    case "mover":
      return scripted(operand, "", second);
    case "msub":
    case "munder":
      return scripted(operand, second);
    case "msubsup":
    case "munderover":
      return `${scripted(operand, second, third)} `;
    case "msqrt":
      return root(parts.join(""));
    case "mroot":
      return root(first, second);
    case "mfenced":
      return `${element.attribs.open ?? "("}${parts.join(", ")}${element.attribs.close ?? ")"}`;
    default:
      return parts.join("");
  }
}
