/** What changes above one table from page to page: "continued", a balance or the page's number. */
export const GOES_ON = /\b(cont(inued|['’]?d)|forward)\b|\d[.,]\d\d(?![\d.])|^(page|sheet) \w+/i;
