// The sentence viewer. Data comes as scripts, which load from a plain folder as well as from a server.
// A gold sentence is [tokens, references, types]; a reference is a list of [start, end, replacement, type].
// A system's sentence is [edits, figures]; its edits are [start, end, replacement, agreed].
(() => {
  const PAGE = 10;
  const root = document.getElementById("sentences");
  const form = root.querySelector("form");
  const list = root.querySelector(".list");
  const status = root.querySelector("output");
  const [previous, next] = root.querySelectorAll(".pager button");
  const loaded = new Map();
  let page = 0;
  let latest = 0;

  function load(path) {
    if (!loaded.has(path)) {
      loaded.set(path, new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src: path });
        script.onload = () => resolve(script.record);
        script.onerror = () => { loaded.delete(path); reject(new Error(`Could not load ${path}.`)); };
        document.head.append(script);
      }));
    }
    return loaded.get(path);
  }

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  function edited(tokens, edits, gap, isGold) {
    const pieces = [];
    let position = 0;
    for (const [start, end, replacement, label] of edits) {
      if (start > position) pieces.push(tokens.slice(position, start).join(gap));
      const original = tokens.slice(start, end).join(gap);
      const edit = element("span", isGold || label ? "agreed" : "differs");
      if (replacement === null) edit.append(element("mark", "", original || "∧"));
      else if (original) edit.append(element("del", "", original));
      if (replacement) edit.append(element("ins", "", gap ? replacement : replacement.replaceAll(" ", "")));
      if (isGold && label) edit.append(element("span", label === form.type.value ? "type chosen" : "type", label));
      if (!isGold) edit.title = label ? "As in a reference" : "In no reference";
      pieces.push(edit);
      position = Math.max(position, end);
    }
    if (position < tokens.length) pieces.push(tokens.slice(position).join(gap));
    return pieces.flatMap((piece, index) => (index ? [gap, piece] : [piece]));
  }

  function row(className, who, pieces, language, counts = "") {
    const text = element("span", "text", ...pieces);
    text.lang = language;
    const name = Object.assign(element("span", "who", who), { title: who });
    return element("div", `row ${className}`, name, text, element("span", "counts", counts));
  }

  function sentence(index, gold, systems) {
    const [tokens, references] = gold.sentences[index];
    const { gap, language } = gold;
    const node = element("article", "sentence", row("source", `Line ${index + 1}`, [tokens.join(gap)], language));
    references.forEach((edits, number) => {
      const who = references.length > 1 ? `Reference ${number + 1}` : "Reference";
      node.append(row("gold", who, edited(tokens, edits, gap, true), language, edits.length ? "" : "no edit"));
    });
    for (const { name, sentences } of systems) {
      const [edits, figures] = sentences[index];
      node.append(row("system", name, edited(tokens, edits, gap, false), language, figures));
    }
    return node;
  }

  function matches(index, gold, systems) {
    const [tokens, references, types] = gold.sentences[index];
    const [a, b] = systems.map((system) => system.sentences[index][0]);
    const { type, show, search } = form;
    if (type.value && !types.includes(type.value)) return false;
    if (!tokens.join(gold.gap).toLowerCase().includes(search.value.trim().toLowerCase())) return false;
    if (show.value === "disagree") return JSON.stringify(a) !== JSON.stringify(b);
    if (show.value === "unsupported") return [...a, ...b].some((edit) => !edit[3]);
    if (show.value === "untouched") return !a.length && !b.length && references.every((edits) => edits.length);
    return true;
  }

  async function draw() {
    const request = ++latest;
    const chosen = [form.a, form.b].map((select) => select.selectedOptions[0]);
    try {
      const [gold, ...records] = await Promise.all([root.dataset.gold, ...chosen.map((o) => o.value)].map(load));
      if (request !== latest) return;
      const systems = records.map((record, i) => ({ name: chosen[i].textContent, sentences: record.sentences }));
      const found = [...gold.sentences.keys()].filter((index) => matches(index, gold, systems));
      const shown = found.slice(page * PAGE, (page + 1) * PAGE);
      const distinct = chosen[0].value === chosen[1].value ? systems.slice(1) : systems;
      list.replaceChildren(...shown.map((index) => sentence(index, gold, distinct)));
      status.value = found.length
        ? `${page * PAGE + 1}–${page * PAGE + shown.length} of ${found.length} sentences`
        : "No sentence matches.";
      const focused = document.activeElement;
      previous.disabled = page === 0;
      next.disabled = (page + 1) * PAGE >= found.length;
      if (focused.disabled) (focused === next ? previous : next).focus();
    } catch (error) {
      status.value = error.message;
    }
  }

  form.addEventListener("input", () => { page = 0; draw(); });
  form.addEventListener("submit", (event) => event.preventDefault());
  previous.addEventListener("click", () => { page -= 1; draw(); });
  next.addEventListener("click", () => { page += 1; draw(); });
  draw();
})();
