// Readies a loaded page for paper. Returns the paths that it links to, in order.
async () => {
  const sheet = document.createElement("style");
  // In a layer, so that whatever the page itself says of printing wins.
  sheet.textContent = `@layer paper {
    @page { margin: 12mm; background: white; }
    h1, h2, h3, h4, summary, dt { break-after: avoid; }
    li, tr, dd, img, figure, blockquote, details, form, footer, .card { break-inside: avoid; }
  }`;
  document.documentElement.append(sheet);
  document.title ||= document.querySelector("h1")?.innerText || "Page"; // else its made-up address
  for (const folded of document.querySelectorAll("details")) {
    folded.removeAttribute("name");
    folded.open = true;
  }
  for (const image of document.images) image.loading = "eager";
  await Promise.allSettled([...document.images].map(image => image.decode()));
  // Many pages show a part only once it has been scrolled to.
  const step = Math.max(innerHeight, document.documentElement.scrollHeight / 20);
  for (let top = step; top < step * 21 && top < document.documentElement.scrollHeight; top += step) {
    scrollTo({top, behavior: "instant"});
    await new Promise(done => setTimeout(done, 40));
  }
  scrollTo({top: 0, behavior: "instant"});
  const hide = element => element.style.setProperty("display", "none", "important");
  const isOwn = link => link.origin == location.origin;
  for (const menu of document.querySelectorAll("nav")) {
    if ([...menu.querySelectorAll("a")].every(isOwn) && !menu.querySelector("h1, img")) hide(menu);
  }
  for (const link of document.links) {
    if (isOwn(link) && link.matches(".button, .btn")) hide(link);
    // Paper cannot be tapped, so a way to get in touch must be there to read.
    const contact = link.href.match(/^(?:tel:|mailto:|https:\/\/wa\.me\/)([^?]+)/)?.[1];
    const bare = text => text.replace(/\W/g, "").toLowerCase();
    if (contact && !bare(document.body.innerText).includes(bare(contact).slice(-7))) {
      link.append(` ${link.host ? "+" : ""}${contact}`);
    }
  }
  for (const element of document.querySelectorAll("body *")) {
    // It would be drawn over the text of every sheet.
    if (getComputedStyle(element).position == "fixed") element.style.position = "absolute";
  }
  const own = [...document.links].filter(isOwn);
  const paths = own.map(link => link.pathname.slice(1));
  for (const link of own) link.setAttribute("href", link.pathname == location.pathname && link.hash || "#");
  return paths;
}
