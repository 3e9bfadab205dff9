// Search: lists the sections that hold every word, and marks the words on the page that is opened.
// A plain script, because modules do not load from a file:// page.
(() => {
  const TEX_SIGNS = /\\[()[\]]|[\\{}^_]/g; // as in search.py
  // Each group is one word, as different people spell it.
  const SPELLINGS = [
    ["付き", "つき", "付"],
    ["当ては", "あては"],
    ["サンプラー", "サンプラ"],
    ["パラメーター", "パラメータ"],
    ["カテゴリー", "カテゴリ"],
    ["χ2", "カイ二乗", "カイ2乗", "chi-square", "chi2"],
    ["1", "一"],
    ["2", "二"],
    ["3", "三"],
  ];
  const isJapanese = (text) => /[\u3000-\u9fff]/.test(text);
  const literal = (text) =>
    text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll("2", "[2²]").replaceAll("χ[2²]", "χ ?[2²]");

  function pattern(word) {
    let rest = word.replace(/(?<=[a-z]{4})s$/, "");
    const parts = [];
    while (rest) {
      const group = SPELLINGS.find((each) => each.some((spelling) => rest.startsWith(spelling)));
      const taken = group?.find((spelling) => rest.startsWith(spelling)) ?? [...rest][0];
      parts.push(`(?:${(group ?? [taken]).map(literal).join("|")})`);
      rest = rest.slice(taken.length);
    }
    // Japanese may or may not set a Latin letter off with spaces. "AIC" is not in "mosaic".
    const start = /^[a-z]/.test(word) ? "(?<![a-z])" : "";
    return new RegExp(start + parts.join(isJapanese(word) ? "\\s*" : ""), "giu");
  }

  const patterns = (query) =>
    query.normalize("NFKC").toLowerCase().split(/\s+/).filter(Boolean).map(pattern);

  function make(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function listResults(query) {
    const words = patterns(query);
    for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
    if (!words.length) return;
    const count = (text) => words.map((word) => text.match(word)?.length ?? 0);
    const score = ({ title, text }) => 10 * Math.min(...count(title.split("›").pop())) + Math.min(...count(text));
    const found = SECTIONS.filter(score).sort((a, b) => score(b) - score(a));
    for (const { page, anchor, title, text } of found) {
      const href = `${page}.html?${new URLSearchParams({ find: query })}#${anchor}`;
      const at = text.search(words[0]);
      const excerpt = make("p", {}, `…${text.slice(Math.max(0, at - 50), at + 110)}…`);
      mark(excerpt, words);
      document.getElementById("search-results").append(make("li", {}, make("a", { href }, title), excerpt));
    }
    const summary = document.getElementById("search-summary");
    summary.textContent = found.length ? `${summary.dataset.found} ${found.length}` : summary.dataset.none;
  }

  /** The text nodes under `node`. A formula counts as one, as MathJax needs it whole. */
  function* pieces(node) {
    if (node.nodeType === Node.TEXT_NODE) yield { node, text: node.data };
    else if (node.matches?.(".math")) yield { node, text: node.textContent.replace(TEX_SIGNS, "") };
    else if (!node.matches?.("details, script, style")) {
      for (const child of node.childNodes) yield* pieces(child);
    }
  }

  function mark(root, words) {
    const all = [...pieces(root)];
    const text = all.map((piece) => piece.text).join("");
    const hit = new Uint8Array(text.length);
    for (const match of words.flatMap((word) => [...text.matchAll(word)])) {
      hit.fill(1, match.index, match.index + match[0].length);
    }
    let start = 0;
    for (const { node, text } of all) {
      const hits = hit.subarray(start, (start += text.length)).join("");
      if (!hits.includes("1")) continue;
      if (node.nodeType !== Node.TEXT_NODE) node.classList.add("highlighted");
      else {
        const runs = [...hits.matchAll(/0+|1+/g)].map(({ 0: run, index }) => {
          const part = text.slice(index, index + run.length);
          return run[0] === "1" ? make("span", { className: "highlighted" }, part) : part;
        });
        node.replaceWith(...runs);
      }
    }
  }

  function showFound(query) {
    mark(document.querySelector("article"), patterns(query));
    const first = document.getElementById(location.hash.slice(1))?.querySelector(".highlighted");
    if (!first) return;
    // Otherwise the browser, and then MathJax, would go to the top of the section.
    history.replaceState(null, "", location.pathname + location.search);
    whenTypeset(() => first.scrollIntoView({ block: "center", behavior: "instant" }));
  }

  function whenTypeset(action) {
    addEventListener("load", () => {
      action();
      window.MathJax?.Hub?.Queue(action);
    });
  }

  document.addEventListener("DOMContentLoaded", () => {
    const asked = new URLSearchParams(location.search);
    if (document.getElementById("search-summary")) listResults(asked.get("q") ?? "");
    else if (asked.has("find")) showFound(asked.get("find"));
  });
})();
