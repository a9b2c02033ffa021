// Marking a typed guess without waiting for Python. course/lessons/guesses.py has the same rules
// for the terminal, and a test holds the two together.

/** @typedef {{name: string, count: number}} Kind */

const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)/g;
const FRACTION = /(?<![\d.])(\d+) *\/ *([1-9]\d*)/g;
const ESTIMATE_SLACK = 0.15;

/** Return a text without its capitals and accents. @param {string} text */
export function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Return the numbers as they were typed, or none if there are not `count` of them.
 * @param {string} guess @param {number} count @param {string[]} signs words for minus */
export function numbersIn(guess, count, signs) {
  const signed = guess.split(/\s+/).map((word) => (signs.includes(folded(word)) ? "-" : word));
  const text = signed.join(" ").replace(/[-−–] */g, "-");
  // A comma may be a decimal point, and 0101 may be four bits: the count decides.
  const readings = [text, text.replace(/(?<=\d),(?=\d)/g, ".")];
  if (/^[01 ]*$/.test(text)) readings.push([...text].join(" "));
  for (const reading of readings) {
    const decimals = reading.replace(FRACTION, (_all, above, below) => (above / below).toFixed(6));
    const numbers = decimals.match(NUMBER) ?? [];
    if (numbers.length === count) return [...numbers];
  }
  return [];
}

/** Return whether a guess means a value, which is written as in Python.
 * @param {Kind} kind @param {string} guess @param {string} value @param {string[]} signs */
export function matches({ name, count }, guess, value, signs) {
  const wordsIn = (/** @type {string} */ text) => `${folded(text).match(/[\p{L}\p{N}_]+/gu)}`;
  if (name === "text") return wordsIn(guess) === wordsIn(value);
  const numbers = numbersIn(guess, count, signs);
  const entries = value.replaceAll("True", "1").replaceAll("False", "0");
  const wanted = entries.match(/[^\s,[\]]+/g)?.map(Number) ?? [];
  if (numbers.length !== wanted.length) return false;

  return numbers.every((number, place) => {
    const [typed, right, decimals] = [Number(number), wanted[place], number.split(".")[1]?.length];
    if (name === "estimate") return Math.abs(typed - right) <= ESTIMATE_SLACK * Math.abs(right);
    const isPercent =
      name === "percent"
        ? guess.includes("%") || !decimals || typed > 1
        : guess.includes("%") && wanted.every((each) => Math.abs(each) <= 1);
    // 0.33 is a rounding of 1/3, but a typed 0 or 1 is no rounding of 0.6.
    const slack = decimals || isPercent ? 0.5 * 10 ** -(decimals ?? 0) : 0;
    return Math.abs(typed - (isPercent ? 100 : 1) * right) <= slack + 1e-9;
  });
}
