// Loads Pyodide with NumPy and neuralkit, and passes each request on to Python.

const ROOT = new URL("../../", import.meta.url);

/** @param {string} address */
async function bytes(address) {
  const response = await fetch(new URL(address, ROOT));
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.arrayBuffer();
}

const decoder = new TextDecoder();

/** Send what a program prints to the page, as it runs. @param {Uint8Array} printed */
function passOn(printed) {
  postMessage({ printed: decoder.decode(printed, { stream: true }) });
  return printed.length;
}

async function load() {
  const archives = Promise.all(["vendor/numpy.zip", "neuralkit.zip", "course.zip"].map(bytes));
  const { loadPyodide } = await import(new URL("vendor/pyodide.mjs", ROOT).href);
  const pyodide = await loadPyodide();
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const calls = pyodide.pyimport("neuralkit.site.browser.calls");
  calls.start();
  pyodide.setStdout({ write: passOn });
  return calls.answer;
}

try {
  const answer = await load();
  self.onmessage = ({ data }) => {
    try {
      postMessage({
        reply: answer(data, (/** @type {string} */ report) => postMessage({ report })),
      });
    } catch (error) {
      postMessage({ crash: String(error) });
    }
  };
  postMessage({});
} catch (error) {
  postMessage({ crash: String(error) });
}
