// Sends forms marked data-inplace without leaving the page. Elements that remain keep their identity, and
// with it the focus and whatever marks an agent's tools have put on them.
(() => {
  const isMark = (name) => name === "bid" || name.startsWith("browsergym_");
  const keyOf = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;

  function merge(live, fresh) {
    for (const name of live.getAttributeNames())
      if (!isMark(name) && !fresh.hasAttribute(name)) live.removeAttribute(name);
    for (const { name, value } of fresh.attributes)
      if (live.getAttribute(name) !== value) live.setAttribute(name, value);

    // Texts have no identity to keep. Without them in the way no element has to move, which would blur it.
    const spare = Map.groupBy(live.children, keyOf);
    const pairs = [...fresh.childNodes].map((child) => [spare.get(keyOf(child))?.shift(), child]);
    const kept = new Set(pairs.map(([old]) => old));
    for (const child of [...live.childNodes]) if (!kept.has(child)) child.remove();
    let next = live.firstChild;
    for (const [old, child] of pairs) {
      if (old && old === next) next = next.nextSibling;
      else live.insertBefore(old ?? child, next);
      if (old) merge(old, child);
    }
  }

  async function send(form, button) {
    const fields = new URLSearchParams(new FormData(form, button));
    const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
    const response = await (form.method === "post"
      ? fetch(action, { method: "POST", body: fields })
      : fetch(`${action}?${fields}`));
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    merge(document.querySelector("main"), page.querySelector("main"));
    if (!response.ok) return document.getElementById("alert")?.scrollIntoView({ block: "nearest" });
    form.reset();
    history.replaceState(null, "", response.url);
    document.getElementById(form.dataset.inplace)?.scrollIntoView({ block: "nearest" });
  }

  // In turn, so that an earlier reply never replaces a later one.
  let queue = Promise.resolve();
  document.addEventListener("submit", (event) => {
    if (!event.target.hasAttribute("data-inplace")) return;
    event.preventDefault();
    queue = queue.then(() => send(event.target, event.submitter)).catch(reportError);
  });
})();
