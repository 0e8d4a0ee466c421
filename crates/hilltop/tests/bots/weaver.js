// One strategy with no chance in it, which weaver.py and weaver.c repeat. It uses every part of the view.
export const species = "shark";

export default class {
  memory = 0;

  dash(view) {
    return move((this.memory % 3) - 1, 0, view.z < 8 ? 1 : view.z > 12 ? -1 : 0);
  }

  act(view) {
    for (let cell = 0; cell < 28; cell++) {
      const letter = view.at((cell % 3) - 1, (Math.floor(cell / 3) % 3) - 1, Math.floor(cell / 9) - 1);
      this.memory = (this.memory * 31 + letter.charCodeAt(0)) % 9973;
    }
    this.memory += view.age + view.size + (view.blind ? 1 : 0);
    if (view.counter === 0 && this.memory % 4 > 0) return BREED;
    return this.memory % 5 > 0 ? STAY : move(0, (this.memory % 3) - 1, 0, [ROCK, PAPER, SCISSORS][view.age % 3]);
  }
}
