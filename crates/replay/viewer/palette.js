// What tells seats apart: a colour, and a mark for when colour is not enough.

// Each list was searched for the largest least distance in Oklab between any two of its colours, as seen with full colour
// vision and with each kind of dichromacy. The first few are the farthest apart.
const ON_LIGHT = [
  "#0069c3", "#f08700", "#00a587", "#b41e3c", "#c3e100", "#780087", "#78e1ff", "#9669ff", "#b496c3",
  "#967800", "#690f00", "#96c387", "#1e2db4", "#00b4ff", "#ffb4c3", "#ff4b69", "#3c2d5a", "#785a87",
];
const ON_DARK = [
  "#2d87f0", "#ff960f", "#1ec3a5", "#e12d5a", "#c3ff3c", "#872da5", "#696996", "#ffe1a5", "#96ffff",
  "#f0b4e1", "#b4d278", "#b48700", "#a51e5a", "#3c4bd2", "#d24bc3", "#965a00", "#96a5e1", "#3c8778",
];
const GOLDEN_ANGLE = 137.508;

/**
 * For a seat beyond the lists.
 * @param {number} seat
 */
function spareColour(seat) {
  const channels = [0, 120, 240].map((turn) => 110 + 30 * (seat % 3) + 80 * Math.cos(((seat * GOLDEN_ANGLE + turn) * Math.PI) / 180));
  return `#${channels.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {number} seat
 * @param {boolean} isDark
 */
export function colours(seat, isDark) {
  const colour = (isDark ? ON_DARK : ON_LIGHT)[seat] ?? spareColour(seat);
  const [red, green, blue] = [1, 3, 5].map((at) => (Number.parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  return { colour, ink: 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 ? "#000000" : "#ffffff" };
}

/**
 * A name's initial; if others share that, with a second character; and if all those are taken, the seat's number.
 * @param {string[]} names
 */
export function marks(names) {
  const spellings = names.map((name) => name.match(/[\p{L}\p{N}]/gu) ?? []);
  const initials = spellings.map(([first = ""]) => (/\p{L}/u.test(first) ? [...first.toUpperCase()][0] : ""));
  const taken = new Set();
  return spellings.map(([, ...rest], seat) => {
    const initial = initials[seat];
    const isShared = initials.indexOf(initial) !== initials.lastIndexOf(initial);
    const seconds = [...rest.filter((character) => /[\p{Lu}\p{N}]/u.test(character)).reverse(), ...rest];
    const choices = isShared ? seconds.map((second) => initial + second.toLowerCase()) : [initial];
    const mark = choices.find((choice) => initial && !taken.has(choice)) ?? String(seat + 1);
    taken.add(mark);
    return mark;
  });
}
