// Guesses at random.
({
  guess: () => 100 * Math.random(),
});
