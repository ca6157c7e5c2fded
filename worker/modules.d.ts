// The build inlines these files.
declare module "*.yaml" {
  const content: unknown;
  export default content;
}

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.png" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
