/** How many samples one step is spread over. The step's middle comes half as many samples late. */
export const TAPS = 16;
/** A step is placed to within 1/256 of a sample, which at 48 kHz is less than one T-state. */
export const PHASE_BITS = 8;
export const PHASES = 1 << PHASE_BITS;

/** In cycles a sample. With this window the stop band begins near 0.5, so nothing audible is folded back. */
const CUTOFF = 0.38;
const KAISER_BETA = 6;
/** Engines differ in the last bits of Math.sin. Rounding to this many parts makes the table the same in all. */
const PARTS = 65_536;

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; k < 20; k++) {
    term *= (x * x) / (4 * k * k);
    sum += term;
  }
  return sum;
}

/** A step from 0 to PARTS through a windowed-sinc low-pass filter, at PHASES points a sample. */
function filteredStep(): Float64Array {
  const points = (TAPS - 1) * PHASES;
  const step = new Float64Array(points + 1);
  for (let i = 0; i < points; i++) {
    const fromMiddle = i + 0.5 - points / 2;
    const angle = (2 * Math.PI * CUTOFF * fromMiddle) / PHASES;
    const window = besselI0(KAISER_BETA * Math.sqrt(1 - ((2 * fromMiddle) / points) ** 2));
    step[i + 1] = step[i]! + (window * Math.sin(angle)) / angle;
  }
  return step.map((value) => Math.round((PARTS * value) / step[points]!));
}

let kernel: Float64Array | undefined;

/** For each phase, how much a unit step adds from one sample to the next. Each row sums to exactly 1. */
export function stepKernel(): Float64Array {
  if (!kernel) {
    const step = filteredStep();
    const at = (point: number): number => step[Math.max(0, Math.min(step.length - 1, point))]!;
    kernel = new Float64Array(PHASES * TAPS).map((_, index) => {
      const point = (index % TAPS) * PHASES - Math.floor(index / TAPS);
      return (at(point + PHASES) - at(point)) / PARTS;
    });
  }
  return kernel;
}
