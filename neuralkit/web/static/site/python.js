// Python, in a worker that starts when it is first needed. site/browser/calls.py lists the calls.
//
// A static host cannot let a page interrupt a worker, so a call is stopped by replacing the worker.

import { BusySign, words } from "./page.js";

/** The call was cut short: by the reader, because its time was up, or because Python crashed. */
export class Stopped extends Error {
  /** @param {"reader" | "time" | "ended"} reason @param {string} [message] */
  constructor(reason, message = words.stopped) {
    super(message);
    this.reason = reason;
  }
}

/** @typedef {{seconds?: number, onReport?: (report: any) => void, onPrint?: (text: string) => void}} Options */

/** @type {Promise<Worker> | null} */
let started = null;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Set<() => void>} one for each call that is running or waiting */
const stoppers = new Set();

/** Start Python ahead of a call that is likely to come. That call reports any failure. */
export function warm() {
  start().catch(() => {});
}

/** Wait while Python is starting, if it is. */
export async function whileStarting() {
  await started?.catch(() => {});
}

function start() {
  started ??= newWorker().catch((error) => {
    started = null;
    throw error;
  });
  return started;
}

/** @returns {Promise<Worker>} */
function newWorker() {
  return new Promise((resolve, reject) => {
    if (!("python" in document.body.dataset)) return reject(new Error(words.noPython));
    const sign = new BusySign(words.loading);
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const fail = () => {
      sign.end();
      worker.terminate();
      reject(new Error(words.noPython));
    };
    worker.onerror = fail;
    worker.onmessage = ({ data }) => {
      if (data.crash) return fail();
      sign.end();
      resolve(worker);
    };
  });
}

/** @param {string} name @param {object} parameters */
function requestFor(name, parameters) {
  return JSON.stringify({ name, language: document.documentElement.lang, arguments: parameters });
}

/** Return what a Python function returns. Calls take turns. `seconds` may pass after a report.
 * @param {string} name @param {object} parameters @param {Options} [options]
 * @returns {Promise<any>} */
export function call(name, parameters, options = {}) {
  const request = requestFor(name, parameters);
  const { promise, resolve, reject } = Promise.withResolvers();
  const control = new AbortController();
  const stopper = () => {
    control.abort();
    reject(new Stopped("reader"));
  };
  stoppers.add(stopper);
  queue = queue
    .then(start)
    .then((worker) => control.signal.aborted || send(worker, request, control.signal, options))
    .then(resolve, (error) => {
      if (error instanceof Stopped) started = null;
      reject(error);
    });
  return promise.finally(() => stoppers.delete(stopper));
}

/** As `call`, but wait for no other, which may never end: a second worker is used if need be.
 * @param {string} name @param {object} parameters @returns {Promise<any>} */
export async function callAtOnce(name, parameters) {
  if (stoppers.size === 0) return call(name, parameters);
  const worker = await newWorker();
  const reply = send(worker, requestFor(name, parameters), new AbortController().signal, {});
  return reply.finally(() => worker.terminate());
}

/** Stop every call. */
export function stop() {
  for (const stopper of stoppers) stopper();
}

/** @param {Worker} worker @param {string} request @param {AbortSignal} signal
 * @param {Options} options */
function send(worker, request, signal, { seconds, onReport, onPrint }) {
  let timer = 0;
  const sign = new BusySign(words.working);
  return new Promise((resolve, reject) => {
    /** @param {Error} reason */
    const abandon = (reason) => {
      worker.onmessage = null; // or what it has printed would go on arriving
      worker.terminate();
      reject(reason);
    };
    const wind = () => {
      clearTimeout(timer);
      if (seconds) timer = setTimeout(() => abandon(new Stopped("time")), 1000 * seconds);
    };
    signal.onabort = () => abandon(new Stopped("reader"));
    worker.onmessage = ({ data }) => {
      if (data.crash) return abandon(new Stopped("ended", `${words.crashed}\n${data.crash}`));
      if ("printed" in data) return onPrint?.(data.printed);
      if (data.report) {
        wind();
        const report = JSON.parse(data.report);
        if (report.step) {
          sign.text = words.runningStep.replace("{number}", report.step);
          sign.share = report.share;
        }
        return onReport?.(report);
      }
      const { value, refusal } = JSON.parse(data.reply);
      return refusal === undefined ? resolve(value) : reject(new Error(refusal));
    };
    worker.postMessage(request);
  }).finally(() => {
    clearTimeout(timer);
    sign.end();
  });
}
