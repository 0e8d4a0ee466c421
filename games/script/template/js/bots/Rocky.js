// Throws at random, but is fond of rock.
export function choose() {
  const throws = ["rock", "rock", "paper", "scissors"];
  return throws[Math.floor(Math.random() * throws.length)];
}
