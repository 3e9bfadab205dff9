// A plain script, because modules do not load from a file:// page.
(() => {
  /** The last section or exercise that begins above the upper part of the window. */
  function placeBeingRead() {
    const places = [...document.querySelectorAll("article :is(section section, .run-link)[id]")];
    return places.findLast((place) => place.getBoundingClientRect().top < innerHeight / 4);
  }

  /** A site does not know its own address until it is visited, and Colab needs that. */
  async function saveForColab(link) {
    const response = await fetch(link.href, { cache: "no-cache" });
    if (!response.ok) return location.assign(link.href);
    const site = new URL(link.dataset.site, location.href).href;
    const text = (await response.text()).replaceAll(link.dataset.placeholder, site);
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link?.matches(".other-edition")) {
      link.hash = placeBeingRead()?.id ?? "";
      link.search = location.search;
    } else if (link?.matches(".colab")) {
      event.preventDefault();
      saveForColab(link);
    } else if (link?.hash) {
      link.closest("dialog")?.close(); // the contents drawer of a narrow screen
    }
  });
})();
