// The messages of Web Worker Wars, for editors and for `tsc`.

interface Cell {
  x: number;
  y: number;
}

interface Fighter {
  name: string;
  /** 0 up, 1 right, 2 down, 3 left. */
  direction: number;
  life: number;
  shield: number;
}

interface State {
  player: Fighter & Cell & { ap: number };
  /** The cells in sight that are not empty, the bot's own included. */
  fow: (Cell & { object: "wall" | Fighter })[];
  turn: number;
  size: number;
}

interface Order {
  action: "move" | "shoot";
  options: Cell;
  direction?: number;
}

type Message =
  | { call: "callback"; arguments: State }
  | { call: "onAfterMove"; arguments: Cell & { direction: number } }
  | { call: "onHit"; arguments: Cell & { target: string } }
  | { call: "onDamage"; arguments: { attacker: string; from: Cell; life: number; shield: number } }
  | { call: "onKill"; arguments: { target: string } }
  | { call: "onDead"; arguments?: undefined };
