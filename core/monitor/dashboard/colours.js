// The colours of cards and groups. They show on light and dark pages, and avoid red, which means trouble.

const palette = [
  "#2f7ed8", "#e8862a", "#17a8a0", "#9558d6", "#e0559f", "#a8a320", "#62b8f0", "#9c6240",
  "#5cb85c", "#5c62e0", "#e0b040", "#c890d8", "#2b7d86", "#f09880", "#6b8030", "#a84878",
];

/** @type {(place: number) => string} */
export const colourAt = (place) => palette[place % palette.length];

/**
 * The colour follows the number in the label, so it stays when other cards come and go.
 * @type {(label: string) => string}
 */
export function cardColour(label) {
  const number = /^gpu(\d+)$/.exec(label);
  return number ? colourAt(Number(number[1])) : "#8590a0";
}
