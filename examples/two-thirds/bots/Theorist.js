// If everyone reasons perfectly, the answer is 0.
export const guess = () => 0;
