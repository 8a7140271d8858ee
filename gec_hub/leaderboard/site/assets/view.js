// The page's address holds the whole view, so that reloading, sharing and Back all keep it.
// A control with data-view="NAME" is bound to the parameter NAME. Everything else is drawn from the address.
document.documentElement.classList.add("has-scripts");

const view = (() => {
  const controls = [...document.querySelectorAll("[data-view]")];
  const read = (control) => (control.type === "checkbox" ? (control.checked ? "1" : "") : control.value);
  const initial = (control) => control.querySelector("[selected]")?.value ?? control.options?.[0].value ?? "";
  const painters = [];
  let typingIn = null;

  function get(name) {
    const control = controls.find((one) => one.dataset.view === name);
    const value = new URLSearchParams(location.search).get(name) ?? "";
    const isGone = control?.options && ![...control.options].some((option) => option.value === value);
    return isGone ? initial(control) : value;
  }

  function draw() {
    for (const control of controls) {
      const value = get(control.dataset.view);
      if (control.type === "checkbox") control.checked = Boolean(value);
      else if (control.value !== value) control.value = value;
    }
    for (const paint of painters) paint();
  }

  // `origin` is the element that was used. The address leads to its section, and a run of typing is one step back.
  function set(changes, origin) {
    const address = new URL(location);
    const section = origin.closest("section");
    // The defaults of these follow the ranking, which may have changed by the time a link is opened.
    for (const control of section.querySelectorAll("[data-always]")) {
      address.searchParams.set(control.dataset.view, control.value);
    }
    for (const [name, value] of Object.entries(changes)) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    address.hash = section.id;
    if (origin === typingIn) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    typingIn = origin.matches("input:not([type=checkbox])") ? origin : null;
    draw();
  }

  for (const control of controls) {
    const { view: name, resets } = control.dataset;
    control.addEventListener("input", () => set({ [name]: read(control), ...(resets && { [resets]: "" }) }, control));
  }
  addEventListener("popstate", () => { typingIn = null; draw(); });
  return { get, set, draw, onDraw: (paint) => painters.push(paint) };
})();

// Data comes as scripts, which load from a plain folder as well as from a server.
const load = (() => {
  const loaded = new Map();
  return (path) => {
    if (!loaded.has(path)) {
      loaded.set(path, new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src: path });
        script.onload = () => resolve(script.record);
        script.onerror = () => { loaded.delete(path); reject(new Error(`Could not load ${path}.`)); };
        document.head.append(script);
      }));
    }
    return loaded.get(path);
  };
})();

// What searches compare. Spaces do not count, so that text matches however it was tokenised.
const searchable = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, "");
