/** The address of a module that is built as an entry of its own. See build/chunk-address.ts. */
declare module "*?chunk" {
  const address: string;
  export default address;
}
