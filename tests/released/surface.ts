/** The names of an object's own fields, and of the members of its classes. */
function membersOf(object) {
  const names = [];
  for (
    let each = object;
    each && each !== Object.prototype && each !== Error.prototype;
    each = Object.getPrototypeOf(each)
  ) {
    names.push(...Object.getOwnPropertyNames(each));
  }
  return [...new Set(names)].filter((name) => name !== "constructor").sort();
}

/** Every name that a program can reach: the exports, their classes' members, and the parts of an open machine. */
export async function namesIn(library, tapeParser) {
  const spectrum = await library.Spectrum.open(undefined, { machine: "128", wait: false });
  const { machine } = spectrum;
  const { board, deck, screen, typist, model } = machine;
  const classes = Object.entries(library).filter(([, value]) => /^class\b/.test(String(value)));
  const objects = { spectrum, machine, board, deck, screen, typist, model };
  return {
    jszx: Object.keys(library).sort(),
    "jszx-tape-parser": Object.keys(tapeParser).sort(),
    ...Object.fromEntries(classes.map(([name, { prototype }]) => [name, membersOf(prototype)])),
    ...Object.fromEntries(Object.entries(objects).map(([name, object]) => [name, membersOf(object)])),
  };
}

export const flagsIn = (help) => [...new Set(help.match(/(?<=^ {2}|^ {2}-\w, )--?[a-z][\w-]*/gm))].sort();
