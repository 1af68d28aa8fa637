/** How many samples one step is spread over. The step's middle comes half as many samples late. */
export const TAPS = 16;
/** A step is placed to within 1/256 of a sample, which at 48 kHz is less than one T-state. */
export const PHASE_BITS = 8;
export const PHASES = 1 << PHASE_BITS;

/** In cycles a sample. With this window the stop band begins near 0.5, so nothing audible is folded back. */
const CUTOFF = 0.38;
const KAISER_BETA = 6;
/** The height of a unit step. All that follows is in whole numbers, and so the same in every engine. */
export const PARTS = 2 ** 15;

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

/** For each phase, how much a unit step adds from one sample to the next. Each row sums to exactly PARTS. */
export function stepKernel(): Int32Array {
  const step = filteredStep();
  const at = (point: number): number => step[Math.max(0, Math.min(step.length - 1, point))]!;
  return new Int32Array(PHASES * TAPS).map((_, index) => {
    const point = (index % TAPS) * PHASES - Math.floor(index / TAPS);
    return at(point + PHASES) - at(point);
  });
}
