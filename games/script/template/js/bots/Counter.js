/**
 * Beats what its opponent has thrown most often.
 * @param {string[]} mine
 * @param {string[]} theirs
 */
export function choose(mine, theirs) {
  const [rocks, papers, scissors] = ["rock", "paper", "scissors"].map((name) => theirs.filter((thrown) => thrown === name).length);
  if (rocks >= papers && rocks >= scissors) return "paper";
  return papers >= scissors ? "scissors" : "rock";
}
