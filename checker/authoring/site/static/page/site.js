// What the site offers, and its words in the page's language.

export const ROOT = new URL("../..", import.meta.url).href;

export async function fetchJson(path) {
  const response = await fetch(ROOT + path, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

export const site = await fetchJson("site.json");

// The browser may have kept a page from before the site was last built. A reload renews it.
const isReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
if (!import.meta.url.includes(site.scripts) && !isReloaded) location.reload();

export async function siteHasChanged() {
  const now = await fetchJson("site.json").catch(() => site);
  return JSON.stringify(now) !== JSON.stringify(site);
}

export let language = "en";

export function setLanguage(code) {
  language = document.documentElement.lang = code in site.texts ? code : "en";
}

export function tr(text, fields = {}) {
  const translated = site.texts[language][text] ?? text;
  return translated.replace(/\{(\w+)\}/g, (field, name) => fields[name] ?? field);
}

/** The path of the site's notebook of this name: in `code` if it has it in that language. */
export function offered(name, code) {
  const paths = Object.keys(site.notebooks).filter((path) => path.split("/").pop() === name);
  return paths.find((path) => site.notebooks[path].language === code) ?? paths[0];
}

export const address = (path) => `${ROOT}index.html?${new URLSearchParams({ path })}`;

/** Where a notebook's code runs. The chapters of both languages share the top folder. */
export const folderOf = (path) => path.match(/^assignments\/[^/]+\//)?.[0] ?? "";
