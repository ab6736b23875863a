import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { textContent } from "domutils";
import { finished, fraction, matrix, root, scripted } from "../formula";
import { childAt, childrenNamed } from "../tree";

/** The text of an equation in Office Math, which Word, PowerPoint and RTF all use. */
export function equationText(equation: Element): string {
  return finished(linear(equation));
}

function isVoid(run: Element): boolean {
  const switches = childrenNamed(childAt(run, "w:rPr"), "w:strike", "w:dstrike", "w:vanish");
  const drawn = childAt(run, "a:rPr")?.attribs.strike ?? "noStrike";
  return (
    drawn !== "noStrike" ||
    switches.some(({ attribs }) => !/^(0|false|off)$/.test(attribs["w:val"] ?? ""))
  );
}

function linear(node: ChildNode | undefined): string {
  if (node && isText(node)) return (node.parent as Element).name === "m:t" ? node.data : "";
  if (!node || !isTag(node) || /Pr$|^w:del$/.test(node.name)) return "";
  const part = (name: string) => linear(childAt(node, `m:${name}`));
  const parts = (parent: Element) => childrenNamed(parent, "m:e").map(linear);
  const setting = (name: string) => {
    const it = childAt(node, `${node.name}Pr`, `m:${name}`);
    return it && (it.attribs["m:val"] ?? textContent(it));
  };
  switch (node.name.slice("m:".length)) {
    case "f":
      if (/^nobar$/i.test(setting("type") ?? "")) return matrix([[part("num")], [part("den")]]);
      return fraction(part("num"), part("den"));
    case "sSub":
    case "sSup":
    case "sSubSup":
      return scripted(part("e"), part("sub"), part("sup"));
    case "sPre":
      return `${scripted(" ", part("sub"), part("sup"))} ${part("e")}`;
    case "limLow":
      return scripted(part("e"), part("lim"));
    case "limUpp":
      return scripted(part("e"), "", part("lim"));
    case "rad":
      return root(part("e"), part("deg"));
    case "nary":
      return `${scripted(setting("chr") ?? "∫", part("sub"), part("sup"))} ${part("e")}`;
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "d":
      return (
        (setting("begChr") ?? "(") +
        parts(node).join(setting("sepChr") ?? "|") +
        (setting("endChr") ?? ")")
      );
    case "acc":
      return part("e") + (setting("chr") ?? "\u0302");
    case "bar":
      return `${part("e")}\u0305`;
    case "m":
      return matrix(childrenNamed(node, "m:mr").map(parts));
    case "eqArr":
      return parts(node).join("; ").replaceAll("&", "");
    case "oMathPara":
      return childrenNamed(node, "m:oMath").map(linear).join("; ");
    default:
      return isVoid(node) ? "" : node.children.map(linear).join("");
  }
}
