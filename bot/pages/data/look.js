// Reports how every element of the body is really drawn. `data-pd` is its number in the source.
async properties => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const toRgb = colour => {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b, a] = canvas.getImageData(0, 0, 1, 1).data;
    return `rgba(${r}, ${g}, ${b}, ${a / 255})`;
  };
  const plain = value => value.replace(/url\("[^"]*"\)/g, "url()")
    .replace(/\b(?:ok)?l(?:ab|ch)\([^()]*\)/g, toRgb);
  const edges = r => [r.left + scrollX, r.top + scrollY, r.width, r.height].map(Math.round);

  // A pseudo-element that is stretched over its owner hides the owner's own background.
  const overlay = (element, box) => {
    for (const pseudo of ["::before", "::after"]) {
      const s = getComputedStyle(element, pseudo);
      const area = parseFloat(s.width) * parseFloat(s.height);
      if (s.content != "none" && s.position == "absolute" && area > 0.7 * box.width * box.height)
        return [pseudo, plain(`${s.backgroundColor} ${s.backgroundImage}`)];
    }
    return null;
  };

  const styles = new Map(), rows = [], range = document.createRange();
  const stack = [[document.documentElement, -1, 1]];
  while (stack.length) {
    const [element, parent, opacityAbove] = stack.pop();
    const style = getComputedStyle(element), box = element.getBoundingClientRect();
    const values = properties.map(name => plain(style.getPropertyValue(name))).join("\n");
    if (!styles.has(values)) styles.set(values, styles.size);
    const texts = [...element.childNodes].filter(node => node.nodeType == Node.TEXT_NODE);
    const opacity = opacityAbove * style.opacity;
    const folded = element.closest("details:not([open])") && style.display != "none";
    range.selectNodeContents(element);
    rows.push({
      parent,
      number: element.getAttribute("data-pd"),
      tag: element.localName,
      id: element.getAttribute("id") ?? "",
      classes: element.getAttribute("class") ?? "",
      text: texts.map(node => node.data).join(" ").trim().replace(/\s+/g, " ").slice(0, 300),
      style: styles.get(values),
      box: edges(box),
      ink: edges(range.getBoundingClientRect()),
      laid_out: Boolean(folded || element.checkVisibility({ visibilityProperty: true })),
      faded: opacity < 0.25,
      overlay: box.width > 60 && box.height > 30 ? overlay(element, box) : null,
    });
    const children = element == document.documentElement ? [document.body] : [...element.children];
    for (const child of children.reverse())
      if (child) stack.push([child, rows.length - 1, opacity]);
  }

  // The rules in use that the source does not hold: those of linked sheets and of scripts.
  const linked = [];
  const STATES = /::?(?:hover|focus|active|visited|before|after)[\w-]*/g;
  const isUsed = selector => {
    try { return document.querySelector(selector.replace(STATES, ":is(*)")); } catch { return false; }
  };
  const rulesOf = sheet => { try { return sheet.cssRules; } catch { return null; } };
  // Another host's sheet can be read only if it was asked for in this way.
  const openly = sheet => new Promise(done => {
    const link = document.createElement("link"), loaded = () => done(rulesOf(link.sheet) ?? []);
    document.head.append(Object.assign(link, { rel: "stylesheet", media: "not all",
      crossOrigin: "anonymous", href: sheet.href, onload: loaded, onerror: loaded }));
  });
  const gather = async (holder, place, around, selector, isOwn) => {
    if (holder.media?.mediaText) around = [...around, `@media ${holder.media.mediaText}`];
    if (holder instanceof CSSContainerRule) around = [...around, `@container ${holder.conditionText}`];
    if (holder instanceof CSSSupportsRule && !CSS.supports(holder.conditionText)) return;
    for (const rule of rulesOf(holder) ?? (holder.href ? await openly(holder) : [])) {
      if (rule.styleSheet) await gather(rule.styleSheet, place, around, "", false);
      const own = rule.selectorText?.replaceAll("&", `:is(${selector})`) ?? selector;
      if (isOwn || (own && !isUsed(own))) continue;
      if (own && rule.style?.length) linked.push([place, around, own, plain(rule.style.cssText)]);
      if (rule.cssRules?.length) await gather(rule, place, around, own, false);
    }
  };
  let place = 0;  // in the source: the end of the last <style> so far, or null for after them all
  for (const sheet of [...document.styleSheets].filter(each => !each.disabled)) {
    const ends = sheet.ownerNode.getAttribute("data-pd-end");
    await gather(sheet, ends || sheet.ownerNode.matches("head link") ? place : null, [], "", ends);
    place = Number(ends ?? place);
  }
  return JSON.stringify({ styles: [...styles.keys()], rows, linked });
}
