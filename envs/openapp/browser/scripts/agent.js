// Our side of a page, in a world of its own. `memory` lasts as long as the page. What is thrown as a text is
// the reason that the agent is given.
function makeAgent() {
  const memory = (globalThis[Symbol.for("envstudio")] ??= new Map());
  const kept = (name, make) => memory.get(name) ?? memory.set(name, make()).get(name);
  const bidOf = kept("bidOf", () => new WeakMap());
  const counters = kept("counters", () => new WeakMap());
  const byBid = kept("byBid", () => new Map());

  // A form's fields hide the form's own members of the same name, so these go to the prototypes.
  const tagOf = (element) => Reflect.get(Element.prototype, "localName", element);
  const isFrame = (element) => ["iframe", "frame"].includes(tagOf(element));
  const quoted = (text) => JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
  const named = (element) => `${bidOf.has(element) ? `[${bidOf.get(element)}] ` : ""}<${tagOf(element)}>`;

  function isStandard(element) {
    if (element.namespaceURI !== "http://www.w3.org/1999/xhtml") return ["svg", "a"].includes(tagOf(element));
    return !tagOf(element).includes("-") && String(element.constructor.name) !== "HTMLUnknownElement";
  }

  // a to z, and then aA, aB and so on: each frame's part of a bid starts with its one small letter.
  function frameLetters(number) {
    if (number < 26) return String.fromCharCode(97 + number);
    return frameLetters(Math.floor(number / 26) - 1) + String.fromCharCode(65 + (number % 26));
  }

  // Chromium leaves unnamed images, canvases, forms and labels out of the tree unless they have an ARIA attribute.
  // BrowserGym gives every element one, so agents expect to see them.
  const filler = "envstudio";
  function keepInTree(element) {
    if (["div", "span"].includes(tagOf(element)) || element.hasAttribute("aria-description")) return;
    element.setAttribute("aria-description", filler);
  }

  function mark(root, page, prefix) {
    if (!counters.has(page)) counters.set(page, { elements: 0, frames: 0 });
    const counter = counters.get(page);
    for (const element of root.querySelectorAll("*")) {
      if (isStandard(element)) {
        if (!bidOf.has(element)) {
          bidOf.set(element, prefix + (isFrame(element) ? frameLetters(counter.frames++) : counter.elements++));
        }
        const bid = bidOf.get(element);
        byBid.set(bid, element);
        if (element.getAttribute("bid") !== bid) element.setAttribute("bid", bid);
        keepInTree(element);
        if (isFrame(element) && element.contentDocument) mark(element.contentDocument, element.contentDocument, bid);
      } else if (element.hasAttribute("bid")) {
        element.removeAttribute("bid");
      }
      if (element.shadowRoot) mark(element.shadowRoot, page, prefix);
    }
  }

  // These are marked in worlds of their own, since no script sees into them.
  const foreignFrames = () => [...byBid].filter(([, each]) => isFrame(each) && !each.contentDocument).map(([bid]) => bid);

  // A caret that blinks would make two pictures of one page differ. An adopted sheet does not show in the HTML.
  function steadyCaret() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(":root { caret-animation: manual }");
    document.adoptedStyleSheets.push(sheet);
    return sheet;
  }

  function markFrom(prefix) {
    kept("caretSheet", steadyCaret);
    byBid.clear();
    mark(document, document, prefix);
    return foreignFrames();
  }

  // What has been typed or chosen is written into a copy, since in the page it would become the default.
  function serialize() {
    if (!document.documentElement) return "";
    const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
    for (const each of [copy, ...copy.querySelectorAll(`[aria-description=${filler}]`)]) {
      if (each.getAttribute("aria-description") === filler) each.removeAttribute("aria-description");
    }
    const copies = copy.querySelectorAll("input, textarea, option");
    document.querySelectorAll("input, textarea, option").forEach((live, index) => {
      const field = copies[index];
      if (tagOf(live) === "option") field.toggleAttribute("selected", live.selected);
      else if (tagOf(live) === "textarea") field.textContent = live.value;
      else if (["checkbox", "radio"].includes(live.type)) field.toggleAttribute("checked", live.checked);
      else if (live.value !== live.defaultValue && live.type !== "password") field.setAttribute("value", live.value);
    });
    return (document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "") + copy.outerHTML;
  }

  function find(bid) {
    if (/^[#.[]/.test(bid) && !byBid.has(bid.slice(1, -1))) {
      let found;
      try {
        found = document.querySelector(bid);
      } catch {
        throw `There is no element with the bid or selector ${quoted(bid)}.`;
      }
      if (!found) throw `No element matches the selector ${quoted(bid)}.`;
      return found;
    }
    const element = byBid.get(bid.trim().replace(/^\[(.*)]$/, "$1"));
    if (!element?.isConnected) throw `There is no element with the bid ${quoted(bid)}.`;
    return element;
  }

  const frameOf = (element) => element.ownerDocument.defaultView?.frameElement;

  // Where the element's document starts in the viewport.
  function originOf(element) {
    const frame = frameOf(element);
    if (!frame) return { x: 0, y: 0 };
    const [outer, box, style] = [originOf(frame), frame.getBoundingClientRect(), getComputedStyle(frame)];
    return {
      x: outer.x + box.x + frame.clientLeft + parseFloat(style.paddingLeft),
      y: outer.y + box.y + frame.clientTop + parseFloat(style.paddingTop),
    };
  }

  function elementAt({ x, y }, root = document, origin = { x: 0, y: 0 }) {
    const hit = root.elementFromPoint(x - origin.x, y - origin.y);
    if (hit?.shadowRoot && hit.shadowRoot !== root) return elementAt({ x, y }, hit.shadowRoot, origin) ?? hit;
    const inner = hit && isFrame(hit) && hit.contentDocument?.documentElement;
    return (inner && elementAt({ x, y }, hit.contentDocument, originOf(inner))) || hit;
  }

  function holds(element, hit) {
    for (let node = hit; node; node = node.assignedSlot ?? node.parentNode ?? node.host ?? node.defaultView?.frameElement) {
      if (node === element || (node.nodeName === "LABEL" && node.control === element)) return true;
    }
    return false;
  }

  // The part of a box that is in the viewport, or nothing.
  function inViewport(box, origin, size = { width: innerWidth, height: innerHeight }) {
    const [x, y] = [Math.max(box.left + origin.x, 0), Math.max(box.top + origin.y, 0)];
    const width = Math.min(box.right + origin.x, size.width) - x;
    const height = Math.min(box.bottom + origin.y, size.height) - y;
    return width > 0 && height > 0 ? { x, y, width, height } : null;
  }

  // The middle first. A styled checkbox is often hidden behind its label, which then stands for it.
  function* pointsOn(element) {
    const origin = originOf(element);
    for (const part of [element, ...(element.labels ?? [])]) {
      for (const box of [...part.getClientRects()].map((each) => inViewport(each, origin)).filter(Boolean)) {
        for (const down of [0.5, 0.15, 0.85]) {
          for (const across of [0.5, 0.15, 0.85]) yield { x: box.x + box.width * across, y: box.y + box.height * down };
        }
      }
    }
  }

  function exposedPoint(element) {
    for (const point of pointsOn(element)) if (holds(element, elementAt(point))) return point;
    return null;
  }

  function reach(element) {
    if (element.matches(":disabled, [aria-disabled=true]")) throw `${named(element)} is disabled.`;
    // A frame cannot tell whether the page around it has it in view.
    let point = window === top ? exposedPoint(element) : null;
    if (!point) {
      element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      point = exposedPoint(element);
    }
    if (point) return point;
    const first = pointsOn(element).next().value;
    const cover = first && element.checkVisibility({ visibilityProperty: true }) && elementAt(first);
    throw cover ? `${named(element)} is covered by ${named(cover)}.` : `${named(element)} is not visible.`;
  }

  const typedKinds = ["text", "search", "email", "url", "tel", "password", "number"];
  const pickedKinds = ["date", "datetime-local", "month", "week", "time", "color", "range"];
  const clickable = `a[href], button, input, label, summary, [onclick], [tabindex]:not([tabindex^="-"]),
    [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab], [role=option],
    [role=menuitem], [role=treeitem]`;

  function takenBy(element) {
    const tag = tagOf(element);
    if (element.matches(":disabled")) return null;
    if (tag === "select") return "select_option";
    const isField = tag === "textarea" || (tag === "input" && [...typedKinds, ...pickedKinds].includes(element.type));
    if (isField ? !element.readOnly : element.isContentEditable) return "fill";
    return element.matches(clickable) ? "click" : null;
  }

  // The parts of a date or a colour are not typed as they are written, so such a field is given its value.
  function pick(field, text) {
    const trial = field.cloneNode();
    trial.value = text;
    if (trial.value.toLowerCase() !== text.toLowerCase()) throw `${quoted(text)} is no value for a ${field.type} field.`;
    field.focus({ preventScroll: true });
    field.value = text;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  return {
    find,
    markFrom,
    markAndSerialize: () => ({ foreignFrames: markFrom(""), html: serialize() }),

    foreignFrameAround(bid) {
      const isAround = (frame) => new RegExp(`^\\W*${frame}[a-z0-9]`).test(bid);
      return foreignFrames().find(isAround) ?? null;
    },

    // `tab` has the viewport's size, and where this document starts in it.
    locate: (bids, tab) =>
      bids.flatMap((bid) => {
        const element = byBid.get(bid);
        const own = element && inViewport(element.getBoundingClientRect(), originOf(element));
        const box = own && inViewport(DOMRect.fromRect(own), tab, tab);
        if (!box || !exposedPoint(element)) return [];
        return [{ bid, box: [box.x, box.y, box.width, box.height].map(Math.round), takes: takenBy(element) }];
      }),

    aim(bid) {
      const element = find(bid);
      const list = tagOf(element) === "option" && element.closest("select");
      if (list && !list.multiple && list.size <= 1) throw `Choose an option with select_option on ${named(list)}.`;
      return reach(element);
    },

    // Selects what the field holds, and returns what to type over it: null if nothing is left to do.
    prepareFill(bid, text) {
      const field = find(bid).control ?? find(bid);
      reach(field);
      if (takenBy(field) !== "fill") throw `${named(field)} ${field.readOnly ? "is read-only" : "does not take text"}.`;
      if (field.type === "number" && Number.isNaN(Number(text))) throw `${quoted(text)} is not a number.`;
      if (pickedKinds.includes(field.type)) return pick(field, text.trim()) ?? null;
      field.focus({ preventScroll: true });
      if (field.select) field.select();
      else field.ownerDocument.getSelection().selectAllChildren(field);
      // In a field of one line, a line break would send the form.
      return tagOf(field) === "input" ? text.replace(/\r\n|[\r\n]/g, " ") : text;
    },

    // Where to click, and for a list that drops down, how many times to press Down from its top.
    prepareChoice(bid, value) {
      const list = find(bid).control ?? find(bid);
      if (tagOf(list) !== "select") throw `${named(list)} has no options to select.`;
      const point = reach(list);
      const options = [...list.options].filter((each) => getComputedStyle(each).display !== "none");
      const option = options.find((each) => each.value === value) ?? options.find((each) => each.label === value.trim());
      if (!option) {
        const offered = options.slice(0, 30).map((each) => quoted(each.label)).join(", ");
        throw `${named(list)} has no option ${quoted(value)}. It has ${offered || "none"}${options.length > 30 ? ", …" : "."}`;
      }
      if (option.matches(":disabled")) throw `The option ${quoted(option.label)} is disabled.`;
      if (list.multiple || list.size > 1) return { point: reach(option) };
      const position = options.filter((each) => !each.matches(":disabled")).indexOf(option);
      return CSS.supports("selector(:open)") && list.matches(":open") ? { position } : { point, position };
    },

    // Whether a frame passes with no change, once the animations that will end soon have ended.
    async staysStill() {
      let changed = false;
      const notice = () => (changed = true);
      const watch = new MutationObserver(notice);
      watch.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      addEventListener("scroll", notice, true);
      await new Promise(requestAnimationFrame);
      const ending = document
        .getAnimations()
        .filter((each) => each.playState === "running" && each.effect?.getComputedTiming().endTime <= 1000);
      await Promise.allSettled(ending.map((each) => each.finished));
      watch.disconnect();
      removeEventListener("scroll", notice, true);
      return !changed && !ending.length;
    },
  };
}
