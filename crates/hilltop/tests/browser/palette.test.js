import assert from "node:assert/strict";
import { test } from "node:test";

import { colours, marks } from "../../../replay/viewer/palette.js";

// Full colour vision, then protanopia, deuteranopia and tritanopia as Machado, Oliveira and Fernandes (2009) model them.
const EYES = [
  [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
];
const TO_CONES = [[0.412221, 0.536333, 0.051446], [0.211903, 0.6807, 0.107397], [0.088302, 0.281719, 0.629979]];
const TO_OKLAB = [[0.210454, 0.793618, -0.004072], [1.977998, -2.428592, 0.450594], [0.025904, 0.782772, -0.808676]];
const JUST_NOTICEABLE = 0.02;

const times = (matrix, vector) => matrix.map((row) => row.reduce((sum, weight, index) => sum + weight * vector[index], 0));

function oklab(colour, eye) {
  const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);
  const linear = channels.map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return times(TO_OKLAB, times(TO_CONES, times(eye, linear).map((value) => Math.min(1, Math.max(0, value)))).map(Math.cbrt));
}

test("any two of 18 colours are far apart, to every kind of eye and in both themes", () => {
  for (const isDark of [false, true]) {
    for (const eye of EYES) {
      const seen = Array.from({ length: 18 }, (_, seat) => oklab(colours(seat, isDark).colour, eye));
      const distances = seen.flatMap((one, seat) => seen.slice(0, seat).map((other) => Math.hypot(...one.map((part, index) => part - other[index]))));
      assert.ok(Math.min(...distances) > 3.5 * JUST_NOTICEABLE, String(Math.min(...distances)));
    }
  }
});

test("marks are short and differ", () => {
  assert.deepEqual(marks(["Borg", "Gard", "Borg#2", "blind", "3", "!", "Bo"]), ["Bo", "G", "B2", "Bl", "5", "6", "7"]);
});
