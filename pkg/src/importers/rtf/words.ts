/** What RTF's control words stand for. */

export const CHARACTERS = new Map(
  Object.entries({
    line: "\n",
    tab: "\t",
    nestcell: " ",
    nestrow: "\n",
    emdash: "—",
    endash: "–",
    emspace: " ",
    enspace: " ",
    qmspace: " ",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    "~": " ",
    _: "-",
  }),
);

/** Groups that hold no text of the document. So does any that opens with `\*`, unless it is known. */
export const PASSED_OVER = new Set(
  `colortbl listtable listoverridetable revtbl pict nonshppict shprslt sp annotation nonesttables
  xe tc ftnsep ftnsepc aftnsep aftnsepc pn pntxta pntxtb author operator company subject keywords
  comment doccomm mmathPict`.split(/\s+/),
);

/** Groups that open with `\*` and only wrap what is read. */
export const WRAPPERS = new Set(["shpinst", "formfield", "do", "shppict"]);

export const DOCUMENT_CODE_PAGES = new Map(Object.entries({ mac: 10000, pc: 437, pca: 850 }));

/** By the value of `\fcharset`. */
export const FONT_CODE_PAGES: Record<number, number> = {
  0: 1252,
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};
