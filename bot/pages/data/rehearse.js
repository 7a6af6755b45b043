// Uses a page as a person might, and reports what it shows after each step.
async () => {
  const steps = [];
  let dialogs = [], agrees = false, typed = "";
  window.alert = message => void dialogs.push(`alert ${message}`);
  window.confirm = message => (dialogs.push(`confirm ${message}`), agrees);
  window.prompt = message => (dialogs.push(`prompt ${message}`), "7");
  window.print = () => void dialogs.push("print");
  addEventListener("submit", event => event.preventDefault());
  addEventListener("click", event => event.target.closest?.("a[href]") && event.preventDefault());
  const all = selector => [...document.querySelectorAll(selector)];
  const fields = () => all("input, textarea").filter(e => /text|number|search|email/.test(e.type));
  const text = () => document.body.innerText.slice(0, 5000);
  const marks = () => all("html, body, body *").slice(0, 400).map(e => `${e.className}${e.style?.cssText}`).join("");
  const step = async (action, act) => {
    const before = text() + marks();
    act();
    await new Promise(done => setTimeout(done));
    const after = { text: text(), marks: marks() };
    steps.push({
      action, typed, agrees, dialogs, ...after, changed: after.text + after.marks != before,
      fields: fields().map(e => e.value), stored: Object.keys(localStorage),
    });
    dialogs = [];
  };
  const type = words => fields().forEach(field => {
    typed = words;
    field.value = field.type == "number" ? words.length || "" : words;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const press = (target, key, keyCode) => ["keydown", "keypress", "keyup"].forEach(kind =>
    target.dispatchEvent(new KeyboardEvent(kind, { key, code: key, keyCode, bubbles: true })));
  const controls = () => all("button, input[type=submit], input[type=button], input[type=checkbox], [onclick], .btn, .button");
  // Those that the page starts with, so that every round taps the same ones.
  const first = controls().slice(0, 12);
  const tap = async (at, words, times) => {
    const control = first[at].isConnected ? first[at] : controls()[at];
    const label = (control?.textContent.trim() || control?.value || control?.ariaLabel || "").slice(0, 30);
    for (let done = 0; done < times; done++) {
      type(words);
      await step(`tap ${label}`, () => control?.click());
    }
  };
  await step("open", () => {});
  // Backwards at first, so that "minus" and "clear" are also tried before "plus" and "add".
  for (const at of [...first.keys()].reverse()) await tap(at, "", 2);
  for (const words of ["Pears", "12"]) {
    for (const at of first.keys()) {
      await tap(at, words, 2);
      await tap(at, "Figs", 1);
      const others = all("li, td, h1, img, [class*=card], [class*=cell]").slice(0, 3 * !at);
      if (others.length) await step("touch", () => others.forEach(other => other.click()));
    }
    agrees = true;
  }
  type("Apples");
  await step("enter", () => fields().forEach(field => press(field, "Enter", 13)));
  await step("keys", () => [["ArrowLeft", 37], [" ", 32]].forEach(key => press(document.body, ...key)));
  // Enough taps to reach a small limit or a winning score.
  if (first.length) await tap(0, "Plums", 21);
  return steps;
}
