import { ByteWriter } from "./byte-writer.ts";
import { type Callee, Code, type Signature } from "./code.ts";
import { TYPE } from "./opcodes.ts";

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { custom: 0, types: 1, imports: 2, functions: 3, exports: 7, code: 10 } as const;
const KIND = { function: 0, table: 1, memory: 2 } as const;
const NO_MAXIMUM = 0;
const PAGE_SIZE = 0x1_0000;

/** A memory of at least this many bytes. It never grows, so views of it stay good. */
export function createMemory(bytes: number): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_SIZE);
  return new WebAssembly.Memory({ initial: pages, maximum: pages });
}

interface Named extends Callee {
  readonly name: string;
  readonly type: number;
}

/** One module. It takes its memory, and all else that it imports, from `env`, and exports each function by name. */
export class ModuleBuilder {
  private readonly types: Signature[] = [];
  private readonly imported: Named[] = [];
  private readonly defined: (Named & { readonly code: Code })[] = [];

  /** With `importsTable`, the module also takes `env.table`, for `Code.resultOfSlot`. */
  constructor(private readonly options: { readonly importsTable?: boolean } = {}) {}

  /** Imports come before every definition, since they share one numbering. */
  import(name: string, signature: Signature): Callee {
    if (this.defined.length > 0) throw new Error(`${name} is imported after a definition`);
    const callee = { ...signature, name, type: this.typeIndex(signature), index: this.imported.length };
    this.imported.push(callee);
    return callee;
  }

  define(name: string, signature: Signature, body: (code: Code) => void): Callee {
    const code = new Code(signature.parameters, (called) => this.typeIndex(called));
    const index = this.imported.length + this.defined.length;
    const callee = { ...signature, name, type: this.typeIndex(signature), index, code };
    this.defined.push(callee);
    body(code);
    return callee;
  }

  encode(): Uint8Array<ArrayBuffer> {
    const out = new ByteWriter().append(PREAMBLE);
    const section = <Item>(id: number, items: readonly Item[], write: (to: ByteWriter, item: Item) => void): void => {
      out.byte(id).sized((to) => {
        to.unsigned(items.length);
        for (const item of items) write(to, item);
      });
    };
    const imports: [string, number[]][] = this.imported.map(({ name, type }) => [name, [KIND.function, type]]);
    imports.push(["memory", [KIND.memory, NO_MAXIMUM, 1]]);
    if (this.options.importsTable) imports.push(["table", [KIND.table, TYPE.functionReference, NO_MAXIMUM, 0]]);

    section(SECTION.types, this.types, (to, { parameters, returns }) => {
      to.byte(TYPE.function).unsigned(parameters).append(new Array(parameters).fill(TYPE.i32));
      to.append(returns ? [1, TYPE.i32] : [0]);
    });
    section(SECTION.imports, imports, (to, [name, description]) => to.name("env").name(name).append(description));
    section(SECTION.functions, this.defined, (to, { type }) => to.unsigned(type));
    section(SECTION.exports, this.defined, (to, { name, index }) => to.name(name).byte(KIND.function).unsigned(index));
    out.byte(SECTION.custom).sized((to) => {
      to.name("metadata.code.branch_hint").unsigned(this.defined.length);
      for (const { index, code } of this.defined) code.encodeHints(to.unsigned(index));
    });
    section(SECTION.code, this.defined, (to, { code, returns }) => to.sized((body) => code.encode(body, returns)));
    return out.bytes();
  }

  private typeIndex({ parameters, returns }: Signature): number {
    const known = this.types.findIndex((type) => type.parameters === parameters && type.returns === returns);
    return known >= 0 ? known : this.types.push({ parameters, returns }) - 1;
  }
}
