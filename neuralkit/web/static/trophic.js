// The trophic report: choosing a species, saving a figure, and printing.
import { element } from "./dom.js";

const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("chooser"));
const finder = /** @type {HTMLInputElement} */ (document.querySelector(".finder"));
const unfound = /** @type {HTMLElement} */ (document.getElementById("unfound"));
const names = [...document.querySelectorAll("option")].filter((each) => each.closest("#names"));

/** @param {string} id */
function choose(id) {
  const card = document.getElementById(id);
  if (!card?.classList.contains("card")) return null;
  document.querySelector(".chosen")?.classList.remove("chosen");
  card.classList.add("chosen");
  chooser.value = id;
  return card;
}

function followAddress() {
  choose(location.hash.slice(1))?.scrollIntoView();
}

function find() {
  const wanted = finder.value.trim().toLowerCase();
  const partly = names.filter((option) => option.value.toLowerCase().includes(wanted));
  const match =
    partly.find((option) => option.value.toLowerCase() === wanted) ??
    partly.find((option) => !option.dataset.why) ??
    partly.at(0);
  unfound.textContent = (wanted && (match ? match.dataset.why : unfound.dataset.absent)) ?? "";
  const card = [...chooser.options].find((option) => option.text === match?.value);
  if (wanted && card) {
    location.hash = card.value;
    followAddress();
  }
}

// A PNG's pHYs chunk for 300 dots an inch. It goes after the 33 bytes of the header.
const RESOLUTION = new Uint8Array([
  0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118,
]);

/** @param {string} svg */
async function asPng(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const [width, height] = [image.width, image.height].map((side) => (side * 300) / 96);
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  const png = await new Promise((done) => canvas.toBlob(done));
  return new Blob([png.slice(0, 33), RESOLUTION, png.slice(33)], { type: "image/png" });
}

/** @param {HTMLElement} figure @param {string} kind */
async function save(figure, kind) {
  const svg = new XMLSerializer().serializeToString(figure.getElementsByTagName("svg")[0]);
  const file = kind === "png" ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" });
  const download = `${figure.dataset.file}.${kind}`;
  element("a", { href: URL.createObjectURL(file), download }).click();
}

document.body.classList.add("choosing");
choose(chooser.value);
followAddress();
addEventListener("hashchange", followAddress);
chooser.addEventListener("change", () => {
  choose(chooser.value);
  history.replaceState(null, "", `#${chooser.value}`);
});
finder.addEventListener("change", find);
document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const figure = target.closest("figure");
  if (figure && target.dataset.save) save(figure, target.dataset.save);
});

/** @type {HTMLDetailsElement[]} */
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details")].filter((each) => !each.open);
  for (const each of folded) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of folded) each.open = false;
});
