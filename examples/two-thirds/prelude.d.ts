// What `helpers.js` gives every JavaScript bot, for an editor to read.
export {};

declare global {
  function average(numbers: number[]): number;
}
