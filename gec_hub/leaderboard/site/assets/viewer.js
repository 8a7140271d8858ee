// The sentence viewer, for the two systems that compare.js has chosen.
// A gold sentence is [tokens, references, types]; a reference is a list of [start, end, replacement, type].
// A system's sentence is [edits, figures]; its edits are [start, end, replacement, right, type].
// A detection has no replacement, but may end with the corrections that it suggests.
// `right` is null where the metric does not judge an edit.
(() => {
  const PAGE = 10;
  const root = document.getElementById("sentences");
  const list = root.querySelector(".list");
  const [status, previous, next] = root.querySelector(".pager").children;
  let page = 1;
  let latest = 0;

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  const goldEdit = ([start, end, replacement, type, fix]) => ({ start, end, replacement, type, fix, verdict: "agreed" });
  const systemEdit = ([start, end, replacement, right, type, fix]) =>
    ({ start, end, replacement, type, fix, verdict: right === null ? "neutral" : right ? "agreed" : "differs" });

  function label(edit, text) {
    const node = element("span", `type ${edit.verdict}`, text, edit.fix ? ` → ${edit.fix}` : "");
    node.classList.toggle("chosen", Boolean(edit.type) && edit.type === view.get("type"));
    return node;
  }

  // Detections may overlap. Each token is printed once, and a span that overlaps another gives its positions.
  function marked(tokens, edits) {
    const overlaps = (edit) => edits.some((other) => other !== edit && other.start < edit.end && edit.start < other.end);
    return tokens.map((token, index) => {
      const covering = edits.filter((edit) => edit.start <= index && index < edit.end);
      if (!covering.length) return token;
      const { verdict } = covering.find((edit) => edit.verdict === "agreed") ?? covering[0];
      const ending = covering.filter((edit) => edit.type && Math.min(edit.end, tokens.length) === index + 1);
      const labels = ending.map((edit) => label(edit, edit.type + (overlaps(edit) ? ` ${edit.start + 1}–${edit.end}` : "")));
      return element("span", verdict, element("mark", "", token), ...labels);
    }).concat(edits.filter((edit) => edit.start >= tokens.length || edit.start >= edit.end).map((edit) =>
      element("span", edit.verdict, element("mark", "", "∧"), label(edit, `${edit.type ?? ""} ${edit.start + 1}`))));
  }

  function corrected(tokens, edits, gap) {
    const pieces = [];
    let position = 0;
    for (const edit of edits) {
      if (edit.start > position) pieces.push(tokens.slice(position, edit.start).join(gap));
      const original = tokens.slice(Math.max(edit.start, position), edit.end).join(gap);
      const node = element("span", edit.verdict);
      if (edit.replacement === null) node.append(element("mark", "", original || "∧"));
      else if (original) node.append(element("del", "", original));
      if (edit.replacement) node.append(element("ins", "", edit.replacement.replaceAll(" ", gap)));
      if (edit.type) node.append(label(edit, edit.type));
      pieces.push(node);
      position = Math.max(position, edit.end);
    }
    return position < tokens.length ? [...pieces, tokens.slice(position).join(gap)] : pieces;
  }

  function sentence(index, gold, systems) {
    const [tokens, references] = gold.sentences[index];
    const row = (className, who, edits, counts = "") => {
      const detects = edits.length && edits.every((edit) => edit.replacement === null);
      const pieces = detects ? marked(tokens, edits) : corrected(tokens, edits, gold.gap);
      const text = element("span", "text", ...pieces.flatMap((piece, at) => (at ? [gold.gap, piece] : [piece])));
      Object.assign(text, { lang: gold.language, dir: "auto" });
      const name = element("span", "who", element("bdi", "", who));
      return element("div", `row ${className}`, name, text, element("span", "counts", counts));
    };
    const node = element("article", "sentence", row("source", `Line ${index + 1}`, []));
    references.forEach((edits, number) => {
      const who = references.length > 1 ? `Reference ${number + 1}` : "Reference";
      node.append(row("gold", who, edits.map(goldEdit), edits.length ? "" : "no edit"));
    });
    for (const { name, sentences } of systems) {
      const [edits, figures] = sentences[index];
      node.append(row("system", name, edits.map(systemEdit), figures));
    }
    return node;
  }

  // What a system made of the sentence, however the scorer drew its edits.
  function outcome(tokens, edits) {
    if (edits.some((edit) => edit[2] === null)) return JSON.stringify(edits);
    const words = [...tokens];
    for (const [start, end, replacement] of [...edits].reverse()) words.splice(start, end - start, replacement);
    return words.filter(Boolean).join(" ");
  }

  function matching(gold, systems) {
    const [type, show, search, line] = ["type", "show", "search", "line"].map(view.get);
    const wanted = searchable(search);
    return [...gold.sentences.keys()].filter((index) => {
      const [tokens, references, types] = gold.sentences[index];
      const [a, b = a] = systems.map((system) => system.sentences[index][0]);
      if (line && Number(line) !== index + 1) return false;
      if (type && !types.includes(type)) return false;
      if (wanted && !searchable(tokens.join("")).includes(wanted)) return false;
      if (show === "disagree") return outcome(tokens, a) !== outcome(tokens, b);
      if (show === "unsupported") return [...a, ...b].some((edit) => edit[3] === false);
      if (show === "untouched") return !a.length && !b.length && references.every((edits) => edits.length);
      return true;
    });
  }

  async function loadSystem(option) {
    if (!option.dataset.sentences) throw new Error(`The sentences of ${option.textContent} were not kept.`);
    return { name: option.textContent, sentences: (await load(option.dataset.sentences)).sentences };
  }

  function show(gold, systems) {
    const found = matching(gold, systems);
    const pages = Math.ceil(found.length / PAGE);
    page = Math.max(1, Math.min(parseInt(view.get("page"), 10) || 1, pages));
    const first = (page - 1) * PAGE;
    const shown = found.slice(first, first + PAGE);
    list.replaceChildren(...shown.map((index) => sentence(index, gold, systems)));
    status.value = found.length ? `${first + 1}–${first + shown.length} of ${found.length} sentences` : "No sentence matches.";
    const focused = document.activeElement;
    previous.disabled = page === 1;
    next.disabled = page >= pages;
    if (focused.disabled) (focused === next ? previous : next).focus();
  }

  view.onDraw(async () => {
    const request = ++latest;
    const chosen = pair.slice(pair[0].value === pair[1].value ? 1 : 0).map((select) => select.selectedOptions[0]);
    try {
      const [gold, ...systems] = await Promise.all([load(root.dataset.gold), ...chosen.map(loadSystem)]);
      if (request === latest) show(gold, systems);
    } catch (error) {
      if (request !== latest) return;
      list.replaceChildren();
      status.value = error.message;
    }
  });
  previous.addEventListener("click", () => view.set({ page: page > 2 ? page - 1 : "" }, previous));
  next.addEventListener("click", () => view.set({ page: page + 1 }, next));
})();
