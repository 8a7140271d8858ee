// Points out one system in the precision-recall plot, and says in words what a hover would.
for (const plot of document.querySelectorAll("#plot")) {
  const points = [...plot.querySelectorAll(".point")];
  for (const point of points) point.addEventListener("click", () => view.set({ point: point.dataset.system }, point));
  view.onDraw(() => {
    const chosen = points.find((point) => point.dataset.system === view.get("point"));
    plot.querySelector(".chosen")?.classList.remove("chosen");
    chosen?.classList.add("chosen");
    chosen?.parentNode.append(chosen);
    plot.querySelector("output").value = chosen?.querySelector("title").textContent ?? "";
  });
}
