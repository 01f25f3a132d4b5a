// Turns figures into text.

/** @import {Reading} from "./api.js" */

/** @type {(...parts: (string | false | null)[]) => string} */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(value: Reading, unit: string) => string} */
export const whole = (value, unit) => (value === null ? "–" : `${Math.round(value).toLocaleString()} ${unit}`);

/**
 * Gives four digits and a prefix, as in "61.25 MH/s".
 * @type {(value: Reading, unit?: string) => string}
 */
export function scaled(value, unit = "") {
  if (value === null) return "–";
  const prefixes = ["", "k", "M", "G", "T", "P", "E"];
  const rounded = Number(value.toPrecision(4));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), prefixes.length - 1);
  const digits = (rounded / 1000 ** power).toLocaleString([], { maximumSignificantDigits: 4, useGrouping: false });
  return `${digits} ${prefixes[power]}${unit}`.trimEnd();
}

/** @type {(value: Reading) => string} */
export const hashrate = (value) => scaled(value, "H/s");

/** @type {(fraction: number) => string} */
export const percent = (fraction) => fraction.toLocaleString([], { style: "percent", maximumSignificantDigits: 2 });

/** @type {(seconds: number) => string} */
export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 2) return `${Math.round(seconds)} s`;
  if (hours < 2) return `${minutes} min`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days ${hours % 24} h`;
}

/**
 * Gives the time in the browser's zone and style, with the date unless it is today.
 * @type {(unixSeconds: number) => string}
 */
export function clockTime(unixSeconds) {
  const when = new Date(unixSeconds * 1000);
  return when.toDateString() === new Date().toDateString() ? when.toLocaleTimeString() : when.toLocaleString();
}

/**
 * Makes a sentence of one of the rig's phrases. A name at its start, such as a pool's, keeps its case.
 * @type {(phrase: string) => string}
 */
export const sentence = (phrase) =>
  phrase.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase()).replace(/([^.!?])$/, "$1.");
