// The paired test of the two chosen systems, from the JSON export. The options are in the order of its rows.
const pair = [...document.querySelectorAll("#compare [data-always]")];

(() => {
  const verdict = document.getElementById("verdict");
  const alpha = Number(document.getElementById("compare").dataset.alpha);
  let table;

  function describe() {
    const [first, second] = pair.map((select) => select.selectedIndex).sort((a, b) => a - b);
    if (first === second) return "";
    const [better, worse] = [first, second].map((place) => Object.values(table.results[place].scores)[0]);
    const [leader, other] = [first, second].map((place) => `\u2068${pair[0].options[place].textContent}\u2069`);
    const percent = (score) => (100 * score.value).toFixed(2);
    const p = table.p_values[first][second];
    const figures = `${better.label} is ${percent(better)} for ${leader}, and ${percent(worse)} for ${other}.`;
    if (p === null) return `${figures} There is no paired test, as one of them has no resamples.`;
    return `${figures} The paired test ${p < alpha ? "separates" : "cannot separate"} them (p = ${p.toFixed(3)}).`;
  }

  view.onDraw(async () => {
    try {
      table ??= JSON.parse((await load(document.body.dataset.exports)).json).tables[0];
      verdict.value = describe();
    } catch (error) {
      verdict.value = error.message;
    }
  });
})();
