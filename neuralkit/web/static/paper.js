// Lays each student's questions on numbered pages. A paper of several pages gets an even number,
// so that printing the whole class on both sides never puts two students on one sheet.

import { element } from "./dom.js";

const PIXELS_PER_MM = 96 / 25.4;
const ROOM = 245 * PIXELS_PER_MM; // a page in paper.html, less its header

/** Return the questions that go on each page. @param {Element[]} blocks */
function packed(blocks) {
  /** @type {{blocks: Node[], height: number}[]} */
  const pages = [];
  for (const block of blocks) {
    const { height } = block.getBoundingClientRect();
    const last = pages.at(-1);
    if (last && last.height + height <= ROOM) {
      last.blocks.push(block);
      last.height += height;
    } else pages.push({ blocks: [block], height });
  }
  return pages;
}

const spare = /** @type {HTMLTemplateElement} */ (document.getElementById("spare"));
// All are measured before any is moved, so that the browser lays the class out only once.
const papers = [...document.querySelectorAll(".paper")].map((paper) => {
  const [header, ...blocks] = paper.children;
  return { paper, header, pages: packed(blocks) };
});
for (const { paper, header, pages } of papers) {
  // A question that is longer than a page runs on to further ones.
  const spans = pages.map(({ height }) => Math.ceil(height / ROOM) || 1);
  let total = spans.reduce((sum, span) => sum + span);
  if (total > 1 && total % 2) {
    // The side that would be blank gives more room to the last question, if that shares a page.
    const last = pages[pages.length - 1].blocks;
    const blocks = last.length > 1 ? last.splice(-1) : [spare.content.cloneNode(true)];
    pages.push({ blocks, height: 0 });
    total += 1;
  }
  let number = 1;
  const laid = pages.map(({ blocks }, place) => {
    const heading = header.cloneNode(true);
    heading.appendChild(element("span", {}, `${number}/${total}`));
    const minHeight = `${252 * (spans[place] ?? 1)}mm`;
    number += spans[place];
    const page = element("div", { className: "page" }, heading, ...blocks);
    page.style.minHeight = minHeight;
    return page;
  });
  paper.replaceChildren(...laid);
}
